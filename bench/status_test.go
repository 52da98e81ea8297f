//go:build bench

package bench

import (
	"fmt"
	"strings"
	"testing"
)

// status compares 1,000 jobs that each have a full history with the same jobs before their first run.
func status(t *testing.T) {
	full, empty := newSandbox(t, "KEEPTIME_NOW=2027-01-04T12:00:00Z"), newSandbox(t, "KEEPTIME_NOW=2027-01-04T12:00:00Z")
	for _, d := range []*sandbox{full, empty} {
		d.write(".keeptime/keeptime.yaml", "timezone: UTC\ncrontab: {file: ~/crontab}\njobs:\n"+lines(1000, `  job%d: {cron: "30 2 * * *", command: [cat, log], dir: "~"}`))
		d.write("log", lines(100, "copied file %d of the nightly backup to the archive"))
		d.sh("reconcile apply")
	}
	// One job really runs, and prints more than a history keeps. The others get a copy of its history.
	full.sh("for run in $(seq 20); do reconcile run job0; done")
	file := strings.TrimSpace(full.sh("ls .keeptime/agent-state/runs/*.json"))
	history := full.sh(`cat "$1"`, file)
	for i := 1; i < 1000; i++ {
		full.write(strings.Replace(file, "job0", fmt.Sprint("job", i), 1), history)
	}
	if out := full.sh("reconcile status --json"); strings.Count(out, `"last_run"`) != 1000 {
		t.Fatalf("not every job has a history: %.1000s", out)
	}
	ms := inTurns(3, func() []float64 {
		return []float64{full.time(2, "", "reconcile status"), empty.time(2, "", "reconcile status")}
	})
	const work = "`status`, 1,000 jobs with full histories"
	report(work+", against with none", ratio(ms[0], ms[1], "ms"), "320 ms", ms[0] <= 320)
	memoryAtMost(work, full.memory("", "reconcile status"), 50)
}
