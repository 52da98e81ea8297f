package kubernetes

import (
	"context"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/schedule"
)

// Run implements adapters.Executor.
func (s scheduler) Run(ctx context.Context, job adapters.Installed) (adapters.Run, error) {
	if err := s.checkKeys(job.Job); err != nil { // it was installed with a volume
		return adapters.Run{}, err
	}
	current, err := s.listed(job)
	if err != nil {
		return adapters.Run{}, err
	}
	s.started = nil // look again
	earlier, err := s.executions(ctx, job)
	if err != nil {
		return adapters.Run{}, err
	}
	for _, e := range earlier { // Kubernetes forbids an overlap only among the Jobs that it starts itself
		if _, ended := e.end(); !ended {
			return adapters.Run{Started: time.Now(), Outcome: adapters.Skipped, Error: "the Job " + e.job.Metadata.Name + " has not ended"}, nil
		}
	}
	return s.runNow(ctx, job, objectOf(current.whole).at("spec", "jobTemplate"))
}

// History implements adapters.Executor.
func (s scheduler) History(ctx context.Context, job adapters.Installed, limit int) ([]adapters.Run, error) {
	all, err := s.executions(ctx, job)
	var runs []adapters.Run
	for _, e := range all[:min(limit, len(all))] {
		runs = append(runs, s.runWithOutput(ctx, e))
	}
	return runs, err
}

// BriefHistory implements adapters.BriefHistorian.
func (s scheduler) BriefHistory(ctx context.Context, job adapters.Installed, limit int) ([]adapters.Run, error) {
	all, err := s.executions(ctx, job)
	var runs []adapters.Run
	for _, e := range all[:min(limit, len(all))] {
		runs = append(runs, e.run(time.Now()))
	}
	return runs, err
}

// State implements adapters.Executor.
func (s scheduler) State(ctx context.Context, job adapters.Installed) (adapters.State, error) {
	all, err := s.executions(ctx, job)
	if err != nil {
		return adapters.State{}, err
	}
	var state adapters.State
	found := s.cronJobs[nameOf(job.Key)]
	handled := []time.Time{found.Metadata.CreationTimestamp, found.Status.LastScheduleTime}
	for _, e := range all {
		run := e.run(time.Now())
		if state.Last == nil {
			state.Last = &run
		}
		switch {
		case !state.LastSuccess.IsZero():
		case run.Outcome == adapters.OK:
			state.LastSuccess = run.Started
		case run.Outcome.Bad():
			state.Failures++
		}
		// A slot that passes during a scheduled run is not owed.
		if end, ended := e.end(); ended && e.job.Metadata.Annotations[byHandAnnotation] == "" {
			handled = append(handled, end.LastTransitionTime)
		}
	}
	if slots, err := schedule.Parse(job.Cron, job.Zone); err == nil && !job.Disabled {
		state.Due = slots.Next(slices.MaxFunc(handled, time.Time.Compare))
	}
	return state, nil
}

// Executor implements adapters.RemoteWaker.
func (w waker) Executor(local adapters.Executor) adapters.Executor {
	return tickExecutor{local, w.cluster}
}

// tickExecutor takes the history from the workspace, where tick keeps it. Most Jobs are mere wake-ups, so it looks at
// them only for a failure that tick could not record.
type tickExecutor struct {
	local   adapters.Executor
	cluster *cluster
}

func (t tickExecutor) Run(ctx context.Context, job adapters.Installed) (adapters.Run, error) {
	current, err := t.cluster.listed(job)
	if err != nil {
		return adapters.Run{}, err
	}
	byHand := t.cluster.render(job.Job)
	byHand.Spec.JobTemplate.Spec = t.cluster.tickSpec(job.Job, "--by-hand")
	before, _ := t.local.History(ctx, job, 1) // tick reports a damaged history
	inCluster, err := t.cluster.runNow(ctx, job, current.replacedBy(byHand, job.Job).at("spec", "jobTemplate"))
	if err != nil {
		return inCluster, err
	}
	after, err := t.local.History(ctx, job, 1)
	if len(after) > 0 && after[0].Outcome != adapters.Running && (len(before) == 0 || !after[0].Started.Equal(before[0].Started)) {
		return after[0], err
	}
	if inCluster.Outcome == adapters.OK {
		inCluster.Outcome = adapters.Failed
		inCluster.Error = "its Pod ended well, but left no record here: this workspace is not the one on the claim " + t.cluster.volume
	}
	return inCluster, err
}

func (t tickExecutor) History(ctx context.Context, job adapters.Installed, limit int) ([]adapters.Run, error) {
	runs, err := t.local.History(ctx, job, limit)
	if err != nil {
		return runs, err
	}
	var last *adapters.Run
	if len(runs) > 0 {
		last = &runs[0]
	}
	failure, err := t.unrecordedFailure(ctx, job, last)
	if failure != nil {
		runs = slices.Insert(runs, 0, *failure)
	}
	return runs[:min(limit, len(runs))], err
}

func (t tickExecutor) State(ctx context.Context, job adapters.Installed) (adapters.State, error) {
	state, err := t.local.State(ctx, job)
	if err != nil {
		return state, err
	}
	failure, err := t.unrecordedFailure(ctx, job, state.Last)
	if failure != nil {
		state.Last = failure
		state.Failures++
	}
	return state, err
}

// unrecordedFailure returns the newest Job if it failed and began after the last recorded run, as it does when the
// image has no reconcile.
func (t tickExecutor) unrecordedFailure(ctx context.Context, job adapters.Installed, last *adapters.Run) (*adapters.Run, error) {
	all, err := t.cluster.executions(ctx, job)
	if len(all) == 0 {
		return nil, err
	}
	run := all[0].run(time.Now())
	if !run.Outcome.Bad() || last != nil && !run.Started.After(last.Started) {
		return nil, nil
	}
	return &run, nil
}
