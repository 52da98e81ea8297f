package tick

import (
	"context"
	"fmt"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/clock"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// A job with `after` is ready when each job that it follows has a success that it has not used. Both facts are in the
// histories, and each is written in one step. So it makes no difference who asks, or how often: the job before it,
// `reconcile run`, or its own wake-up. A kill between two jobs loses neither, and repeats neither.

// success is a job's latest good run, until a failure withdraws it. The zero value is none.
type success struct {
	ID string    `json:"id"` // times cannot tell two apart, since a clock may stand still or go back
	At time.Time `json:"at"`
}

// successes returns that of each job under After.
func (j *task) successes() []success {
	all := make([]success, len(j.After))
	for i, name := range j.After {
		files := state.FilesOf(j.queue.Dir, j.Sibling(name))
		h, _ := state.Record[history]{File: files.History()}.Load() // that job reports its damage
		if wasKilled := h.unfinished() != nil && !files.RunLock().IsLocked(); !wasKilled {
			all[i] = h.Offered
		}
	}
	return all
}

// waitingFor names the jobs that have no new success. One from before this job was applied does not count, and nor
// does one that a damaged history may have used.
func (j *task) waitingFor(h *history, successes []success) (names []string) {
	floor := h.lastSlot(j.now)
	if j.applied.After(floor) && !clock.InFuture(j.applied, j.now) {
		floor = j.applied
	}
	for i, offered := range successes {
		if offered.ID == "" || slices.Contains(h.Used, offered.ID) || offered.At.Before(floor) {
			names = append(names, j.After[i])
		}
	}
	return names
}

// isReady reports whether the job follows others, and should start.
func (j *task) isReady(h *history) bool {
	return len(j.After) > 0 && !j.Disabled && !j.isPaused() && len(j.waitingFor(h, j.successes())) == 0
}

// IsReady reports whether a job follows others, and would start if it were woken.
func (t *Ticker) IsReady(job adapters.Job) bool {
	j := t.gather(job)
	h, _ := j.loadHistory() // a run and `status` report damage
	return j.isReady(&h) && !j.files.RunLock().IsLocked()
}

// useSuccesses comes just before the command starts, so that a job which is killed while it waits for its lock stays
// ready. If a job that it follows has failed during that wait, the claim is taken back. So it is if no history can be
// saved, since every wake-up would then repeat the job.
func (j *task) useSuccesses(ctx context.Context, how start) (mayRun bool, err error) {
	if len(j.After) == 0 {
		return true, nil
	}
	_, kept, err := j.updateHistory(ctx, func(h *history) {
		successes := j.successes()
		mayRun = !how.ifReady || len(j.waitingFor(h, successes)) == 0
		if !mayRun {
			h.Runs = slices.DeleteFunc(h.Runs, func(e entry) bool { return e.Outcome == adapters.Running })
			return
		}
		h.Used = nil
		for _, used := range successes {
			h.Used = append(h.Used, used.ID)
		}
	})
	return mayRun && kept || !how.ifReady, err
}

// stateOf sums a history up, and adds what the job is waiting for. It notes in h what an unfinished run is doing.
func (j *task) stateOf(h *history) adapters.State {
	if e := h.unfinished(); e != nil {
		shown := j.live.progress()
		e.PID, e.WaitsForLock = shown.PID, shown.WaitsForLock
	}
	current := h.state()
	successes := j.successes()
	current.WaitingFor = j.waitingFor(h, successes)
	if len(successes) > 0 && len(current.WaitingFor) == 0 && !j.Disabled && !j.isPaused() {
		current.Due = slices.MaxFunc(append(successes, success{At: j.pause.End()}), func(a, b success) int { return a.At.Compare(b.At) }).At
	}
	return current
}

// Request is how `reconcile run` wants a job of a chain to be run. It goes through the workspace, since the host may
// start the job in another process. A run that has a request leaves the next jobs to whoever made it.
type Request struct {
	// IfReady leaves the job alone unless it is ready.
	IfReady bool `json:"if_ready,omitempty"`
	// Alone keeps its success from the jobs that follow it.
	Alone bool `json:"alone,omitempty"`
}

// Request leaves a request for the job's next run. It lapses with withdraw, or when this process dies.
func (t *Ticker) Request(ctx context.Context, job adapters.Job, request Request) (withdraw func(), err error) {
	files := state.FilesOf(workspace.Dir(job.Workspace), job.Key)
	unlock, err := files.RequestLock().Lock(ctx, briefly)
	if err != nil {
		return nil, fmt.Errorf("%s is being run by another `reconcile run`", job.Name())
	}
	if kept, err := (state.Record[Request]{File: files.Request()}).Save(request); !kept {
		unlock()
		return nil, err
	}
	return func() {
		_ = files.Request().Remove() // without the lock it counts for nothing
		unlock()
	}, nil
}

// takeRequest returns the request for this run, or nil. A request serves one run.
func (j *task) takeRequest() *Request {
	file := j.files.Request()
	if !file.Exists() || !j.files.RequestLock().IsLocked() {
		return nil
	}
	request, _ := state.Record[Request]{File: file}.Load() // it has just been written
	_ = file.Remove()                                      // its maker tries again
	return &request
}
