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
			_, records := h.ownRuns(ctx, job)
			return h.runReader(job, records)(page.Entries[0]), nil
		}
		if err == nil {
			err = retry.Sleep(ctx, pause)
		}
		if err != nil {
			return adapters.Run{}, fmt.Errorf("OpenClaw took the run, but its result is unknown: %w", err)
		}
	}
}

// Runs implements adapters.Executor. The gateway knows only the latest runs of the job as it was last created. Keeptime's
// own history supplies what came before, so that a move or a rename does not make a failing job look well.
func (h *Host) Runs(ctx context.Context, job adapters.Installed, want adapters.Want) (adapters.State, []adapters.Run, error) {
	entries, err := h.history(ctx, job, want.Runs, time.Time{})
	own, records := h.ownRuns(ctx, job)
	read := h.runReader(job, records)
	var runs []adapters.Run
	for _, entry := range entries {
		runs = append(runs, read(entry))
	}
	state := h.stateOf(job, read)
	switch {
	case err != nil:
		return state, runs, err
	case job.Cron == calendar.AfterJobs && h.options.Exec != nil && job.Launcher != "":
		return h.withoutWakeUps(ctx, job, want, state, runs)
	case state.Last == nil:
		state.Last, state.Failures, state.LastSuccess = own.Last, own.Failures, own.LastSuccess
	case state.IsRunning() && own.IsRunning():
		state.Last = own.Last // it knows the process, and any wait for a lock
	}
	return state, withEarlier(runs, records, want), nil
}

// ownRuns returns what Keeptime's own history has of a job, newest first. If that cannot be read, it returns nothing.
func (h *Host) ownRuns(ctx context.Context, job adapters.Installed) (adapters.State, []adapters.Run) {
	if h.options.Exec == nil {
		return adapters.State{}, nil
	}
	state, runs, _ := h.options.Exec.Runs(ctx, job, adapters.Want{Runs: math.MaxInt, Output: true})
	private := h.secretsOf(job.Job, h.ours[job.ID].job)
	hide := func(run *adapters.Run) {
		run.Output, run.Error, run.MonitorError = private.Hide(run.Output), private.Line(run.Error), private.Line(run.MonitorError)
	}
	for i := range runs {
		hide(&runs[i])
	}
	if state.Last != nil {
		hide(state.Last)
	}
	return state, runs
}

// withEarlier adds to the gateway's runs those of Keeptime's records that are older, as far as they are wanted.
func withEarlier(runs, records []adapters.Run, want adapters.Want) []adapters.Run {
	for _, run := range records {
		isOlder := len(runs) == 0 || run.Started.Before(runs[len(runs)-1].Started)
		if isOlder && run.Outcome != adapters.Running && (len(runs) < want.Runs || want.OldFailures && run.Outcome.Bad()) {
			runs = append(runs, run)
		}
	}
	return runs
}

// ReportsSince implements adapters.Gateway.
func (h *Host) ReportsSince(ctx context.Context, job adapters.Installed, after time.Time) ([]adapters.Report, error) {
	entries, err := h.history(ctx, job, math.MaxInt, after)
	_, records := h.ownRuns(ctx, job)
	read := h.runReader(job, records)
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
