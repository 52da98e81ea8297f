package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// atTerminal runs an action on a new pseudo-terminal, and returns what the screen shows.
func atTerminal(t *testing.T, typed string, action Action, words ...string) string {
	t.Helper()
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip("this system has no pseudo-terminals:", err)
	}
	defer screen.Close()
	number, err := unix.IoctlGetUint32(int(screen.Fd()), unix.TIOCGPTN)
	if err := errors.Join(err, unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0)); err != nil {
		t.Fatal(err)
	}
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	_, _ = screen.WriteString(typed)
	run(t.Context(), &Command{Name: "p", Action: action}, words, streams{terminal, terminal, terminal})
	_ = terminal.Close()
	shown, _ := io.ReadAll(screen) // a closed terminal ends in an error
	return strings.ReplaceAll(string(shown), "\r\n", "\n")
}

func TestATerminalShowsProgressAndColour(t *testing.T) {
	action := func(_ context.Context, c *Call) (Result, error) {
		c.Progress("working")
		return Result{Details: []string{"+ added"}, Summary: "s"}, nil
	}
	for _, c := range []struct{ term, noColour, flag, want string }{
		{"xterm", "", "", "working\n\x1b[32m+ added\x1b[0m\ns\n"},
		{"xterm", "1", "", "working\n+ added\ns\n"},
		{"dumb", "", "", "working\n+ added\ns\n"},
		{"xterm", "", "--json", `{"status":"ok","summary":"s"}` + "\n"},
	} {
		t.Setenv("TERM", c.term)
		t.Setenv("NO_COLOR", c.noColour)
		if got := atTerminal(t, "", action, strings.Fields(c.flag)...); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestWhatIsTypedAtATerminalIsNoPipedInput(t *testing.T) {
	const endOfInput = "\x04"
	shown := atTerminal(t, "typed\n"+endOfInput, func(_ context.Context, c *Call) (Result, error) {
		data, err := c.Input()
		return Result{Summary: fmt.Sprintf("read %q", data)}, err
	})
	if !strings.Contains(shown, `read ""`) {
		t.Errorf("got %q", shown)
	}
}
