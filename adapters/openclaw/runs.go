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
	runsPerPage = 200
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
		return adapters.Run{}, h.secrets(job.Delivery.To).hideIn(fmt.Errorf("running %s: %w", job.Key, err))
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

	waitLimit := cmp.Or(job.Timeout, longestDefaultTimeout) + queueAllowance
	ctx, cancel := context.WithTimeoutCause(ctx, waitLimit, errors.New("none after "+text.Duration(waitLimit)))
	defer cancel()
	for pause := firstPoll; ; pause = min(2*pause, slowestPoll) {
		runs, _, err := h.runs(ctx, job, runsQuery{ID: job.ID, RunID: queued.RunID, Limit: 1})
		if len(runs) > 0 {
			return runs[0], nil
		}
		if err == nil {
			err = retry.Sleep(ctx, pause)
		}
		if err != nil {
			return adapters.Run{}, fmt.Errorf("OpenClaw took the run, but its result is unknown: %w", err)
		}
	}
}

// History implements adapters.Executor.
func (h *Host) History(ctx context.Context, job adapters.Installed, limit int) ([]adapters.Run, error) {
	var history []adapters.Run
	for len(history) < limit {
		query := runsQuery{ID: job.ID, Offset: len(history), Limit: min(limit-len(history), runsPerPage)}
		runs, more, err := h.runs(ctx, job, query)
		if err != nil {
			return nil, h.secrets(job.Delivery.To).hideIn(fmt.Errorf("cannot read the runs of %s: %w", job.Key, err))
		}
		history = append(history, runs...)
		if !more || len(runs) == 0 {
			break
		}
	}
	return history, nil
}

// State implements adapters.Executor. It answers from the last List that held the job.
func (h *Host) State(_ context.Context, job adapters.Installed) (adapters.State, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	state, listed := h.states[job.ID]
	if !listed {
		return adapters.State{}, fmt.Errorf("%s is not among the jobs listed from OpenClaw", job.Key)
	}
	return state, nil
}

type runsQuery struct {
	ID     string `json:"id"`
	RunID  string `json:"runId,omitempty"`
	Offset int    `json:"offset"`
	Limit  int    `json:"limit"`
}

// runs returns one page of finished runs, newest first.
func (h *Host) runs(ctx context.Context, job adapters.Installed, query runsQuery) (runs []adapters.Run, more bool, err error) {
	page, err := call[struct {
		Entries []storedRun `json:"entries"`
		HasMore bool        `json:"hasMore"`
	}](ctx, h, "cron.runs", query)
	if err != nil {
		return nil, false, err
	}
	if page.Entries == nil {
		return nil, false, errors.New(`the reply has no "entries"`)
	}
	for _, entry := range page.Entries {
		runs = append(runs, entry.run(h.secrets(job.Delivery.To, entry.Delivery.Intended.To, entry.Delivery.Resolved.To)))
	}
	return runs, page.HasMore, nil
}
