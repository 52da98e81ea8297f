package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	urfave "github.com/urfave/cli/v2"
	"golang.org/x/term"

	"keeptime/internal/base/clock"
	"keeptime/internal/base/text"
)

// Call is one invocation of a command.
type Call struct {
	*urfave.Context
	Args     []string // every argument, Verbatim included
	Verbatim []string // those after "--"
	DryRun   bool
	MayWrite bool // the command is one that writes, and this is not a dry run
	Clock    clock.Clock

	timeout time.Duration
	action  context.Context // the one that the Action was given
	on      streams
	answers *bufio.Reader
}

func newCall(c *urfave.Context, line commandLine, on streams) (call *Call, err error) {
	call = &Call{
		Context: c, Args: slices.Concat(line.args, line.verbatim), Verbatim: line.verbatim, DryRun: c.Bool("dry-run"),
		MayWrite: line.command().Writes && !c.Bool("dry-run"), timeout: cmp.Or(line.command().Timeout, 5*time.Minute),
		on: on, answers: bufio.NewReader(on.stdin),
	}
	if now := strings.TrimSpace(c.String("now")); now != "" {
		call.Clock.Fixed, err = time.Parse(time.RFC3339, now)
		if err != nil {
			return nil, fmt.Errorf("--now: %q is not an RFC 3339 time, such as 2026-04-13T09:00:00Z", now)
		}
	}
	if name := line.command().UnlimitedWith; name != "" && c.Bool(name) {
		call.timeout = Unlimited
	}
	if c.IsSet("timeout") {
		call.timeout, err = text.ParseDuration(c.String("timeout"))
		if err != nil {
			return nil, fmt.Errorf("--timeout: %w", err)
		}
		call.timeout = cmp.Or(call.timeout, Unlimited)
	}
	return call, nil
}

// Arg returns the argument at an index, or "".
func (c *Call) Arg(index int) string {
	if index < len(c.Args) {
		return c.Args[index]
	}
	return ""
}

// Interactive reports whether a person is there to answer questions.
func (c *Call) Interactive() bool {
	return isTerminal(c.on.stdin) && c.AtTerminal()
}

// AtTerminal reports whether the output goes to a person's screen.
func (c *Call) AtTerminal() bool { return isTerminal(c.on.stdout) && !c.Bool("json") }

// Input returns what was piped to stdin, or nil if stdin is a terminal.
func (c *Call) Input() ([]byte, error) {
	const limit = 1 << 20
	if isTerminal(c.on.stdin) {
		return nil, nil
	}
	data, err := io.ReadAll(io.LimitReader(c.on.stdin, limit+1))
	if len(data) > limit {
		return nil, fmt.Errorf("stdin is larger than the limit of %s", text.Size(limit))
	}
	return data, err
}

// Ask puts a question to the person at the terminal. An empty answer is the fallback. It fails when the input ends, and
// as soon as the command is interrupted, as by Ctrl-C.
func (c *Call) Ask(question, fallback string) (string, error) {
	if c.action.Err() != nil { // an earlier question may still be reading
		return "", context.Cause(c.action)
	}
	if fallback != "" {
		question += " [" + fallback + "]"
	}
	_, _ = fmt.Fprint(c.on.stdout, text.Printable(question), ": ")
	var answer string
	read := make(chan error, 1)
	go func() {
		var err error
		answer, err = c.answers.ReadString('\n')
		read <- err
	}()
	select {
	case <-c.action.Done():
		return "", context.Cause(c.action)
	case err := <-read:
		if err != nil {
			return "", fmt.Errorf("no answer: %w", err)
		}
		return cmp.Or(strings.TrimSpace(answer), fallback), nil
	}
}

// Confirm asks a yes-or-no question. Anything but a clear yes counts as no.
func (c *Call) Confirm(question string) (bool, error) {
	answer, err := c.Ask(question+" (y/n)", "n")
	yes, _ := text.ParseBool(answer)
	return yes, err
}

// Progress prints a message about slow work, but only at a terminal.
func (c *Call) Progress(message string) {
	if c.AtTerminal() {
		_, _ = fmt.Fprintln(c.on.stdout, text.Printable(message))
	}
}

// Stream returns a function that prints another program's output as it comes, unless --json is given. end finishes the
// last line, so that the result starts on its own.
func (c *Call) Stream() (show func(output string), end func()) {
	inLine := false
	show = func(output string) {
		if output = text.Printable(output); output != "" && !c.Bool("json") {
			_, _ = fmt.Fprint(c.on.stdout, output)
			inLine = !strings.HasSuffix(output, "\n")
		}
	}
	return show, func() {
		if inLine {
			show("\n")
		}
	}
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }
