package reconcile

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/alert"
	"keeptime/internal/health"
	"keeptime/internal/reconcile/single"
	"keeptime/internal/schedule"
	"keeptime/internal/state"
	"keeptime/internal/tick"
)

// Between a retirement and the next apply, no host serves the jobs. To them, that is a time in which the machine was
// off. A host that only wakes us needs no help with it: recordStarts dates each job from its handover, and tick does the
// rest. A full scheduler knows of no slot before it got the job, so this file catches up or reports in its place.

// withHandovers returns the changes, each with the time up to which the last host served its job.
func (p *Plan) withHandovers() []adapters.Change {
	changes := slices.Clone(p.Changes)
	for i := range changes {
		changes[i].Served = p.facts.LastApply.Handovers[changes[i].Key].Until
	}
	return changes
}

// finishHandovers deals with the slots that no host has served since a retirement, and returns warnings.
func (r *Reconciler) finishHandovers(ctx context.Context, done *Plan) (warnings []string, err error) {
	if len(done.facts.LastApply.Handovers) == 0 {
		return nil, nil
	}
	// The record is changed first, so that a crash cannot make a slot run twice.
	pending := map[string]time.Time{}
	err = state.InstalledFile(r.Config.Dir).Update(ctx, func(record *state.Installed) error {
		for key, handover := range record.Handovers {
			switch {
			case record.Since[key].IsZero():
				delete(record.Handovers, key)
			case handover.Pending && done.touches(key):
				pending[key], record.Handovers[key] = handover.Until, state.Handover{Until: handover.Until}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, job := range done.Desired {
		until, isPending := pending[job.Key]
		isLeftToTick := done.holds(job.Key) && !r.Target().DisablesToPause()
		if isPending && !isLeftToTick && !job.Disabled && job.Name() != DeliverJobName {
			warning, catchUpErr := r.catchUp(ctx, done, job, until)
			if warning != "" {
				warnings = append(warnings, job.Name()+" "+warning)
			}
			err = errors.Join(err, catchUpErr)
		}
	}
	return warnings, err
}

// catchUp runs a job once if its latest slot since a time is within its catch_up, and alerts about slots that are
// lost. The warning follows the job's name.
func (r *Reconciler) catchUp(ctx context.Context, done *Plan, job adapters.Job, since time.Time) (warning string, err error) {
	now, pause := r.Clock.Now(), r.PauseOf(job.Key)
	slots, err := schedule.Parse(job.Cron, job.Zone)
	if err != nil || pause.Holds(now) {
		return "", err
	}
	if pause.End().After(since) {
		since = pause.End()
	}
	declared, _ := r.Config.Job(job.Key)
	if job.Key == r.ReminderKey() {
		declared.CatchUp = reminderCatchUp
	}
	tooOld := now.Add(-tick.LateLimit(declared.CatchUp))
	installed, isInstalled := adapters.Find(done.Installed, job.Key)
	switch latest := slots.Latest(since, now); {
	case latest.IsZero():
		return "", nil
	case isInstalled && latest.After(tooOld):
		return r.runLate(ctx, installed, latest)
	case !isInstalled:
		tooOld = now
	}
	if !health.MissMatters(slots, since, tooOld) {
		return "", nil
	}
	const mostCounted = 1000
	lost := adapters.State{Lost: adapters.LostSlots{Count: slots.Count(since, tooOld, mostCounted), First: slots.Next(since)}}
	_, err = alert.Update(ctx, r.Queue, job, lost)
	return health.FailureOf(job, lost, now).Describe(job, lost, slots.Zone), err
}

// runLate runs a job for a slot, unless its host has started that slot or is about to.
func (r *Reconciler) runLate(ctx context.Context, job adapters.Installed, slot time.Time) (warning string, err error) {
	current, _, err := r.Target().Runs(ctx, job, adapters.Want{})
	if err != nil || single.RanSince(current.Last, slot) || !current.Due.IsZero() && !current.Due.After(slot.Add(job.Jitter)) {
		return "", err
	}
	if r.Hosts.Progress != nil {
		r.Hosts.Progress("Running " + job.Name() + ", which was due during the move.")
	}
	run, err := r.Target().Run(ctx, job)
	if err != nil {
		return "", fmt.Errorf("%s was due during the move, and could not be run; see `reconcile run %[1]s`: %w", job.Name(), err)
	}
	if run.Outcome.Bad() {
		return "was due during the move, and " + run.String(), nil
	}
	return "", nil
}

// owesPastRun reports whether a single run fell into a move, and may still start.
func (p *Plan) owesPastRun(job adapters.Job, at time.Time) bool {
	handover := p.facts.LastApply.Handovers[job.Key]
	return handover.Pending && at.After(handover.Until) && p.facts.Now.Sub(at) < job.CatchUp
}
