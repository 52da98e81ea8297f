package reconcile

import (
	"context"
	"fmt"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/schedule"
	"keeptime/internal/state"
	"keeptime/internal/tick"
)

// SingleRun is what became of a job with `at`, once that time is past.
type SingleRun string

// A single run is due while its host may still start it late. It is done once it has started, however that went.
// It is unknown if its host has forgotten the job and its runs before Keeptime looked.
const (
	SingleDue     SingleRun = "due"
	SingleDone    SingleRun = "done"
	SingleMissed  SingleRun = "missed"
	SingleUnknown SingleRun = "unknown"
)

func isSingleRun(job adapters.Job) bool {
	cron, err := schedule.ParseCron(job.Cron)
	_, once := cron.Once()
	return err == nil && once
}

// pastRun returns the time of a single run, and whether the job is one and that time has come.
func pastRun(job adapters.Job, now time.Time) (time.Time, bool) {
	cron, err := schedule.ParseCron(job.Cron)
	at, once := cron.Once()
	at = at.Add(job.Offset)
	return at, err == nil && once && !at.After(now)
}

func ranSince(last *adapters.Run, at time.Time) bool {
	return last != nil && !last.Started.Before(at.Truncate(time.Minute))
}

// wantsPastRun reports whether the job that is declared under key is a single run that is past.
func (p *Plan) wantsPastRun(key string, now time.Time) bool {
	i := slices.IndexFunc(p.Desired, func(job adapters.Job) bool { return job.Key == key })
	if i < 0 {
		return false
	}
	_, isPast := pastRun(p.Desired[i], now)
	return isPast
}

// leavePastRuns takes out of a plan the changes that would bring back a single run that is past. A host may have
// removed or disabled it after it ran, and would run it again.
func (r *Reconciler) leavePastRuns(plan *Plan) {
	now := r.Clock.Now()
	kept := plan.Changes[:0]
	for _, c := range plan.Changes {
		at, isPast := pastRun(c.New, now)
		switch {
		case !isPast:
			kept = append(kept, c)
		case c.Action == adapters.Create:
			if !c.New.Disabled && !r.wasInstalledBy(c.Key, at) {
				plan.Advice = append(plan.Advice, fmt.Sprintf("%s is not installed, because its time, %s, is past", r.Name(c.Key), LocalTime(at, c.New.Zone)))
			}
		case c.Old.Cron != c.New.Cron || c.Old.Workspace != c.New.Workspace: // what the host holds is no longer wanted
			kept = append(kept, adapters.Change{Action: adapters.Remove, Key: c.Key, Old: c.Old})
		case c.New.Disabled && !c.Old.Disabled, !r.Target().DisablesToPause() && mayStillStart(c.New, at, now):
			kept = append(kept, c)
		}
	}
	plan.Changes = kept
}

func mayStillStart(job adapters.Job, at, now time.Time) bool {
	return now.Sub(at) < tick.LateLimit(job.CatchUp)
}

func (r *Reconciler) wasInstalledBy(key string, at time.Time) bool {
	since, ok := state.LastApply(r.Config.Dir).Since[key]
	return ok && !since.After(at)
}

// holds returns the job that the host holds under a key.
func (p *Plan) holds(key string) (job adapters.Installed, held bool) {
	if i := slices.IndexFunc(p.Installed, func(job adapters.Installed) bool { return job.Key == key }); i >= 0 {
		return p.Installed[i], true
	}
	return job, false
}

// readSingleRun says what became of a declared job, if it is a single run that is past.
func (r *Reconciler) readSingleRun(ctx context.Context, plan *Plan, job adapters.Job, s *JobStatus) error {
	now := r.Clock.Now()
	at, isPast := pastRun(job, now)
	if !isPast || s.Cron != job.Cron {
		return nil
	}
	if _, held := plan.holds(job.Key); !held {
		return r.readGoneRun(ctx, job, at, s)
	}
	switch {
	case ranSince(s.LastRun, at):
		s.Single = SingleDone
	case job.Disabled, s.RunsUnknown:
	case !s.Disabled && mayStillStart(job, at.Add(job.Jitter), now):
		s.Single = SingleDue
	default:
		s.Single = SingleMissed
	}
	return nil
}

// readGoneRun is readSingleRun for a job that its host does not hold. Only a record of its run makes it done.
func (r *Reconciler) readGoneRun(ctx context.Context, job adapters.Job, at time.Time, s *JobStatus) (err error) {
	wasInstalled, fate := r.wasInstalledBy(job.Key, at), SingleMissed
	if !r.Target().DisablesToPause() { // the history is Keeptime's own, and outlasts the line
		installed := adapters.Installed{Job: job}
		runs := readRuns(ctx, r.Target(), []adapters.Installed{installed}, true)[0]
		r.setInstalled(installed, runs, s)
		err = runs.err
	} else if wasInstalled {
		fate, err = r.fateOnScheduler(ctx, job, at)
	}
	if ranSince(s.LastRun, at) {
		fate = SingleDone
	}
	if err != nil || job.Disabled && fate != SingleDone {
		return err
	}
	s.Single = fate
	if fate == SingleMissed && wasInstalled && !r.IsPausedAt(job.Key, at) {
		s.Problems = []string{fmt.Sprintf("%s missed its single run at %s, and its host no longer holds it; give it a new `at`, or delete it",
			r.Name(job.Key), LocalTime(at, job.Zone))}
	}
	return nil
}

// LostSingleRuns has a problem for each single run that was missed and is gone from its host. No apply brings such a job
// back, so it does not show as drift.
func (r *Reconciler) LostSingleRuns(ctx context.Context, plan *Plan) (problems []string) {
	for _, job := range plan.Desired {
		at, isPast := pastRun(job, r.Clock.Now())
		if _, held := plan.holds(job.Key); held || !isPast {
			continue
		}
		var s JobStatus
		if err := r.readGoneRun(ctx, job, at, &s); err != nil {
			problems = append(problems, err.Error())
		} else if s.Single == SingleMissed {
			problems = append(problems, s.Problems...)
		}
	}
	return problems
}
