// Package child runs other programs: never through a shell, in a process group of their own, with a time limit and
// bounded output.
package child

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"time"

	"keeptime/internal/base/secret"
	"keeptime/internal/base/text"
)

const (
	defaultTimeout = time.Minute
	defaultLimit   = 16 << 20
)

// The ways in which a child fails, other than by its exit code.
var (
	ErrNotStarted = errors.New("could not start")
	ErrTimeout    = errors.New("timed out")
)

// Command describes one child.
//
// By default it is a helper program: what it has started is killed if it fails, or if that keeps its output open.
// With a Tracker or KeepBackground it is a job, and its processes are found even if they leave its group.
type Command struct {
	Argv      []string
	Dir       string
	Env       []string // nil inherits; the program is looked up in this environment's PATH
	Stdin     io.Reader
	Timeout   time.Duration // default one minute
	Unlimited bool          // lifts the time limit
	KillAfter time.Duration // between SIGTERM and SIGKILL; default one second
	Secrets   secret.List   // are hidden in the output
	PlainText bool          // removes colours and other escape sequences from the output
	Limit     int           // bytes of stdout to keep; default 16 MiB
	// Transcript asks for Result.Whole.
	Transcript *Transcript
	// Live gets both streams as they come, with the Secrets hidden. Two goroutines may write to it at once. It must not fail.
	Live io.Writer
	// Started is called with the id of the process. It may be nil.
	Started func(pid int)
	// Tracker lets a later program find the processes of this run. Those that outlive the command are ended.
	Tracker Tracker
	// KeepBackground lets the processes that outlive the command live on. The time limit still ends them all.
	KeepBackground bool
}

func (c Command) isJob() bool { return c.Tracker != "" || c.KeepBackground }

// Transcript says how both streams are kept together.
type Transcript struct {
	// OnePipe gives the child one pipe for both streams, and all that it prints then counts as stdout. With two pipes,
	// the order in which it wrote to them is lost.
	OnePipe bool
	Secrets secret.List // are hidden here in place of the command's
}

// Result is a child's output and exit code. It is filled in after a failure too.
type Result struct {
	Stdout   []byte
	Cut      bool   // stdout was longer than the limit
	Stderr   string // its tail
	Tail     string // the tail of both streams together
	Whole    []byte // both streams together, up to 16 MiB, if that was asked for
	ExitCode int    // -1 unless it exited by itself
	// LeftBehind names the programs that outlived a job's command, and were ended.
	LeftBehind []string
}

// Run starts the command and waits for it. Any exit code but 0 is an error.
func Run(ctx context.Context, c Command) (Result, error) {
	name := filepath.Base(c.Argv[0])
	if ctx.Err() != nil {
		return Result{ExitCode: -1}, fmt.Errorf("%s: %w", name, context.Cause(ctx))
	}
	r, err := start(c)
	if err != nil {
		return Result{ExitCode: -1}, fmt.Errorf("%w %s: %w", ErrNotStarted, name, err)
	}
	if c.Started != nil {
		c.Started(r.cmd.Process.Pid)
	}
	timeout := cmp.Or(c.Timeout, defaultTimeout)
	if c.Unlimited {
		timeout = math.MaxInt64
	}
	var leftBehind []string
	select {
	case <-r.exited:
		leftBehind = r.cleanUp()
		if r.err != nil { // the signal that interrupts us may have reached the child first
			err = fmt.Errorf("%s: %w", name, cmp.Or(context.Cause(ctx), r.err))
		}
	case <-ctx.Done():
		r.interrupt()
		err = fmt.Errorf("%s: %w", name, context.Cause(ctx))
	case <-time.After(timeout):
		r.interrupt()
		err = fmt.Errorf("%s %w after %s", name, ErrTimeout, text.Duration(timeout))
	}
	r.group.release()
	result := r.output.finish()
	result.ExitCode, result.LeftBehind = r.cmd.ProcessState.ExitCode(), leftBehind
	return result, err
}

// Output returns the whole stdout of a child that succeeded. Its error carries what the child said on stderr.
func Output(ctx context.Context, c Command) ([]byte, error) {
	result, err := Run(ctx, c)
	if err != nil {
		return nil, result.Explain(err)
	}
	if result.Cut {
		return nil, fmt.Errorf("%s printed more than %s", filepath.Base(c.Argv[0]), text.Size(len(result.Stdout)))
	}
	return result.Stdout, nil
}

// Explain adds the child's stderr to the error that Run returned.
func (r Result) Explain(err error) error {
	if said := text.Shorten(text.OneLine(r.Stderr), 400); said != "" {
		return fmt.Errorf("%w: %s", err, said)
	}
	return err
}
