package child

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"keeptime/internal/base/safefile"
)

// Each script starts a sleep that leaves its id in the file pid.
const (
	sleeper  = `sh -c 'echo $$ >pid; exec sleep 30'`
	stubborn = `sh -c 'trap "" TERM; echo $$ >pid; exec sleep 30'`
	silent   = ` >/dev/null 2>&1`
	awaitPID = ` until grep -qsx sleep /proc/$(cat pid 2>/dev/null)/comm; do :; done`
)

// job is a script in a folder of its own. The grace is short until the test ends.
func job(t *testing.T, script string) Command {
	usual := grace
	grace = 20 * time.Millisecond
	t.Cleanup(func() { grace = usual })
	dir := t.TempDir()
	return Command{Argv: []string{"bash", "-c", script}, Dir: dir, Tracker: Tracker(filepath.Join(dir, "runs", "lock"))}
}

func await(t *testing.T, dir, name string) string {
	t.Helper()
	var data []byte
	if !within(10*time.Second, func() bool { data, _ = os.ReadFile(filepath.Join(dir, name)); return len(data) > 0 }) {
		t.Errorf("%s was not written", name)
	}
	return strings.TrimSpace(string(data))
}

func sleeps(t *testing.T, dir string) bool {
	t.Helper()
	stat, err := os.ReadFile("/proc/" + await(t, dir, "pid") + "/stat")
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func TestAHelpersGroupIsKilled(t *testing.T) {
	for name, script := range map[string]string{
		"if it holds the output": sleeper + " &" + awaitPID,
		"if it fails":            sleeper + silent + " &" + awaitPID + "; exit 1",
	} {
		c := job(t, script)
		c.Tracker = ""
		result, _ := Run(t.Context(), c)
		if !within(5*time.Second, func() bool { return !sleeps(t, c.Dir) }) || result.LeftBehind != nil {
			t.Errorf("%s: it lives, or is named in %q", name, result.LeftBehind)
		}
	}
}

func TestAnInterruptedHelperLosesItsWholeGroup(t *testing.T) {
	c := job(t, stubborn+" & wait")
	c.Tracker = ""
	if _, err := Run(untilItSleeps(t, c.Dir), c); !errors.Is(err, context.Canceled) || !within(5*time.Second, func() bool { return !sleeps(t, c.Dir) }) {
		t.Errorf("got %v; sleeps: %t", err, sleeps(t, c.Dir))
	}
}

func untilItSleeps(t *testing.T, dir string) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		await(t, dir, "pid")
		cancel()
	}()
	return ctx
}

func TestWhatAJobLeavesBehindIsNamedAndEnded(t *testing.T) {
	for knownBy, script := range map[string]string{
		"its group": "env -i " + stubborn + silent + " 19<&- &",
		"its mark":  "setsid " + sleeper + silent + " 19<&- &",
		"its lock":  "env -i setsid " + sleeper + silent + " &",
	} {
		c := job(t, script+awaitPID)
		result, err := Run(t.Context(), c)
		if err != nil || !slices.Equal(result.LeftBehind, []string{"sleep"}) || sleeps(t, c.Dir) || safefile.Exists(string(c.Tracker)) {
			t.Errorf("%s: left %q, %v; sleeps: %t", knownBy, result.LeftBehind, err, sleeps(t, c.Dir))
		}
	}
}

func TestAProcessThatCannotBeFoundStillCountsIfItHoldsTheOutput(t *testing.T) {
	// It prints until we stop reading, and then dies of SIGPIPE.
	c := job(t, `env -i setsid /bin/sh -c 'echo $$ >pid; while echo; do sleep 0.02; done' 19<&- & until test -s pid; do :; done`)
	if result, err := Run(t.Context(), c); err != nil || !slices.Equal(result.LeftBehind, []string{unnamed}) {
		t.Errorf("left %q, %v", result.LeftBehind, err)
	}
}

func TestAnInterruptionAsksFirstAndReachesEveryProcess(t *testing.T) {
	c := job(t, `trap 'sleep 0.1; echo asked; exit' TERM; env -i setsid `+sleeper+` 19<&- & wait`)
	c.KeepBackground, c.KillAfter = true, 10*time.Second
	if result, err := Run(untilItSleeps(t, c.Dir), c); !errors.Is(err, context.Canceled) || string(result.Stdout) != "asked\n" || sleeps(t, c.Dir) {
		t.Errorf("got %q, %v; sleeps: %t", result.Stdout, err, sleeps(t, c.Dir))
	}
}

func TestAJobMayEndItsLastWorkAndNeedsNoLockFile(t *testing.T) {
	c := shell(`(sleep 0.03; echo done) &`)
	c.Tracker = "/dev/null/lock"
	if result, err := Run(t.Context(), c); err != nil || result.LeftBehind != nil || string(result.Stdout) != "done\n" {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestAKeptProcessCanStillPrint(t *testing.T) {
	c := job(t, `(until test -e go; do sleep 0.01; done; seq 30000 && seq 30000 >&2 && echo yes >lived) & echo started`)
	c.KeepBackground = true
	if result, err := Run(t.Context(), c); err != nil || string(result.Stdout) != "started\n" || c.Tracker.Alive() {
		t.Errorf("got %+v, %v; alive: %t", result, err, c.Tracker.Alive())
	}
	if err := os.WriteFile(filepath.Join(c.Dir, "go"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	await(t, c.Dir, "lived")
}

func TestATrackerFindsARunThatNobodyWaitsFor(t *testing.T) {
	c := job(t, "setsid "+sleeper+" 19<&- &")
	_, stale := c.Tracker.newRun() // the file of an earlier run that was killed
	_ = stale.Close()
	r, err := start(c)
	if err != nil {
		t.Fatal(err)
	}
	<-r.exited
	r.output.finish()
	reader := exec.CommandContext(t.Context(), "bash", "-c", `exec 19<"$0"; echo yes >opened; exec sleep 30`, string(c.Tracker))
	reader.Dir = c.Dir
	if err := reader.Start(); err != nil {
		t.Fatal(err)
	}
	await(t, c.Dir, "opened")
	if !sleeps(t, c.Dir) || !c.Tracker.Alive() {
		t.Error("the run is not alive")
	}
	c.Tracker.Kill(time.Second)
	if c.Tracker.Alive() || sleeps(t, c.Dir) {
		t.Error("the run survived")
	}
	_ = reader.Process.Kill()
	if err := reader.Wait(); err == nil || err.Error() != "signal: killed" {
		t.Errorf("a process that only read the lock file ended with %v", err)
	}
}

// The lock is all that shows of another user's process, or of any process on macOS.
func TestAHeldLockAloneKeepsARunAlive(t *testing.T) {
	tracker := job(t, "").Tracker
	g, lock := tracker.newRun()
	g.release()
	if g.isEmpty() {
		t.Error("the run is over while its lock is held")
	}
	_ = lock.Close()
	if tracker.Alive() {
		t.Error("the run is alive with no process")
	}
}
