package openclaw

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/retry"
	"keeptime/internal/base/text"
)

const (
	firstPoll   = 100 * time.Millisecond
	slowestPoll = 5 * time.Second
	// queueAllowance is how much longer than its time limit a run may take, for the wait in the gateway's queue.
	queueAllowance = 10 * time.Minute
	// longestDefaultTimeout is the gateway's limit for an agent turn that has none of its own.
	longestDefaultTimeout = time.Hour
)

// Run implements adapters.Executor. It runs a disabled job too.
func (h *Host) Run(ctx context.Context, job adapters.Installed) (adapters.Run, error) {
	run, err := h.forceRun(ctx, job)
	if err != nil {
		return adapters.Run{}, h.secretsOf(job.Job).HideIn(fmt.Errorf("running %s: %w", job.Key, err))
	}
	return run, nil
}

// forceRun queues a run, and polls the job's history until its result appears.
func (h *Host) forceRun(ctx context.Context, job adapters.Installed) (adapters.Run, error) {
	queued, err := call[struct {
		RunID  string `json:"runId"`
		Reason string `json:"reason"`
	}](ctx, h, "cron.run", map[string]string{"id": job.ID, "mode": "force"})
	switch {
	case err != nil:
		return adapters.Run{}, err
	case queued.Reason == "already-running":
		return adapters.Run{Started: time.Now(), Outcome: adapters.Skipped, Error: "the previous run is still going"}, nil
	case queued.RunID == "":
		return adapters.Run{}, fmt.Errorf("OpenClaw did not start it: %s", cmp.Or(queued.Reason, "no reason given"))
	}

	waitLimit := cmp.Or(timeLimit(job.Job), longestDefaultTimeout) + queueAllowance
	if job.Unlimited {
		waitLimit = job.LongestRun()
	}
	ctx, cancel := context.WithTimeoutCause(ctx, waitLimit, errors.New("none after "+text.Duration(waitLimit)))
	defer cancel()
	for pause := firstPoll; ; pause = min(2*pause, slowestPoll) {
		page, err := h.runs(ctx, runsQuery{ID: job.ID, RunID: queued.RunID, Limit: 1})
		if err == nil && len(page.Entries) > 0 {
			return h.readRun(ctx, job, page.Entries[0]), nil
		}
		if err == nil {
			err = retry.Sleep(ctx, pause)
		}
		if err != nil {
			return adapters.Run{}, fmt.Errorf("OpenClaw took the run, but its result is unknown: %w", err)
		}
	}
}

// Runs implements adapters.Executor. The state is from the last List that held the job. The gateway also has the runs of
// a job that it has removed, which has no state.
func (h *Host) Runs(ctx context.Context, job adapters.Installed, want adapters.Want) (adapters.State, []adapters.Run, error) {
	h.mu.Lock()
	state := h.states[job.ID]
	h.mu.Unlock()
	runs, err := h.history(ctx, job, want.Runs)
	return state, runs, err
}
