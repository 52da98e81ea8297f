package tick

import (
	"context"
	"fmt"
	"maps"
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
//
// When one of several inputs fails, the successes of the others are left over. If they were used in the next round, the
// job would stay one round behind for ever. So it also waits for an input that is about to succeed anew, unless that has
// done so since the last of the inputs came in. No input can hold it up for more than one run.

// success is a job's latest good run, until a failure withdraws it. The zero value is none.
type success struct {
	ID string    `json:"id"` // times cannot tell two apart, since a clock may stand still or go back
	At time.Time `json:"at"`
}

// use is what a job took from those that it follows, when it last started.
type use struct {
	At  time.Time         `json:"at"`
	IDs map[string]string `json:"ids"` // of their successes, by job
}

// has goes by the id alone, which stays the same when a job is renamed.
func (u use) has(s success) bool { return slices.Contains(slices.Collect(maps.Values(u.IDs)), s.ID) }

// input is what is known of a job that another one follows.
type input struct {
	name    string
	offered success
	// cameIn is the time of its first success that the follower has not used.
	cameIn    time.Time
	runsAgain bool // it is running, or will be when the jobs before it have ended
}

// inputs returns one for each job under After. h is this job's own history.
func (j *task) inputs(h *history) []input {
	all, known := make([]input, len(j.After)), map[string]bool{}
	for i, name := range j.After {
		theirs := j.historyOf(name)
		all[i] = input{name, theirs.Offered, theirs.firstSuccessAfter(h.Used.At), j.runsAgain(name, &theirs, known)}
	}
	return all
}

// historyOf returns the history of another job, in which a run that was killed has ended.
func (j *task) historyOf(name string) history {
	files := state.FilesOf(j.queue.Dir, j.Sibling(name))
	h, _ := state.Record[history]{File: files.History()}.Load() // that job reports its damage
	if h.unfinished() != nil && !files.RunLock().IsLocked() {
		h.interrupt()
	}
	return h
}

// runsAgain reports whether another job, whose history is h, is running or is about to. It is about to if each job that
// it follows has a new success, or runs again itself. known has the answers so far, by name.
func (j *task) runsAgain(name string, h *history, known map[string]bool) bool {
	if answer, isKnown := known[name]; isKnown {
		return answer
	}
	known[name] = false // ends the search in a cycle, which can be on record while only some jobs have been applied
	other := j.ticker.gather(adapters.Job{Key: j.Sibling(name), Workspace: j.Workspace})
	inputs := j.ticker.lastApply(j.queue.Dir).Inputs[other.Key]
	holdsUp := func(input string) bool {
		theirs := j.historyOf(input)
		return !other.isNew(h, theirs.Offered) && !j.runsAgain(input, &theirs, known)
	}
	known[name] = h.unfinished() != nil || len(inputs) > 0 && !other.isPaused() && !slices.ContainsFunc(inputs, holdsUp)
	return known[name]
}

// countsFrom is the time before which no success can start the job. That is when the job was applied or, if later, when
// its history was found damaged, since that history may have used them.
func (j *task) countsFrom(h *history) time.Time {
	floor := h.lastSlot(j.now)
	if j.applied.After(floor) && !clock.InFuture(j.applied, j.now) {
		return j.applied
	}
	return floor
}

// isNew reports whether the job could start on a success.
func (j *task) isNew(h *history, s success) bool {
	return s.ID != "" && !h.Used.has(s) && !s.At.Before(j.countsFrom(h))
}

// waitingFor names the inputs that the job waits for. If there are none, readySince is when the last one came in.
func (j *task) waitingFor(h *history, inputs []input) (names []string, readySince time.Time) {
	readySince = j.countsFrom(h)
	for _, in := range inputs {
		if !j.isNew(h, in.offered) {
			names = append(names, in.name)
		} else if in.cameIn.After(readySince) {
			readySince = in.cameIn
		}
	}
	if len(names) > 0 {
		return names, time.Time{}
	}
	for _, in := range inputs {
		if in.runsAgain && in.offered.At.Before(readySince) {
			names = append(names, in.name)
		}
	}
	return names, readySince
}

// isReady reports whether the job follows others, and should start.
func (j *task) isReady(h *history) bool {
	names, _ := j.waitingFor(h, j.inputs(h))
	return len(j.After) > 0 && !j.Disabled && !j.isPaused() && len(names) == 0
}

// IsReady reports whether a job follows others, and would start if it were woken.
func (t *Ticker) IsReady(job adapters.Job) bool {
	j := t.gather(job)
	h, _ := j.loadHistory() // a run and `status` report damage
	return j.isReady(&h) && !j.files.RunLock().IsLocked()
}

// useSuccesses notes in the history that the job starts, and reports whether it is ready to.
func (j *task) useSuccesses(h *history, ifReady bool) (mayRun bool) {
	inputs := j.inputs(h)
	if names, _ := j.waitingFor(h, inputs); ifReady && len(names) > 0 {
		return false
	}
	h.Used = use{}
	if len(inputs) > 0 {
		h.Used = use{At: j.ticker.Clock.Now(), IDs: map[string]string{}}
	}
	for _, in := range inputs {
		h.Used.IDs[in.name] = in.offered.ID
	}
	return true
}

// stateOf sums a history up, and adds what the job is waiting for. It notes in h what an unfinished run is doing.
func (j *task) stateOf(h *history) adapters.State {
	if e := h.unfinished(); e != nil {
		shown := j.live.progress()
		e.PID, e.WaitsForLock = shown.PID, shown.WaitsForLock
	}
	current := h.state()
	var readySince time.Time
	current.WaitingFor, readySince = j.waitingFor(h, j.inputs(h))
	if len(j.After) > 0 && len(current.WaitingFor) == 0 && !j.Disabled && !j.isPaused() {
		current.Due = slices.MaxFunc([]time.Time{readySince, j.pause.End()}, time.Time.Compare)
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
