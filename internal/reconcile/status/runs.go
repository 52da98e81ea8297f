package status

import (
	"context"

	"golang.org/x/sync/errgroup"

	"keeptime/adapters"
	"keeptime/internal/base/fault"
	"keeptime/internal/health"
)

// jobRuns is what an Executor knows of one job.
type jobRuns struct {
	state   adapters.State
	history []adapters.Run
	err     error
}

// readRuns asks the executor about each job. Unless withOutput is set, only a job's last run keeps its output, since
// that of all the others would fill the memory.
func readRuns(ctx context.Context, executor adapters.Executor, jobs []adapters.Installed, withOutput bool) []jobRuns {
	var group errgroup.Group
	group.SetLimit(4) // a request may start a large program
	all := make([]jobRuns, len(jobs))
	for i := range jobs {
		group.Go(func() error {
			runs := &all[i]
			defer fault.Recover(&runs.err)
			runs.state, runs.history, runs.err = executor.Runs(ctx, jobs[i], adapters.Want{Runs: historyDepth, Output: withOutput, OldFailures: withOutput})
			for n, run := range runs.history {
				runs.history[n] = health.WithVerdict(run, run.Output)
				if last := runs.state.Last; last != nil && last.Started.Equal(run.Started) && runs.history[n].Outcome != run.Outcome {
					runs.state.Last = new(runs.history[n]) // the host's own state has no output to judge by
				}
				if !withOutput {
					runs.history[n].Output = ""
				}
			}
			return nil
		})
	}
	_ = group.Wait() // each job has its own error
	return all
}
