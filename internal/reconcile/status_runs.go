package reconcile

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"keeptime/adapters"
	"keeptime/internal/base/fault"
	"keeptime/internal/health"
)

// runReader is an Executor that keeps a job's state and history in one file, and so gives both for the cost of one.
// It is safe to call for several jobs at once.
type runReader interface {
	Overview(job adapters.Installed, limit int) (adapters.State, []adapters.Run, error)
}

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
	group.SetLimit(1)
	if _, ok := executor.(runReader); ok {
		group.SetLimit(min(runtime.GOMAXPROCS(0), 8))
	}
	all := make([]jobRuns, len(jobs))
	for i := range jobs {
		group.Go(func() error {
			runs := &all[i]
			defer fault.Recover(&runs.err)
			runs.state, runs.history, runs.err = stateAndHistory(ctx, executor, jobs[i])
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

func stateAndHistory(ctx context.Context, executor adapters.Executor, job adapters.Installed) (adapters.State, []adapters.Run, error) {
	if reader, ok := executor.(runReader); ok {
		return reader.Overview(job, historyDepth)
	}
	state, err := executor.State(ctx, job)
	if err != nil {
		return state, nil, err
	}
	readHistory := executor.History
	if brief, ok := executor.(adapters.BriefHistorian); ok {
		readHistory = brief.BriefHistory
	}
	history, err := readHistory(ctx, job, historyDepth)
	return state, history, err
}
