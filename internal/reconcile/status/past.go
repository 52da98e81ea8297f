package status

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/fault"
	"keeptime/internal/base/text"
	"keeptime/internal/reconcile"
	"keeptime/internal/runlog"

	"golang.org/x/sync/errgroup"
)

// Past is how the jobs of a Status have run for as long as their logs reach.
type Past struct {
	Jobs []JobPast // in the order of the Status
	// Peaks are those of runlog.Load.
	Peaks map[string][]int
}

// JobPast is the past of one job.
type JobPast struct {
	runlog.Summary
	LastFailure *adapters.Run // with its output, if that is still kept
}

// ReadPast reads the jobs' logs. With an error about single jobs, it still returns the rest.
func ReadPast(ctx context.Context, r *reconcile.Reconciler, status *Status) (Past, error) {
	now := r.Clock.Now()
	past, problems, load := Past{Jobs: make([]JobPast, len(status.Jobs))}, make([]error, len(status.Jobs)), runlog.NewLoad(now)
	var loadLock sync.Mutex
	var group errgroup.Group
	group.SetLimit(4)
	for i := range status.Jobs {
		group.Go(func() error {
			defer fault.Recover(&problems[i])
			entries, failure, err := readPast(ctx, r, status.Plan.Installed, &status.Jobs[i], now)
			past.Jobs[i], problems[i] = JobPast{runlog.Summarize(entries, now), failure}, err
			loadLock.Lock()
			defer loadLock.Unlock()
			load.Add(entries)
			return nil
		})
	}
	_ = group.Wait() // each job has its own error
	past.Peaks = load.Peaks()
	return past, errors.Join(problems...)
}

// readPast joins a job's log with what its host knows, and finds its last failure.
func readPast(ctx context.Context, r *reconcile.Reconciler, all []adapters.Installed, job *Job, now time.Time) ([]runlog.Entry, *adapters.Run, error) {
	installed, isInstalled := adapters.Find(all, job.Key)
	if !isInstalled { // the log under its key may be that of an earlier job
		return runlog.Merge(nil, job.Recent), job.LastFailure, nil
	}
	entries, err := runlog.Of(r.Config.Dir, job.Key).Read(now.Add(-runlog.Kept))
	runs := job.Recent
	// Runs that a gateway starts by itself reach the log only when they are collected, so it may lack more than the recent ones.
	if gateway := r.Target().Gateway; gateway != nil && installed.Launcher == "" && len(runs) == recentRuns {
		logged := now.Add(-7 * text.Day)
		if len(entries) > 0 && entries[len(entries)-1].Started.After(logged) {
			logged = entries[len(entries)-1].Started
		}
		if runs[len(runs)-1].Started.After(logged) {
			reports, reportsErr := gateway.ReportsSince(ctx, installed, logged)
			entries, err = runlog.Merge(entries, adapters.RunsOf(reports)), errors.Join(err, reportsErr)
		}
	}
	entries = runlog.Merge(entries, runs)

	if last := job.LastRun; last != nil && last.Outcome.Bad() && last.Output != "" {
		return entries, last, err
	}
	failure := job.LastFailure
	for _, entry := range slices.Backward(entries) {
		if entry.Outcome.Bad() {
			failure = new(entry.Run())
			break
		}
	}
	if failure != nil { // only then is it worth asking for output
		kept := readRuns(ctx, r.Target(), []adapters.Installed{installed}, true)[0].history
		if i := slices.IndexFunc(kept, func(run adapters.Run) bool { return run.Outcome.Bad() }); i >= 0 && kept[i].Started.After(failure.Started.Add(-time.Minute)) {
			failure = &kept[i]
		}
	}
	return entries, failure, err
}
