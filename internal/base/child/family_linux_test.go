package child_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"keeptime/internal/base/child"
	"keeptime/internal/testhost"
)

// Each script starts a sleep that leaves its id in the file pid.
const (
	sleeper  = `sh -c 'echo $$ >pid; exec sleep 300'`
	stubborn = `sh -c 'trap "" TERM; echo $$ >pid; exec sleep 300'`
	awaitPID = `until test -s pid; do :; done`
)

func script(t *testing.T, text string) child.Command {
	dir := t.TempDir()
	return child.Command{Argv: []string{"bash", "-c", text}, Dir: dir, Family: child.Family(filepath.Join(dir, "runs", "family"))}
}

func sleeps(t *testing.T, dir string) bool {
	t.Helper()
	pid, err := os.ReadFile(filepath.Join(dir, "pid"))
	if err != nil {
		t.Fatal(err)
	}
	stat, err := os.ReadFile("/proc/" + strings.TrimSpace(string(pid)) + "/stat")
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func awaitFile(t *testing.T, dir, name string) {
	t.Helper()
	testhost.Eventually(t, name+" is written", func() bool {
		data, _ := os.ReadFile(filepath.Join(dir, name))
		return len(data) > 0
	})
}

func TestWhatIsLeftBehindIsNamedAndEnded(t *testing.T) {
	for name, text := range map[string]string{
		"with the output": sleeper + " &",
		"without it":      sleeper + " >/dev/null 2>&1 &",
		"with no trait":   "env -i setsid " + stubborn + " >/dev/null 2>&1 19<&- &",
	} {
		t.Run(name, func(t *testing.T) {
			c := script(t, text+awaitPID)
			result, err := child.Run(t.Context(), c)
			if err != nil || !slices.Equal(result.LeftBehind, []string{"sleep"}) || sleeps(t, c.Dir) || c.Family.Alive() {
				t.Errorf("left %q, %v; sleeps: %t", result.LeftBehind, err, sleeps(t, c.Dir))
			}
		})
	}
}

func TestTheLimitReachesTheWholeFamily(t *testing.T) {
	for _, text := range []string{"timeout 1h " + sleeper + "; echo done", "setsid -f " + stubborn + " 19<&-; sleep 300"} {
		c := script(t, text)
		c.Timeout, c.KeepBackground = time.Second, true
		if _, err := child.Run(t.Context(), c); !errors.Is(err, child.ErrTimeout) || sleeps(t, c.Dir) {
			t.Errorf("%s: %v; sleeps: %t", text, err, sleeps(t, c.Dir))
		}
	}
}

func TestACleanRunNeedsNoLockFile(t *testing.T) {
	c := script(t, `(sleep 0.05 & echo $! >pid); while kill -0 $(cat pid) 2>/dev/null; do sleep 0.01; done; echo done`)
	c.Family = "/dev/null/family"
	if result, err := child.Run(t.Context(), c); err != nil || result.LeftBehind != nil || string(result.Stdout) != "done\n" {
		t.Errorf("got %+v, %v", result, err)
	}
}

// TestRunForAnotherTest is the process that runs a script for the tests below, and then exits or is killed.
func TestRunForAnotherTest(t *testing.T) {
	text := os.Getenv("CHILD_SCRIPT")
	if text == "" {
		return
	}
	c := child.Command{Argv: []string{"bash", "-c", text}, Family: "runs/family", KeepBackground: true}
	if result, err := child.Run(t.Context(), c); err != nil || string(result.Stdout) != "started\n" {
		t.Errorf("got %+v, %v", result, err)
	}
}

func inAnotherProcess(t *testing.T, c child.Command) *exec.Cmd {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(self, "-test.run=TestRunForAnotherTest")
	cmd.Dir = c.Dir
	cmd.Env = append(os.Environ(), "CHILD_SCRIPT="+c.Argv[2])
	return cmd
}

func TestAKeptDaemonCanStillPrint(t *testing.T) {
	c := script(t, `(until test -e go; do sleep 0.05; done; seq 100000 && seq 100000 >&2 && echo yes >lived) & echo started`)
	if out, err := inAnotherProcess(t, c).CombinedOutput(); err != nil || c.Family.Alive() {
		t.Errorf("%v: %s; alive: %t", err, out, c.Family.Alive())
	}
	if err := os.WriteFile(filepath.Join(c.Dir, "go"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	awaitFile(t, c.Dir, "lived")
}

func TestAFamilyIsFoundAfterItsRunnerWasKilled(t *testing.T) {
	for _, text := range []string{"setsid " + sleeper + " 19<&- & wait", "env -i setsid " + sleeper + " & wait"} {
		c := script(t, text)
		runner := inAnotherProcess(t, c)
		if err := runner.Start(); err != nil {
			t.Fatal(err)
		}
		awaitFile(t, c.Dir, "pid")
		_ = runner.Process.Kill()
		_ = runner.Wait()

		reader := exec.Command("bash", "-c", `exec 19<"$0"; echo yes >opened; exec sleep 300`, string(c.Family))
		reader.Dir = c.Dir
		if err := reader.Start(); err != nil {
			t.Fatal(err)
		}
		awaitFile(t, c.Dir, "opened")
		if !c.Family.Alive() {
			t.Errorf("%s: not alive", text)
		}
		c.Family.Kill(time.Second)
		if c.Family.Alive() || sleeps(t, c.Dir) {
			t.Errorf("%s: survived", text)
		}
		_ = reader.Process.Kill()
		if err := reader.Wait(); err == nil || err.Error() != "signal: killed" {
			t.Errorf("a process that only read the lock file ended with %v", err)
		}
	}
}
