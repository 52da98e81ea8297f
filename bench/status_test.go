//go:build bench

package bench

import (
	"fmt"
	"strings"
	"testing"

	"keeptime/internal/testhost"
)

// firstRelease decodes every history whole, one after the other.
const firstRelease = "6107637"

// status times 1,000 jobs that each have a full history, with today's programs and with those of the first release.
func status(t *testing.T) {
	today, first := newSandbox(t, "KEEPTIME_NOW=2027-01-04T12:00:00Z"), newSandbox(t, "KEEPTIME_NOW=2027-01-04T12:00:00Z")
	first.env = append(first.env, "PATH="+testhost.BuildCommit(t, firstRelease)+":/usr/bin:/bin")
	fillHistories(today)
	fillHistories(first)
	ms := inTurns(7, func() []float64 {
		return []float64{today.time(3, "", "reconcile status"), first.time(1, "", "reconcile status")}
	})
	const work = "`status`, 1,000 jobs with full histories"
	faster(work+", against the first release", ms[0], ms[1], 5)
	memoryAtMost(work, today.memory("", "reconcile status"), 50)
}

func fillHistories(d *sandbox) {
	d.write(".keeptime/keeptime.yaml", "timezone: UTC\ncrontab: {file: ~/crontab}\njobs:\n"+lines(1000, `  job%d: {cron: "30 2 * * *", command: [cat, ../log]}`))
	d.write("log", lines(100, "copied file %d of the nightly backup to the archive"))
	d.sh("reconcile apply")
	// One job really runs, and prints more than a history keeps. The others get a copy of its history.
	d.sh("for run in $(seq 20); do reconcile run job0; done")
	file := strings.TrimSpace(d.sh("ls .keeptime/agent-state/runs/*.json"))
	history := d.sh(`cat "$1"`, file)
	for i := 1; i < 1000; i++ {
		d.write(strings.Replace(file, "job0", fmt.Sprint("job", i), 1), history)
	}
	if out := d.sh("reconcile status --json"); strings.Count(out, `"last_run"`) != 1000 {
		d.t.Fatalf("not every job has a history: %.1000s", out)
	}
}
