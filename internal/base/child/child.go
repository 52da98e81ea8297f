// Package child runs other programs: never through a shell, in their own process group, with a time limit and
// bounded output.
package child

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"keeptime/internal/base/text"
)

const (
	defaultTimeout = time.Minute
	defaultLimit   = 16 << 20
	// grace is how long a child has to obey SIGTERM, and its descendants to close its output.
	grace = time.Second
)

// The ways in which a child fails, other than by its exit code.
var (
	ErrNotStarted = errors.New("could not start")
	ErrTimeout    = errors.New("timed out")
)

// Command describes one child.
type Command struct {
	Argv      []string
	Dir       string
	Env       []string // nil inherits; the program is looked up in this environment's PATH
	Stdin     io.Reader
	Timeout   time.Duration // default one minute
	Unlimited bool          // lifts the time limit
	KillAfter time.Duration // between SIGTERM and SIGKILL; default one second
	Secrets   []string      // are replaced in the output
	PlainText bool          // removes colours and other escape sequences from the output
	Limit     int           // bytes of stdout to keep; default 16 MiB
	// Transcript asks for Result.Whole.
	Transcript *Transcript
	// Family makes Run answer for every process that the command starts: the time limit reaches them all, and those
	// that outlive the command are ended.
	Family Family
	// KeepBackground lets what the command starts live on after it has exited. The time limit still ends them all.
	KeepBackground bool
}

// Transcript says how both streams are kept together.
type Transcript struct {
	// OnePipe gives the child one pipe for both streams, and all that it prints then counts as stdout. With two pipes,
	// the order in which it wrote to them is lost.
	OnePipe bool
	Secrets []string // are replaced here in place of the command's
}

// Result is a child's output and exit code. It is filled in after a failure too.
type Result struct {
	Stdout   []byte
	Cut      bool   // stdout was longer than the limit
	Stderr   string // its tail
	Tail     string // the tail of both streams together
	Whole    []byte // both streams together, up to 16 MiB, if that was asked for
	ExitCode int    // -1 unless it exited by itself
	// Stragglers means that it left processes that held its output open, and that they were killed.
	Stragglers bool
	// LeftBehind names the programs of a Family that outlived the command, and were ended.
	LeftBehind []string
}

// Run starts the command and waits for it. Any exit code but 0 is an error.
func Run(ctx context.Context, c Command) (Result, error) {
	name := filepath.Base(c.Argv[0])
	program, err := lookPath(c.Argv[0], c.Env)
	if err != nil {
		return Result{ExitCode: -1}, fmt.Errorf("%w %s: %w", ErrNotStarted, name, err)
	}
	if _, err := os.Stat(cmp.Or(c.Dir, ".")); c.Dir != "" && err != nil {
		return Result{ExitCode: -1}, fmt.Errorf("%w %s: its folder %s is not there", ErrNotStarted, name, c.Dir)
	}
	timeout := cmp.Or(c.Timeout, defaultTimeout)
	if c.Unlimited {
		timeout = math.MaxInt64
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	out := newCapture(c)
	cmd := exec.CommandContext(limited, program)
	cmd.Args, cmd.Dir, cmd.Env, cmd.Stdin = c.Argv, c.Dir, c.Env, c.Stdin
	cmd.Stdout, cmd.Stderr = out.writers(c.PlainText)
	cmd.WaitDelay = cmp.Or(c.KillAfter, grace)
	cmd.SysProcAttr = ownGroup()
	var leftBehind []string
	if c.Family != "" || c.KeepBackground {
		leftBehind, err = runFamily(cmd, c)
	} else {
		err = runGroup(cmd)
	}
	if cmd.Process == nil {
		if ctx.Err() != nil {
			return Result{ExitCode: -1}, fmt.Errorf("%s: %w", name, context.Cause(ctx))
		}
		return Result{ExitCode: -1}, fmt.Errorf("%w %s: %w", ErrNotStarted, name, err)
	}

	result := out.result(cmd.ProcessState.ExitCode())
	result.Stragglers, result.LeftBehind = errors.Is(err, exec.ErrWaitDelay), leftBehind
	switch {
	case err == nil, result.Stragglers:
		return result, nil
	case ctx.Err() != nil:
		return result, fmt.Errorf("%s: %w", name, context.Cause(ctx))
	case limited.Err() != nil:
		return result, fmt.Errorf("%s %w after %s", name, ErrTimeout, text.Duration(timeout))
	}
	return result, fmt.Errorf("%s: %w", name, err)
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

// LookIn finds an executable in the given folders, and returns "" if there is none.
func LookIn(folders []string, name string) string {
	for _, folder := range folders {
		if !filepath.IsAbs(folder) {
			continue
		}
		if found, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
			return found
		}
	}
	return ""
}

// lookPath finds a program. Unlike exec.LookPath, it searches the PATH in the child's environment.
func lookPath(name string, env []string) (string, error) {
	if filepath.Base(name) != name {
		return name, nil
	}
	for i := len(env) - 1; i >= 0; i-- {
		if path, ok := strings.CutPrefix(env[i], "PATH="); ok {
			if found := LookIn(filepath.SplitList(path), name); found != "" {
				return found, nil
			}
			return "", exec.ErrNotFound
		}
	}
	found, err := exec.LookPath(name)
	if errors.Is(err, exec.ErrNotFound) {
		err = exec.ErrNotFound
	}
	return found, err
}

// Exists reports whether a program could be started from dir with the given search path.
func Exists(program, dir string, path []string) bool {
	switch {
	case filepath.IsAbs(program):
		path = []string{filepath.Dir(program)}
	case filepath.Base(program) != program:
		path = []string{filepath.Join(dir, filepath.Dir(program))}
	}
	return LookIn(path, filepath.Base(program)) != ""
}
