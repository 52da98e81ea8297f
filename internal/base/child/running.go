package child

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"
)

// grace is how long processes have to obey SIGTERM, or to end by themselves after the command has. Tests shorten it.
var grace = time.Second

const (
	// exiting is how long to allow for processes that are on their way out.
	exiting = 200 * time.Millisecond
	// unnamed stands in Result.LeftBehind for a program whose name cannot be found out.
	unnamed = "a process"
)

// running is a command that has been started. Its group, which each platform defines, is all of its processes.
type running struct {
	Command
	cmd    *exec.Cmd
	group  group
	output *output
	exited chan struct{} // closed when the command itself has ended
	err    error         // how it ended
}

func start(c Command) (*running, error) {
	program, err := lookPath(c.Argv[0], c.Env)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(c.Dir); c.Dir != "" && err != nil {
		return nil, fmt.Errorf("its folder %s is not there", c.Dir)
	}
	r := &running{Command: c, cmd: exec.Command(program), exited: make(chan struct{})}
	r.cmd.Args, r.cmd.Dir, r.cmd.Env, r.cmd.Stdin = c.Argv, c.Dir, c.Env, c.Stdin
	r.cmd.WaitDelay = exiting // a background process may hold stdin open, and never read it
	r.output, err = newOutput(c)
	if err != nil {
		return nil, err
	}
	r.cmd.Stdout, r.cmd.Stderr = r.output.files()
	r.group, err = startGroup(r.cmd, c)
	r.output.closeWriters()
	if err != nil {
		r.output.finish()
		return nil, err
	}
	go func() {
		defer close(r.exited)
		if err := r.cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
			r.err = err
		}
	}()
	return r, nil
}

// interrupt ends a command that is still running, and all that it has started.
func (r *running) interrupt() {
	r.group.stop(cmp.Or(r.KillAfter, grace))
	_ = r.cmd.Process.Kill() // in case it has moved to another group
	<-r.exited
	r.output.endsWithin(exiting)
}

// cleanUp deals with the processes that outlive the command. For a job, it names those that it has ended.
func (r *running) cleanUp() (leftBehind []string) {
	switch {
	case r.KeepBackground:
		r.group.leave(r.output)
		return nil
	case !r.isJob():
		if !r.output.endsWithin(grace) || r.err != nil {
			r.group.signal(syscall.SIGKILL)
		}
	case !within(grace, r.group.isEmpty) || !r.output.endsWithin(grace):
		leftBehind = slices.Compact(slices.Sorted(slices.Values(r.group.names())))
		if leftBehind == nil {
			leftBehind = []string{unnamed}
		}
		r.group.stop(cmp.Or(r.KillAfter, grace))
	default: // nothing is left, so stop tracking the group, which saves a last search for its processes
		r.group.leave(r.output)
	}
	r.output.endsWithin(exiting)
	return leftBehind
}

// stop asks the processes to end, and kills them when patience runs out. It repeats that, as they may be starting others.
func (g group) stop(patience time.Duration) {
	g.signal(syscall.SIGTERM)
	if within(patience, g.isEmpty) {
		return
	}
	within(time.Second, func() bool {
		g.signal(syscall.SIGKILL)
		return g.isEmpty()
	})
}

// within reports whether done becomes true in the given time.
func within(limit time.Duration, done func() bool) bool {
	deadline := time.Now().Add(limit)
	for !done() {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(20 * time.Millisecond)
	}
	return true
}
