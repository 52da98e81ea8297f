package tick

import (
	"context"
	"os"
	"runtime"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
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

// History implements adapters.Executor.
func (t *Ticker) History(_ context.Context, job adapters.Installed, limit int) ([]adapters.Run, error) {
	h, err := read(job.Job)
	var runs []adapters.Run
	for _, e := range h.latest(limit) {
		runs = append(runs, e.run())
	}
	return runs, err
}

func (h *history) latest(limit int) []entry { return h.Runs[:min(limit, len(h.Runs))] }

// State implements adapters.Executor.
func (t *Ticker) State(_ context.Context, job adapters.Installed) (adapters.State, error) {
	state, _, err := t.StateAndHistory(job, 0)
	return state, err
}

// StateAndHistory is State and History from one read of the job's file, but the history's runs have no Output. It may
// be called for several jobs at once.
func (t *Ticker) StateAndHistory(job adapters.Installed, limit int) (adapters.State, []adapters.Run, error) {
	h, err := read(job.Job)
	if err != nil {
		return adapters.State{}, nil, err
	}
	latest := h.latest(limit)
	runs := make([]adapters.Run, len(latest))
	for i, e := range latest {
		runs[i] = e.Run
	}
	state, now := h.state(), t.Clock.Now()
	t.reading.Lock()
	defer t.reading.Unlock()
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
	}
	return state, runs, nil
}

// read returns the history, with a run shown as interrupted if no tick is left to finish its record.
func read(job adapters.Job) (history, error) {
	h, err := historyOf(job).Load()
	if err != nil || h.unfinished() == nil || safefile.IsLocked(runLock(job)) {
		return h, err
	}
	h, err = historyOf(job).Load() // the run may have ended since the first look
	if e := h.unfinished(); e != nil {
		h.finish(e, interrupted(e.Run))
	}
	return h, err
}
