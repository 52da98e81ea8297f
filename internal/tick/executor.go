package tick

import (
	"context"
	"os"
	"runtime"

	"keeptime/adapters"
	"keeptime/internal/delivery"
	"keeptime/internal/workspace"
)

// Run implements adapters.Executor. The job gets the environment that cron would give it, and uses up no slot.
func (t *Ticker) Run(ctx context.Context, job adapters.Installed) (adapters.Run, error) {
	env := []string{"PATH=/usr/bin:/bin", "SHELL=/bin/sh"}
	for _, name := range []string{"HOME", "LOGNAME", "LANG"} {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	if runtime.GOOS == "windows" { // it has no cron, and few programs start there without the system's variables
		env = os.Environ()
	}
	ticked, err := t.runNow(ctx, job.Job, start{env: append(env, job.HostVariables...), sends: true, byHand: true})
	t.waiting = nil
	if ticked.Run == nil {
		return adapters.Run{}, err
	}
	return *ticked.Run, err
}

// TickByHand is Run for a host that starts the job on another machine. The job gets the environment of this process.
func (t *Ticker) TickByHand(ctx context.Context, job adapters.Job, dryRun bool) (Ticked, error) {
	if dryRun {
		return Ticked{Due: true}, nil
	}
	return t.runNow(ctx, job, start{env: hostEnv(), sends: true, byHand: true})
}

// Settle records the slots that a job has missed so far. It has to come before a pause or a new schedule, since no slot
// from before those is owed afterwards.
func (t *Ticker) Settle(ctx context.Context, jobs ...adapters.Job) {
	for _, job := range jobs {
		t.settle(ctx, job)
	}
	t.since = nil // the caller is about to change it
}

func (t *Ticker) settle(ctx context.Context, job adapters.Job) {
	slots, err := slotsOf(job)
	now := t.Clock.Now()
	if err != nil || job.Disabled || isPaused(job, now) {
		return
	}
	record := func(h *history) bool { return h.recordMissed(slots, now, job.CatchUp, t.installedAt(job)) }
	if h, _ := loadHistory(job, now); record(&h) {
		_, _ = updateHistory(ctx, job, now, func(h *history) { record(h) }) // the job's next tick reports such an error
	}
}

func (h *history) latest(limit int) []adapters.Run {
	runs := make([]adapters.Run, min(limit, len(h.Runs)))
	for i := range runs {
		runs[i] = h.Runs[i].Run
	}
	return runs
}

// Runs implements adapters.Executor.
func (t *Ticker) Runs(_ context.Context, job adapters.Installed, want adapters.Want) (adapters.State, []adapters.Run, error) {
	h, err := t.read(job.Job)
	if err != nil {
		return adapters.State{}, nil, err
	}
	return t.stateOf(job, h), h.latest(want.Runs), nil
}

// stateOf adds to what the history says: why a message still waits, which slot is due, and which are lost
// though no tick has come to record that.
func (t *Ticker) stateOf(job adapters.Installed, h history) adapters.State {
	t.reading.Lock()
	defer t.reading.Unlock()
	state, now := h.state(), t.Clock.Now()
	if state.Last != nil {
		if _, read := t.waiting[job.Workspace]; !read {
			waiting, _ := delivery.Waiting(workspace.Dir(job.Workspace)) // the heartbeat and `remind list` report damage
			t.waiting = map[string][]delivery.Message{job.Workspace: waiting}
		}
		state.Last.DeliveryError = unsentReason(job.Job, t.waiting[job.Workspace])
	}
	since := h.owedSince(now, t.installedAt(job.Job))
	if slots, err := slotsOf(job.Job); err == nil && !since.IsZero() && !job.Disabled && !isPaused(job.Job, now) && !t.policy().Postpones(job.Job, now) {
		state.Due = slots.Next(since)
		h.recordMissed(slots, now, job.CatchUp, t.installedAt(job.Job))
		state.Lost = h.Lost
	}
	return state
}

// read returns the history, with a run shown as interrupted if no tick is left to finish its record.
func (t *Ticker) read(job adapters.Job) (history, error) {
	h, err := loadHistory(job, t.Clock.Now())
	if err != nil || h.unfinished() == nil || runLock(job).IsLocked() {
		return h, err
	}
	h, err = loadHistory(job, t.Clock.Now()) // the run may have ended since the first look
	if e := h.unfinished(); e != nil {
		h.finish(e, interrupted(e.Run))
	}
	return h, err
}
