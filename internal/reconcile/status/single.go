package status

import (
	"context"
	"fmt"
	"time"

	"keeptime/adapters"
	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/single"
	"keeptime/internal/schedule"
	"keeptime/internal/state"
	"keeptime/internal/tick"
)

// readSingleRun says what became of a declared job, if it is a single run that is past.
func readSingleRun(ctx context.Context, r *reconcile.Reconciler, plan *reconcile.Plan, job adapters.Job, s *Job) error {
	now := r.Clock.Now()
	at, isPast := single.Past(job, now)
	if !isPast || s.Cron != job.Cron {
		return nil
	}
	switch _, isHeld := adapters.Find(plan.Installed, job.Key); {
	case !isHeld:
		return readGoneRun(ctx, r, job, at, s)
	case single.RanSince(s.LastRun, at):
		s.Single = single.Done
	case job.Disabled, s.RunsUnknown:
	case !s.Disabled && mayStillStart(job, at.Add(job.Jitter), now):
		s.Single = single.Due
	default:
		s.Single = single.Missed
	}
	return nil
}

func mayStillStart(job adapters.Job, at, now time.Time) bool {
	return now.Sub(at) < tick.LateLimit(job.CatchUp)
}

// readGoneRun is readSingleRun for a job that its host does not hold. Only a record of its run makes it done.
func readGoneRun(ctx context.Context, r *reconcile.Reconciler, job adapters.Job, at time.Time, s *Job) error {
	gone := adapters.Installed{Job: job}
	own := readRuns(ctx, r.Hosts.Ticker, []adapters.Installed{gone}, true)[0]
	if single.RanSince(own.state.Last, at) {
		newJudge(r).setInstalled(s, gone, own)
		s.Single = single.Done
		return own.err
	}
	s.setRuns(own.state, own.history)
	fate, wasInstalled := single.Missed, state.LastApply(r.Config.Dir).WasInstalledBy(job.Key, at)
	if wasInstalled {
		var err error
		if fate, err = r.SingleRuns().OfGone(ctx, job); err != nil {
			return err
		}
	}
	if job.Disabled && fate != single.Done {
		return nil
	}
	s.Single = fate
	if fate == single.Missed && wasInstalled && !r.IsPausedAt(job.Key, at) {
		s.Problems = []string{fmt.Sprintf("%s missed its single run at %s, and its host no longer holds it; give it a new `at`, or delete it",
			s.Name, schedule.ShowIn(at, job.Zone))}
	}
	return nil
}

// LostSingleRuns has a problem for each single run that was missed and is gone from its host. No apply brings such a job
// back, so it does not show as drift.
func LostSingleRuns(ctx context.Context, r *reconcile.Reconciler, plan *reconcile.Plan) (problems []string) {
	for _, job := range plan.Desired {
		if _, isHeld := adapters.Find(plan.Installed, job.Key); isHeld {
			continue
		}
		s := Job{Job: job, Name: job.Name()}
		if err := readSingleRun(ctx, r, plan, job, &s); err != nil {
			problems = append(problems, err.Error())
		} else if s.Single == single.Missed {
			problems = append(problems, s.Problems...)
		}
	}
	return problems
}
