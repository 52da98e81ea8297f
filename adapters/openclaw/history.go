package openclaw

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/secret"
	"keeptime/internal/workspace"
)

const (
	runsPerPage = 200
	// reportsPerPage is small because a caller mostly lacks only the last run or two, and each holds its whole output.
	reportsPerPage = 25
	// maxReports is as many as the gateway gives at once.
	maxReports = 200
)

type runsQuery struct {
	ID     string `json:"id,omitempty"`
	RunID  string `json:"runId,omitempty"`
	Offset int    `json:"offset"`
	Limit  int    `json:"limit"`
}

// runsPage is one page of finished runs, newest first.
type runsPage struct {
	Entries []storedRun `json:"entries"`
	HasMore bool        `json:"hasMore"`
}

func (h *Host) runs(ctx context.Context, query runsQuery) (runsPage, error) {
	page, err := call[runsPage](ctx, h, "cron.runs", query)
	if err == nil && page.Entries == nil {
		err = errors.New(`the reply has no "entries"`)
	}
	return page, err
}

// readRun converts one of the job's runs.
func (h *Host) readRun(ctx context.Context, job adapters.Installed, entry storedRun) adapters.Run {
	private := append(h.secretsOf(job.Job), h.secrets(entry.Delivery.Intended.To, entry.Delivery.Resolved.To)...)
	return h.withExecsRecord(ctx, job, entry.run(job, private), private)
}

// withExecsRecord completes a run of a job that delivers through `reconcile exec`. Of that the gateway has only the
// message, and exec has what the command printed and why it failed. A run that exec has no record of stays as it is.
func (h *Host) withExecsRecord(ctx context.Context, job adapters.Installed, run adapters.Run, private secret.List) adapters.Run {
	delivers := job.Delivery.Channel != "" || job.Env[workspace.EnvRelay] != ""
	if h.exec == nil || job.Launcher == "" || !delivers {
		return run
	}
	_, records, _ := h.exec.Runs(ctx, job, adapters.Want{Runs: math.MaxInt, Output: true}) // the gateway's record has to do if this cannot be read
	ended := run.Started.Add(time.Duration(run.DurationMS+1) * time.Millisecond)
	i := slices.IndexFunc(records, func(own adapters.Run) bool { return !own.Started.Before(run.Started) && own.Started.Before(ended) })
	if i < 0 {
		return run
	}
	own := records[i]
	run.Output, run.MonitorError = private.Hide(own.Output), private.Line(own.MonitorError)
	if run.Outcome == adapters.Failed && own.Outcome.Bad() { // any other outcome is of the gateway's making
		run.Outcome, run.ExitCode, run.Attempts, run.Error = own.Outcome, own.ExitCode, own.Attempts, private.Line(own.Error)
	}
	return run
}

func (h *Host) unreadableRuns(job adapters.Installed, err error) error {
	return h.secretsOf(job.Job).HideIn(fmt.Errorf("cannot read the runs of %s: %w", job.Key, err))
}

// history returns up to limit finished runs, newest first.
func (h *Host) history(ctx context.Context, job adapters.Installed, limit int) ([]adapters.Run, error) {
	var entries []storedRun
	for complete := false; !complete && len(entries) < limit; {
		page, err := h.runs(ctx, runsQuery{ID: job.ID, Offset: len(entries), Limit: min(limit-len(entries), runsPerPage)})
		if err != nil {
			return nil, h.unreadableRuns(job, err)
		}
		entries = append(entries, page.Entries...)
		complete = !page.HasMore || len(page.Entries) == 0
	}
	var history []adapters.Run
	for _, entry := range entries {
		history = append(history, h.readRun(ctx, job, entry))
	}
	return history, nil
}

// ReportsSince implements adapters.Gateway. Of more than 200 runs, it returns the newest.
func (h *Host) ReportsSince(ctx context.Context, job adapters.Installed, after time.Time) ([]adapters.Report, error) {
	var reports []adapters.Report
	query := runsQuery{ID: job.ID, Limit: reportsPerPage}
	for more := true; more; {
		page, err := h.runs(ctx, query)
		if err != nil {
			return nil, h.unreadableRuns(job, err)
		}
		more = page.HasMore && len(page.Entries) > 0
		for _, entry := range page.Entries {
			report := adapters.Report{Run: h.readRun(ctx, job, entry), Message: entry.message(), Delivered: entry.DeliveryStatus == "delivered"}
			switch {
			case !report.Started.After(after):
				more = false
			case !slices.Contains(reports, report): // a run that ends between two pages makes them overlap
				reports = append(reports, report)
			}
		}
		query.Offset += len(page.Entries)
		query.Limit = maxReports
	}
	slices.Reverse(reports)
	return reports, nil
}
