package kubernetes

import (
	"context"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/jsontree"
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
	return s.runNow(ctx, current)
}

// Runs implements adapters.Executor.
func (s scheduler) Runs(ctx context.Context, job adapters.Installed, want adapters.Want) (adapters.State, []adapters.Run, error) {
	all, err := s.executions(ctx, job)
	if err != nil {
		return adapters.State{}, nil, err
	}
	var runs []adapters.Run
	for _, e := range all[:min(want.Runs, len(all))] {
		if want.Output { // that takes a request for each run
			runs = append(runs, s.runWithOutput(ctx, e))
		} else {
			runs = append(runs, e.run(time.Now()))
		}
	}
	return s.state(job, all), runs, nil
}

// state sums up a job's executions.
func (s scheduler) state(job adapters.Installed, all []execution) adapters.State {
	var state adapters.State
	found := s.cronJobs[nameOf(job.Key)]
	handled := []time.Time{found.Metadata.CreationTimestamp, found.Status.LastScheduleTime, found.since()}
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
	return state
}

// Run implements adapters.Executor. It runs the job in a Pod, and reads the record that tick leaves in the workspace.
func (w waker) Run(ctx context.Context, job adapters.Installed) (adapters.Run, error) {
	current, err := w.listed(job)
	if err != nil {
		return adapters.Run{}, err
	}
	latest := adapters.Want{Runs: 1, Output: true}
	_, before, _ := w.local.Runs(ctx, job, latest) // tick reports a damaged history
	current.Metadata.Annotations = nil             // keeps what the cluster has added to the CronJob, which it may not add to a Job
	var byHand cronJob
	if err := jsontree.Convert(current.updated(w.renderByHand(job.Job), job.Container), &byHand); err != nil {
		return adapters.Run{}, err
	}
	inCluster, err := w.runNow(ctx, byHand)
	if err != nil {
		return inCluster, err
	}
	_, after, err := w.local.Runs(ctx, job, latest)
	if len(after) > 0 && after[0].Outcome != adapters.Running && (len(before) == 0 || !after[0].Started.Equal(before[0].Started)) {
		return after[0], err
	}
	if inCluster.Outcome == adapters.OK {
		inCluster.Outcome = adapters.Failed
		inCluster.Error = "its Pod ended well, but left no record here: this workspace is not the one on the claim " + w.volume
	}
	return inCluster, err
}

// Runs implements adapters.Executor. Most Jobs are mere wake-ups, so it looks at them only for a failure that tick
// could not record.
func (w waker) Runs(ctx context.Context, job adapters.Installed, want adapters.Want) (adapters.State, []adapters.Run, error) {
	state, runs, err := w.local.Runs(ctx, job, want)
	if err != nil {
		return state, runs, err
	}
	failure, err := w.unrecordedFailure(ctx, job, state.Last)
	if failure != nil {
		state.Last = failure
		state.Failures++
		runs = slices.Insert(runs, 0, *failure)
	}
	return state, runs[:min(want.Runs, len(runs))], err
}

// unrecordedFailure returns the newest Job if it failed and began after the last recorded run, as it does when the
// image has no reconcile.
func (w waker) unrecordedFailure(ctx context.Context, job adapters.Installed, last *adapters.Run) (*adapters.Run, error) {
	all, err := w.executions(ctx, job)
	if len(all) == 0 {
		return nil, err
	}
	run := all[0].run(time.Now())
	if !run.Outcome.Bad() || last != nil && !run.Started.After(last.Started) {
		return nil, nil
	}
	return &run, nil
}
