package reconcile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/config"
	"keeptime/internal/hosts"
	"keeptime/internal/reconcile/single"
	"keeptime/internal/schedule"
	"keeptime/internal/state"
)

// `reconcile tick` honours a pause by itself. A full scheduler has the job disabled instead, until the pause is
// released: by `resume`, by an apply, or by the job that runs `reconcile deliver`. This file does the releasing.

// releaseLead is how long before its end a pause may be released. It spans two runs of the deliver job.
const releaseLead = 10 * time.Minute

// IsPausedAt reports whether a pause keeps a job from running at a time, which is now or later.
func (r *Reconciler) IsPausedAt(key string, at time.Time) bool { return r.PauseOf(key).Holds(at) }

// PauseOf returns a job's latest pause. One that cannot be read counts as none here, and blocks the job in a plan.
func (r *Reconciler) PauseOf(key string) state.Pause {
	pause, _ := state.PauseOf(r.Config.Dir, key)
	return pause
}

// EndingPauses has the pauses, by key, that are over or nearly so, and for which the host still has the job disabled.
func (r *Reconciler) EndingPauses(scope Scope) map[string]state.Pause {
	if target := r.Target(); target.Scheduler == nil || !target.DisablesToPause() || scope.RemoveAll {
		return nil
	}
	ending := map[string]state.Pause{}
	for key := range state.LastApply(r.Config.Dir).Since {
		if pause := r.PauseOf(key); pause.NeedsRelease() && !pause.Holds(r.Clock.Now().Add(releaseLead)) && scope.Covers(r.Name(key)) {
			ending[key] = pause
		}
	}
	return ending
}

// ReleaseEnded enables each job whose pause is over, or has no slot left in it. Enabling a job early saves a slot that
// falls between the end of the pause and the next call. The caller holds the Lock.
func (r *Reconciler) ReleaseEnded(ctx context.Context, scope Scope) error {
	var problems []error
	if ending := r.EndingPauses(scope); len(ending) > 0 {
		listing, err := r.Target().List(ctx, r.Place.Prefix)
		if err != nil || hosts.OtherWorkspace(r.Config.Dir, listing.Jobs...) != "" {
			return err
		}
		for _, job := range listing.Jobs {
			if pause, isEnding := ending[job.Key]; isEnding && !holdsBackASlot(pause, job.Job, r.Clock.Now()) {
				problems = append(problems, r.Release(ctx, job))
			}
		}
	}
	if err := errors.Join(problems...); err != nil || len(scope.Names) > 0 {
		return err
	}
	return state.ReleasePauseOfAll(r.Config.Dir, r.Clock.Now())
}

func holdsBackASlot(pause state.Pause, job adapters.Job, now time.Time) bool {
	slots, err := schedule.Parse(job.Cron, job.Zone)
	return pause.Holds(now) && (err != nil || pause.Holds(slots.Delayed(job.Offset).Next(now.Add(-job.Jitter))))
}

// Release enables a job, unless it is declared as disabled, and then records that.
func (r *Reconciler) Release(ctx context.Context, job adapters.Installed) error {
	declared, _ := r.Config.Job(cmp.Or(r.Config.Successors()[job.Key], job.Key))
	// A host would start a single run at once if its time fell into the pause.
	if _, isPast := single.Past(job.Job, r.Clock.Now()); job.Disabled && !declared.Disabled && !isPast {
		if err := r.Target().SetDisabled(ctx, job, false); err != nil {
			return err
		}
	}
	return state.ReleasePauses(r.Config.Dir, job.Key)
}

// pausesNeedDeliverJob reports whether a pause has to end by itself, or stops a job that would send waiting messages.
// Once the deliver job is installed, the record of any pause keeps it.
func (r *Reconciler) pausesNeedDeliverJob(isInstalled bool) bool {
	needsIt := func(pause state.Pause, sends bool) bool {
		return pause.NeedsRelease() && (sends || !pause.Until.IsZero())
	}
	sends := func(job config.Job) bool { return job.Run != "" || job.Delivery != adapters.Delivery{} }
	// The pause of all jobs also covers those that are about to be installed.
	if all, _ := state.LoadPauseOfAll(r.Config.Dir); len(r.Config.Jobs) > 0 && needsIt(all.Pause, slices.ContainsFunc(r.Config.Jobs, sends)) {
		return true
	}
	successors := r.Config.Successors()
	for key := range state.LastApply(r.Config.Dir).Since {
		pause, isReminder := r.PauseOf(key), key == r.ReminderKey()
		declared, isDeclared := r.Config.Job(key)
		isWanted := isDeclared || isReminder || successors[key] != ""
		if isWanted && !pause.Since.IsZero() && (isInstalled || needsIt(pause, isReminder || sends(declared))) {
			return true
		}
	}
	return false
}

// InstallDeliverJob applies that job alone, if a pause needs it. The caller holds the Lock.
func (r *Reconciler) InstallDeliverJob(ctx context.Context) error {
	if r.Target().Gateway == nil || !r.pausesNeedDeliverJob(false) {
		return nil
	}
	plan, err := r.PlanHere(ctx, Scope{Names: []string{DeliverJobName}})
	if err == nil && len(plan.Changes) > 0 {
		plan, err = r.converge(ctx, plan)
	}
	if err == nil {
		err = JoinBlockers(plan.Blockers)
	}
	if err != nil {
		return fmt.Errorf("cannot install %s, which ends pauses and sends waiting messages: %w", DeliverJobName, err)
	}
	return nil
}
