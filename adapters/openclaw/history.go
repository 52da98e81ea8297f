package openclaw

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"keeptime/adapters"
	"keeptime/internal/workspace"
)

const (
	runsPerPage = 200
	// shortHistory is the most runs of one job that the shared page is tried for.
	shortHistory = 25
	// reportsPerPage is small because a caller mostly lacks only the last run or two, and each holds its whole output.
	reportsPerPage = 25
	// maxReports is as many as the gateway gives at once.
	maxReports = 200
)

type runsQuery struct {
	Scope  string `json:"scope,omitempty"` // "all", in place of an ID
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
func (h *Host) withExecsRecord(ctx context.Context, job adapters.Installed, run adapters.Run, private secrets) adapters.Run {
	delivers := job.Delivery.Channel != "" || job.Env[workspace.EnvRelay] != ""
	if h.exec == nil || job.Launcher == "" || !delivers {
		return run
	}
	records, _ := h.exec.History(ctx, job, math.MaxInt) // the gateway's record has to do if this cannot be read
	ended := run.Started.Add(time.Duration(run.DurationMS+1) * time.Millisecond)
	i := slices.IndexFunc(records, func(own adapters.Run) bool { return !own.Started.Before(run.Started) && own.Started.Before(ended) })
	if i < 0 {
		return run
	}
	own := records[i]
	run.Output, run.MonitorError = private.hide(own.Output), private.line(own.MonitorError)
	if run.Outcome == adapters.Failed && own.Outcome.Bad() { // any other outcome is of the gateway's making
		run.Outcome, run.ExitCode, run.Attempts, run.Error = own.Outcome, own.ExitCode, own.Attempts, private.line(own.Error)
	}
	return run
}

func (h *Host) unreadableRuns(job adapters.Installed, err error) error {
	return h.secretsOf(job.Job).hideIn(fmt.Errorf("cannot read the runs of %s: %w", job.Key, err))
}

// History implements adapters.Executor.
func (h *Host) History(ctx context.Context, job adapters.Installed, limit int) ([]adapters.Run, error) {
	entries, complete := h.fromSharedPage(ctx, job, limit)
	for !complete && len(entries) < limit {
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

// sharedPage is the newest runs of all jobs. A CLI call takes seconds, so one such page serves every job of a listing.
type sharedPage struct {
	mu      sync.Mutex
	waiting map[string]bool // the listed jobs that it has not served yet; one that asks again wants newer runs
	page    *runsPage       // nil until it is first needed
}

// reset forgets the page, and names the jobs that the next one is for.
func (s *sharedPage) reset(jobs []adapters.Installed) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.page = nil
	s.waiting = map[string]bool{}
	for _, job := range jobs {
		s.waiting[job.ID] = true
	}
}

// fromSharedPage returns the job's newest runs, if the shared page holds all that are asked for.
func (h *Host) fromSharedPage(ctx context.Context, job adapters.Installed, limit int) (entries []storedRun, complete bool) {
	shared := &h.shared
	shared.mu.Lock()
	defer shared.mu.Unlock()
	transport, _ := h.Transport()
	if transport != h.cli.name() || limit > shortHistory || !shared.waiting[job.ID] {
		return nil, false
	}
	delete(shared.waiting, job.ID)
	if shared.page == nil {
		page, err := h.runs(ctx, runsQuery{Scope: "all", Limit: runsPerPage})
		if err != nil {
			// Someone else's runs may be at fault. The job's own request will tell.
			page = runsPage{HasMore: true}
		}
		shared.page = &page
	}
	for _, entry := range shared.page.Entries {
		if entry.JobID == job.ID && len(entries) < limit {
			entries = append(entries, entry)
		}
	}
	state, _ := h.State(ctx, job)
	if len(entries) < limit && shared.page.HasMore && state.Last != nil {
		return nil, false
	}
	return entries, true
}

// ReportsSince implements adapters.Deliverer. Of more than 200 runs, it returns the newest.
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
