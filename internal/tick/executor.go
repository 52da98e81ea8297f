package tick

import (
	"context"
	"os"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/delivery"
	"keeptime/internal/schedule"
	"keeptime/internal/workspace"
)

// Run implements adapters.Executor. The job gets the bare environment that cron would give it, and uses up no slot.
func (t *Ticker) Run(ctx context.Context, job adapters.Installed) (adapters.Run, error) {
	env := []string{"PATH=/usr/bin:/bin", "SHELL=/bin/sh"}
	for _, name := range []string{"HOME", "LOGNAME", "LANG"} {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	run, err := t.run(ctx, job.Job, time.Time{}, env, func(*history) bool { return true })
	if run == nil {
		return adapters.Run{}, err
	}
	return *run, err
}

// History implements adapters.Executor.
func (t *Ticker) History(_ context.Context, job adapters.Installed, limit int) ([]adapters.Run, error) {
	h, err := read(job.Job)
	var runs []adapters.Run
	for _, r := range h.Runs[:min(limit, len(h.Runs))] {
		runs = append(runs, r.Run)
	}
	return runs, err
}

// State implements adapters.Executor.
func (t *Ticker) State(_ context.Context, job adapters.Installed) (adapters.State, error) {
	h, err := read(job.Job)
	if err != nil {
		return adapters.State{}, err
	}
	var state adapters.State
	// A skip says nothing of the job's health; the run that caused it does.
	if i := slices.IndexFunc(h.Runs, func(r record) bool { return r.Outcome != adapters.Skipped }); i >= 0 {
		state.Last = &h.Runs[i].Run
	}
	if delivers(job.Job) && state.Last != nil {
		queue, err := delivery.Outbox(workspace.Dir(job.Workspace)).Load()
		if err != nil {
			return state, err
		}
		state.Last.DeliveryError = failureOf(job.Job, queue.Messages)
	}
	served := t.since(job.Job)
	if h.LastSlot.After(served) {
		served = h.LastSlot
	}
	if s, err := schedule.Parse(job.Cron, job.Zone); err == nil && !served.IsZero() && !job.Disabled && !t.policy().Postpones(job.Job, t.Clock.Now()) {
		state.Due = s.Next(served)
	}
	return state, nil
}

// read shows a run as interrupted if nobody is left to finish its record.
func read(job adapters.Job) (history, error) {
	h, err := historyOf(job).Load()
	if err != nil || h.unfinished() == nil || safefile.IsLocked(runLock(job)) {
		return h, err
	}
	h, err = historyOf(job).Load() // it may have finished between the two looks
	if r := h.unfinished(); r != nil {
		r.markInterrupted()
	}
	return h, err
}
