//go:build bench

package bench

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const oneJob = `timezone: Europe/Berlin
crontab: {file: ~/crontab}
jobs:
  job0: {cron: "30 2 * * *", command: [/bin/true]}
`

func tickWithNothingDue(t *testing.T) {
	d := newSandbox(t, "KEEPTIME_NOW=2027-01-04T12:00:00Z")
	d.write("empty/main.go", "package main\nfunc main() {}\n")
	if out, err := exec.Command("go", "build", "-o", filepath.Join(d.home, "linked"), filepath.Join(d.home, "empty/main.go")).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	d.write(".keeptime/keeptime.yaml", oneJob+"channels: {dm: {type: command, command: [cat]}}\n")
	d.sh(`cp linked nothing; reconcile apply
remind setup confirm --cadence daily --at 9 --timezone Europe/Berlin --channel dm --to me --quiet 22-9 --language en; heartbeat`)
	tick := d.tickOf("job0")
	ms := inTurns(7, func() []float64 { return []float64{d.time(100, "", tick), d.time(100, "", "./nothing")} })
	printSlower("A tick with nothing due", "an empty Go program", ms[0], ms[1], 1.8)
}

// tickThatRuns times a job with a full history. Each try starts from the same one, in which the slot is still due.
func tickThatRuns(t *testing.T) {
	d := newSandbox(t, "KEEPTIME_NOW=2027-01-04T01:30:00Z")
	d.write(".keeptime/keeptime.yaml", oneJob)
	d.sh("reconcile apply; for run in $(seq 20); do reconcile run job0; done")
	history := strings.TrimSpace(d.sh("ls .keeptime/agent-state/runs/*.json"))
	d.sh(`cp "$1" before.json`, history)
	restore := fmt.Sprintf("cp before.json %[1]s; sync %[1]s", history)
	tick := d.tickOf("job0")
	ms := inTurns(7, func() []float64 {
		return []float64{d.time(20, restore, tick), d.time(20, restore, "flock -n lock timeout 10m true")}
	})
	d.sh(fmt.Sprintf("%s; grep -q last_slot %s", tick, history))
	printSlower("One run of `true`", "`flock` and `timeout`", ms[0], ms[1], 2)
}
