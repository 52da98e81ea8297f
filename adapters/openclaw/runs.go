package openclaw

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/jsontree"
	"keeptime/internal/base/retry"
	"keeptime/internal/base/text"
	calendar "keeptime/internal/schedule"
)

const (
	firstPoll   = 100 * time.Millisecond
	slowestPoll = 5 * time.Second
	// queueAllowance is how much longer than its time limit a run may take, for the wait in the gateway's queue.
	queueAllowance = 10 * time.Minute
	// longestDefaultTimeout is the gateway's limit for an agent turn that has none of its own.
	longestDefaultTimeout = time.Hour
	// The first page is small, because a caller mostly lacks only a run or two, and each holds its whole output.
	firstRunsPage, laterRunsPage = 25, 200
)

// Run implements adapters.Executor. It runs a disabled job too.
func (h *Host) Run(ctx context.Context, job adapters.Installed) (adapters.Run, error) {
	run, err := h.forceRun(ctx, job)
	if err != nil {
		return adapters.Run{}, h.secretsOf(job.Job).HideIn(fmt.Errorf("running %s: %w", job.Key, err))
	}
	return run, nil
}

// queuedRun has an ID, or the reason why the gateway did not take the run.
type queuedRun struct{ RunID, Reason string }

func (h *Host) queueRun(ctx context.Context, job adapters.Installed) (queuedRun, error) {
	return call[queuedRun](ctx, h, "cron.run", jsontree.Object{"id": job.ID, "mode": "force"})
}

// forceRun queues a run, and polls the job's history until its result appears.
func (h *Host) forceRun(ctx context.Context, job adapters.Installed) (adapters.Run, error) {
	queued, err := h.queueRun(ctx, job)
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
		page, err := h.runsPage(ctx, jsontree.Object{"id": job.ID, "runId": queued.RunID, "limit": 1})
		if err == nil && len(page.Entries) > 0 {
			return h.runReader(ctx, job)(page.Entries[0]), nil
		}
		if err == nil {
			err = retry.Sleep(ctx, pause)
		}
		if err != nil {
			return adapters.Run{}, fmt.Errorf("OpenClaw took the run, but its result is unknown: %w", err)
		}
	}
}

// Runs implements adapters.Executor.
func (h *Host) Runs(ctx context.Context, job adapters.Installed, want adapters.Want) (adapters.State, []adapters.Run, error) {
	entries, err := h.history(ctx, job, want.Runs, time.Time{})
	read := h.runReader(ctx, job)
	var runs []adapters.Run
	for _, entry := range entries {
		runs = append(runs, read(entry))
	}
	if want.OldFailures && err == nil {
		runs = append(runs, h.oldFailures(ctx, job, runs)...)
	}
	state := h.stateOf(job, read)
	switch {
	case err != nil || h.options.Exec == nil || job.Launcher == "":
	case job.Cron == calendar.AfterJobs:
		return h.withoutWakeUps(ctx, job, want, state, runs)
	case state.Last != nil && state.Last.Outcome == adapters.Running:
		if own, _, _ := h.options.Exec.Runs(ctx, job, adapters.Want{}); own.Last != nil { // or else the gateway's has to do
			state.Last.PID, state.Last.WaitsForLock = own.Last.PID, own.Last.WaitsForLock
		}
	}
	return state, runs, err
}

// oldFailures returns the failures in Keeptime's own history of a job that are older than all of these runs.
func (h *Host) oldFailures(ctx context.Context, job adapters.Installed, runs []adapters.Run) (failures []adapters.Run) {
	if h.options.Exec == nil || len(runs) == 0 {
		return nil
	}
	private := h.secretsOf(job.Job, h.ours[job.ID].job)
	_, kept, _ := h.options.Exec.Runs(ctx, job, adapters.Want{Runs: math.MaxInt, Output: true}) // or else the gateway's have to do
	for _, run := range kept {
		if run.Outcome.Bad() && run.Started.Before(runs[len(runs)-1].Started) {
			run.Output, run.Error, run.MonitorError = private.Hide(run.Output), private.Line(run.Error), private.Line(run.MonitorError)
			failures = append(failures, run)
		}
	}
	return failures
}

// ReportsSince implements adapters.Gateway.
func (h *Host) ReportsSince(ctx context.Context, job adapters.Installed, after time.Time) ([]adapters.Report, error) {
	entries, err := h.history(ctx, job, math.MaxInt, after)
	read := h.runReader(ctx, job)
	var reports []adapters.Report
	for _, entry := range slices.Backward(entries) {
		reports = append(reports, adapters.Report{Run: read(entry), Message: entry.message(), Delivered: entry.DeliveryStatus == "delivered"})
	}
	return reports, err
}

// history returns up to limit finished runs that started later than a time, newest first.
func (h *Host) history(ctx context.Context, job adapters.Installed, limit int, after time.Time) (entries []storedRun, err error) {
	size := firstRunsPage
	for offset, more := 0, true; more && len(entries) < limit; size = laterRunsPage {
		page, err := h.runsPage(ctx, jsontree.Object{"id": job.ID, "offset": offset, "limit": min(size, limit-len(entries))})
		if err != nil {
			return nil, h.secretsOf(job.Job).HideIn(fmt.Errorf("cannot read the runs of %s: %w", job.Key, err))
		}
		offset, more = offset+len(page.Entries), page.HasMore && len(page.Entries) > 0
		earlierPages := entries // a run that ends between two pages makes them overlap
		for _, entry := range page.Entries {
			if !time.UnixMilli(entry.RunAtMS).After(after) {
				more = false
			} else if !slices.ContainsFunc(earlierPages, func(seen storedRun) bool { return seen.RunAtMS == entry.RunAtMS }) {
				entries = append(entries, entry)
			}
		}
	}
	return entries, nil
}

// runsPage is one page of finished runs, newest first.
type runsPage struct {
	Entries []storedRun
	HasMore bool
}

func (h *Host) runsPage(ctx context.Context, query jsontree.Object) (runsPage, error) {
	page, err := call[runsPage](ctx, h, "cron.runs", query)
	if err == nil && page.Entries == nil {
		err = errors.New(`the reply has no "entries"`)
	}
	return page, err
}
