package reconcile

import (
	"context"
	"fmt"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/schedule"
	"keeptime/internal/tick"
)

// SingleRun is what became of a job with `at`, once that time is past.
type SingleRun string

// A single run is due while its host may still start it late. It is done once it has started, however that went.
const (
	SingleDue    SingleRun = "due"
	SingleDone   SingleRun = "done"
	SingleMissed SingleRun = "missed"
)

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
		case c.New.Disabled && !c.Old.Disabled, r.Target().OnlyWakes && mayStillStart(c.New, at, now):
			kept = append(kept, c)
		}
	}
	plan.Changes = kept
}

func mayStillStart(job adapters.Job, at, now time.Time) bool {
	return now.Sub(at) < tick.LateLimit(job.CatchUp)
}

func (r *Reconciler) wasInstalledBy(key string, at time.Time) bool {
	since, ok := r.Config.Dir.LastApply().Since[key]
	return ok && !since.After(at)
}

// readSingleRun says what became of a declared job, if it is a single run that is past.
func (r *Reconciler) readSingleRun(ctx context.Context, plan *Plan, job adapters.Job, s *JobStatus) error {
	now := r.Clock.Now()
	at, isPast := pastRun(job, now)
	if !isPast || s.Cron != job.Cron {
		return nil
	}
	held := slices.ContainsFunc(plan.Installed, func(other adapters.Installed) bool { return other.Key == job.Key })
	if !held && r.Target().OnlyWakes { // the history is Keeptime's own, and outlasts the line
		installed := adapters.Installed{Job: job}
		runs := readRuns(ctx, r.Target().Executor, []adapters.Installed{installed}, true)[0]
		r.setInstalled(installed, runs, s)
		if runs.err != nil {
			return runs.err
		}
	}
	switch {
	case ranSince(s.LastRun, at):
		s.Single = SingleDone
	case job.Disabled, s.RunsUnknown:
	case !held && !r.Target().OnlyWakes && r.wasInstalledBy(job.Key, at): // a scheduler removes a single run that went well
		s.Single = SingleDone
	case held && !s.Disabled && mayStillStart(job, at.Add(job.Jitter), now):
		s.Single = SingleDue
	default:
		s.Single = SingleMissed
	}
	return nil
}
