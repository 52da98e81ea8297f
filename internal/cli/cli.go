// Package cli is the contract that all the programs keep: flags anywhere, one result, always a line on stdout,
// and an exit code of 0, 1 or 2. Nothing else prints.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"keeptime/internal/base/fault"
	"keeptime/internal/base/text"
)

// stopGrace is how long an interrupted action has to stop its children and say what it had done.
const stopGrace = 3 * time.Second

const finishTimeout = 15 * time.Second

// Command is a program or one of its subcommands.
type Command struct {
	Name  string
	Usage string
	// Help is set only on a program. It explains its commands at more length, each under a heading such as "# remind setup".
	Help string
	// Args shows the arguments, and so says how many there may be: "NAME", "[NAME]", "[NAME…]".
	Args    string
	Flags   []Flag        // a program's flags hold for its subcommands too
	Writes  bool          // it takes --dry-run
	Timeout time.Duration // the default for --timeout; 0 is five minutes
	// UnlimitedWith names a switch with which that default is Unlimited, or is "".
	UnlimitedWith string
	// Hidden keeps a command that only Keeptime itself calls out of the help.
	Hidden   bool
	Commands []*Command
	Action   Action
	// Guard is a program's, and comes before each of its commands. If it fails, neither Action nor Finish runs.
	Guard func(call *Call) error
	// Finish runs after Action and may replace its outcome. It runs even after a panic, a time-out or a signal.
	Finish func(ctx context.Context, call *Call, result Result, err error) (Result, error)
}

// Action does a command's work. A Result beside an error says what was done before it.
type Action func(ctx context.Context, call *Call) (Result, error)

// Unlimited is the Timeout of a command whose work has a time limit of its own.
const Unlimited = 100 * 365 * text.Day

type streams struct{ stdin, stdout, stderr *os.File }

// Main runs the program with the arguments of the process, and returns its exit code.
func Main(program *Command) int {
	on := streams{os.Stdin, os.Stdout, os.Stderr}
	// The handler is never removed, so that a late signal cannot kill the process before it prints its result.
	interrupted, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	return run(interrupted, program, os.Args[1:], on)
}

func run(interrupted context.Context, program *Command, words []string, on streams) int {
	line := split(program, words)
	out := printer{streams: on, json: line.json}
	if line.help && line.json {
		if len(line.args) > 0 && len(line.command().Commands) > 0 {
			return out.print(Result{}, line.command().checkArgs(line.args))
		}
		topic := line.command().topic(program, line.fullName())
		return out.print(Result{Summary: topic.Usage, Data: topic}, nil)
	}
	call, err := line.call(on)
	switch {
	case err != nil:
		return out.print(Result{}, fmt.Errorf("%w; see `%s --help`", err, line.fullName()))
	case call == nil: // the help was shown
		return 0
	case call.Bool("version"):
		return out.print(Result{Summary: program.Name + " " + Version()}, nil)
	}
	out.strict = call.Bool("strict")

	command := line.command()
	if program.Guard != nil {
		if err := program.Guard(call); err != nil {
			return out.print(Result{}, err)
		}
	}
	result, err := runWithTimeout(interrupted, call.timeout, func(ctx context.Context) (Result, error) {
		fault.Start()
		call.action = ctx
		return command.Action(ctx, call)
	})
	if command.Finish != nil {
		actionResult, actionErr := result, err
		result, err = runWithTimeout(context.Background(), finishTimeout, func(ctx context.Context) (Result, error) {
			return command.Finish(ctx, call, actionResult, actionErr)
		})
	}
	return out.print(result, err)
}

type extraGraceKey struct{}

// AllowToStop gives the action that was called with ctx more time to finish, should it be interrupted.
func AllowToStop(ctx context.Context, extra time.Duration) {
	if extraGrace, ok := ctx.Value(extraGraceKey{}).(*atomic.Int64); ok {
		extraGrace.Store(int64(extra))
	}
}

// runWithTimeout runs work, and turns a panic, a time-out or a signal into an error. If work ignores its cancelled
// context, runWithTimeout returns without it after stopGrace.
func runWithTimeout(parent context.Context, timeout time.Duration, work func(context.Context) (Result, error)) (Result, error) {
	ctx, cancel := context.WithTimeoutCause(parent, timeout, fmt.Errorf("timed out after %s (--timeout allows more)", text.Duration(timeout)))
	defer cancel()
	var extraGrace atomic.Int64
	ctx = context.WithValue(ctx, extraGraceKey{}, &extraGrace)
	type outcome struct {
		result Result
		err    error
	}
	done := make(chan outcome, 1)
	go func() {
		var o outcome
		defer func() { done <- o }()
		defer fault.Recover(&o.err)
		o.result, o.err = work(ctx)
	}()
	var o outcome
	select {
	case o = <-done:
	case <-ctx.Done():
		select {
		case o = <-done:
		case <-time.After(stopGrace + time.Duration(extraGrace.Load())):
		}
	}
	if cause := context.Cause(ctx); cause != nil && !errors.Is(o.err, cause) {
		o.err = errors.Join(o.err, cause)
	}
	return o.result, o.err
}
