package control

import (
	"context"
	"errors"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/health"
	"keeptime/internal/runlog"
	"keeptime/internal/workspace"
)

// searchedRuns is how many of a job's runs its host is asked for when only some are wanted. Older ones come from the log.
const searchedRuns = 200

// Selection says which runs of a job are wanted: the newest Limit of those that match.
type Selection struct {
	Limit  int
	Failed bool
	Since  time.Time
}

// Filters reports whether it leaves out some of the newest runs.
func (s Selection) Filters() bool { return s.Failed || !s.Since.IsZero() }

// read returns the selected runs, newest first. Those that only the job's log still holds have no output.
func (s Selection) read(ctx context.Context, dir workspace.Dir, executor adapters.Executor, job adapters.Installed) ([]adapters.Run, error) {
	if !s.Filters() {
		_, runs, err := executor.Runs(ctx, job, adapters.Want{Runs: s.Limit, Output: true})
		return runs, err
	}
	_, runs, err := executor.Runs(ctx, job, adapters.Want{Runs: searchedRuns, Output: true, OldFailures: true})
	for i, run := range runs {
		runs[i] = health.WithVerdict(run, run.Output)
	}
	logged, logErr := runlog.Of(dir, job.Key).Read(s.Since)
	for _, entry := range slices.Backward(runlog.Without(logged, runs)) {
		runs = append(runs, entry.Run())
	}
	runs = slices.DeleteFunc(runs, func(run adapters.Run) bool { return s.Failed && !run.Outcome.Bad() || run.Started.Before(s.Since) })
	slices.SortStableFunc(runs, func(a, b adapters.Run) int { return b.Started.Compare(a.Started) })
	return runs[:min(s.Limit, len(runs))], errors.Join(err, logErr)
}
