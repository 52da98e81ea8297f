//go:build bench

package bench

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func idle(t *testing.T) {
	t.Run("start", idleStart)
	t.Run("handled", idleAfterManyMessages)
}

func idleStart(t *testing.T) {
	d := newSandbox(t, "KEEPTIME_NOW=2027-01-04T12:00:00Z")
	d.write("empty/main.go", "package main\nfunc main() {}\n")
	if out, err := exec.Command("go", "build", "-o", filepath.Join(d.home, "nothing"), filepath.Join(d.home, "empty/main.go")).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	d.write(".keeptime/keeptime.yaml", "timezone: Europe/Berlin\ncrontab: {file: ~/crontab}\nchannels: {dm: {type: command, command: [cat]}}\njobs:\n"+lines(1, jobLine))
	d.sh(`mkdir -p "OneDrive/Ann Lee's files - pending" "OneDrive/Bob Stone's files - pending"; pulse-poll setup --handle me; reconcile apply
remind setup confirm --cadence daily --at 9 --timezone Europe/Berlin --channel dm --to me --quiet 22-9 --language en; heartbeat
obligations-check add --project p --after tomorrow`)
	tick := d.tickOf("job0")
	for _, c := range [][2]string{{"`tick`, not due", tick}, {"`remind`, idle", "remind"}, {"`obligations-check`, idle", "obligations-check --all-projects"}, {"`pulse-poll`, idle", "pulse-poll"}} {
		ms := inTurns(5, func() []float64 { return []float64{d.time(40, "", c[1]), d.time(40, "", "./nothing")} })
		atMost(c[0]+", against an empty Go program", ms[0], ms[1], "ms", 4)
		memoryAtMost(c[0], d.memory("", c[1]), 15)
	}
}

func idleAfterManyMessages(t *testing.T) {
	fresh, used := newSandbox(t), newSandbox(t)
	fillInbox(fresh, 2)
	fillInbox(used, 2000)
	for _, d := range []*sandbox{fresh, used} {
		d.sh("mv template OneDrive; pulse-poll setup --handle me; pulse-poll --strict")
	}
	ms := inTurns(5, func() []float64 { return []float64{used.time(40, "", "pulse-poll"), fresh.time(40, "", "pulse-poll")} })
	atMost("`pulse-poll`, idle after 2,000 messages, against after 2", ms[0], ms[1], "ms", 1.2)
}

// tickThatRuns times a job with a full history. Each try starts from the same one, in which the slot is still due.
func tickThatRuns(t *testing.T) {
	d := newSandbox(t, "KEEPTIME_NOW=2027-01-04T02:30:00Z")
	d.write(".keeptime/keeptime.yaml", "timezone: UTC\ncrontab: {file: ~/crontab}\njobs:\n"+lines(1, jobLine))
	d.sh("reconcile apply; for run in $(seq 20); do reconcile run job0; done")
	history := strings.TrimSpace(d.sh("ls .keeptime/agent-state/runs/*.json"))
	d.sh(`cp "$1" before.json`, history)
	restore := fmt.Sprintf("cp before.json %[1]s; sync %[1]s", history)
	tick := d.tickOf("job0")
	ms := inTurns(5, func() []float64 {
		return []float64{d.time(20, restore, tick), d.time(20, restore, "flock -n lock timeout 10m true")}
	})
	d.sh(fmt.Sprintf("%s; grep -q last_slot %s", tick, history))
	atMost("A tick that runs `true`, against `flock -n FILE timeout 10m true`", ms[0], ms[1], "ms", 3)
}
