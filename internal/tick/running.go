package tick

import (
	"context"
	"errors"
	"fmt"
	"time"
	"unicode/utf8"

	"keeptime/adapters"
	"keeptime/internal/base/retry"
	"keeptime/internal/state"
)

// pollEvery is how often a process looks for what another one has done.
const pollEvery = 200 * time.Millisecond

var errStopped = errors.New("stopped by `reconcile stop`")

// clearLastRun removes what was meant for the run before this one.
func (j *task) clearLastRun() {
	j.live.clear()
	_ = j.files.Stop().Remove() // it lies where this user could write it
}

// untilStopped returns a context that ends when the run is asked to stop. The request is a file, and not a signal, so it
// cannot hit another process, and it reaches a run on Windows or in a Pod.
func (j *task) untilStopped(ctx context.Context) (running context.Context, release func()) {
	running, cancel := context.WithCancelCause(ctx)
	go func() {
		for retry.Sleep(running, pollEvery) == nil {
			if j.files.Stop().Exists() {
				cancel(errStopped)
			}
		}
	}()
	return running, func() { cancel(nil) }
}

// going returns the run that is going, or nil.
func (j *task) going() *entry {
	h, _ := j.loadHistory() // a run and `status` report damage
	if e := h.unfinished(); e != nil && j.files.RunLock().IsLocked() {
		return e
	}
	return nil
}

// waitFor waits until a run is over, and calls look meanwhile and once afterwards.
func (j *task) waitFor(ctx context.Context, run *entry, look func()) error {
	for {
		current := j.going()
		look()
		if current == nil || !current.Started.Equal(run.Started) && !current.Claimed.Equal(run.Started) {
			return nil
		}
		if err := retry.Sleep(ctx, pollEvery); err != nil {
			return err
		}
	}
}

// Follow passes the output of the run that is going to show, from its start until the run is over. It reports whether
// there was such a run.
func (t *Ticker) Follow(ctx context.Context, job adapters.Job, show func(output string)) (wasRunning bool, err error) {
	j := t.gather(job)
	run := j.going()
	if run == nil {
		return false, nil
	}
	var unshown []byte
	offset := 0
	return true, j.waitFor(ctx, run, func() {
		var more []byte
		more, offset = j.live.readFrom(offset)
		unshown = append(unshown, more...)
		whole := len(unshown) // a character whose end has yet to come is held back
		for i := max(0, whole-utf8.UTFMax); i < whole; i++ {
			if !utf8.FullRune(unshown[i:]) {
				whole = i
			}
		}
		show(string(unshown[:whole]))
		unshown = unshown[whole:]
	})
}

// Stop ends the run that is going as its time limit would, and waits for that. It also ends the processes of a run whose
// tick was killed. It reports whether there was anything to end.
func (t *Ticker) Stop(ctx context.Context, job adapters.Job, dryRun bool) (wasRunning bool, err error) {
	j := t.gather(job)
	run := j.going()
	switch {
	case run == nil && !j.processes().Alive():
		return false, nil
	case dryRun:
		return true, nil
	case run == nil:
		j.processes().Kill(KillAfter(job))
	default:
		if kept, err := (state.Record[struct{}]{File: j.files.Stop()}).Save(struct{}{}); !kept {
			return true, err
		}
		if err := j.waitFor(ctx, run, func() {}); err != nil {
			return true, fmt.Errorf("%s was asked to stop, and is still running: %w", job.Name(), err)
		}
	}
	if j.going() == nil && j.processes().Alive() {
		return true, fmt.Errorf("%s has processes that could not be ended", job.Name())
	}
	return true, nil
}
