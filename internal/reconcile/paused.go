package reconcile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/alert"
	"keeptime/internal/base/safefile"
	"keeptime/internal/config"
	"keeptime/internal/schedule"
	"keeptime/internal/state"
)

// A host that only wakes us knows nothing of a pause: `reconcile tick` honours it. A full scheduler has the job disabled
// until it is released, by `resume`, an apply or the courier.

// releaseLead is how long before its end a pause may be released. It spans two runs of the courier.
const releaseLead = 10 * time.Minute

// IsPausedAt reports whether a pause keeps a job from running at a time, which is now or later.
func (r *Reconciler) IsPausedAt(key string, at time.Time) bool { return r.pauseOf(key).Holds(at) }

func (r *Reconciler) pauseOf(key string) state.Pause {
	pause, _ := state.PauseOf(r.Config.Dir, key) // one that cannot be read is a blocker
	return pause
}

// applyPauses disables the paused jobs on a full scheduler, and blocks any job whose pause cannot be read. Between the
// end of a pause and its release, the job is in sync whether it is enabled or not.
func (r *Reconciler) applyPauses(d *Declaration, installed []adapters.Installed, renames []Rename) {
	if !state.HasPauses(r.Config.Dir) {
		return
	}
	renamed := Plan{Renames: renames}
	all, allErr := state.LoadPauseOfAll(r.Config.Dir)
	for i, job := range d.Jobs {
		key := job.Key
		if from := renamed.RenamedFrom(key); from != "" {
			if _, found := findInstalled(installed, from); found || !state.SharesJobFiles(r.Config.Dir, from, key) {
				key = from
			}
		}
		pause, err := state.PauseOf(r.Config.Dir, key)
		if r.isLeftOver(key, installed) && job.Name() != CourierName {
			pause, err = all.Pause, allErr
		}
		switch {
		case err == nil && !pause.NeedsRelease():
		case err != nil:
			d.Blockers = append(d.Blockers, Blocker{Key: job.Key, Reason: err.Error()})
		case r.Target().DisablesToPause():
			old, _ := findInstalled(installed, job.Key)
			d.Jobs[i].Disabled = job.Disabled || old.Disabled || pause.Holds(r.Clock.Now())
		}
	}
}

// isLeftOver reports whether what is kept under a key belongs to a job that has been removed.
func (r *Reconciler) isLeftOver(key string, installed []adapters.Installed) bool {
	if _, found := findInstalled(installed, key); found || r.successors(Scope{})[key] != "" {
		return false
	}
	return state.LastApply(r.Config.Dir).WasRemoved(key)
}

// pausesNeedCourier reports whether a pause has to end by itself, or stops a job that would send waiting messages.
// Once the courier is installed, the record of any pause keeps it.
func (r *Reconciler) pausesNeedCourier(record state.Installed, installed bool) bool {
	needsCourier := func(pause state.Pause, sends bool) bool {
		return pause.NeedsRelease() && (sends || !pause.Until.IsZero())
	}
	sends := func(job config.Job) bool { return job.Run != "" || job.Deliver != adapters.Delivery{} }
	// The pause of all jobs also covers those that are about to be installed.
	if all, _ := state.LoadPauseOfAll(r.Config.Dir); len(r.Config.Jobs) > 0 && needsCourier(all.Pause, slices.ContainsFunc(r.Config.Jobs, sends)) {
		return true
	}
	for key := range record.Since {
		pause := r.pauseOf(key)
		if pause.Since.IsZero() {
			continue
		}
		declared, isDeclared := r.Config.Job(key)
		isWanted := isDeclared || key == r.ReminderKey() || r.successors(Scope{})[key] != ""
		if isWanted && (installed || needsCourier(pause, key == r.ReminderKey() || sends(declared))) {
			return true
		}
	}
	return false
}

// pauseProblems reports a pause that seems forgotten, and one whose end the host has not followed.
func (r *Reconciler) pauseProblems(job adapters.Installed) []string {
	pause, now := r.pauseOf(job.Key), r.Clock.Now()
	if warning := pause.Forgotten(job.Name(), now); warning != "" {
		return []string{warning}
	}
	if job.Disabled && pause.NeedsRelease() && !pause.Holds(now) && now.Sub(pause.End()) > overdueAfter && r.Target().DisablesToPause() {
		return []string{fmt.Sprintf("%s is still disabled, though its pause ended at %s; run `reconcile apply`", job.Name(), LocalTime(pause.End(), job.Zone))}
	}
	return nil
}

// nextAfterPause is the first slot that a pause leaves, or the zero time.
func (r *Reconciler) nextAfterPause(job adapters.Job, pause state.Pause) time.Time {
	slots, err := schedule.Parse(job.Cron, job.Zone)
	if declared, _ := r.Config.Job(job.Key); err != nil || pause.Until.IsZero() || declared.Disabled {
		return time.Time{}
	}
	return slots.Delayed(job.Offset).Next(pause.Until.Add(-time.Second))
}

// tendPauses is the courier's part: it ends pauses, and alerts about a paused heartbeat.
func (r *Reconciler) tendPauses(ctx context.Context) error {
	var problems []error
	for _, job := range r.Config.Jobs {
		key := r.Place.Prefix + job.Name
		problems = append(problems, alert.PausedHeartbeat(ctx, r.Courier,
			adapters.Job{Key: key, Workspace: string(r.Config.Dir), Supervision: job.Supervision}, r.pauseOf(key)))
	}
	if len(r.endingPauses(Scope{})) == 0 {
		return errors.Join(problems...)
	}
	unlock, err := safefile.Lock(ctx, r.Config.Dir.State("apply.lock"), safefile.LockWait)
	if err == nil {
		defer unlock()
		err = r.releaseEnded(ctx, Scope{})
	}
	if !errors.Is(err, safefile.ErrLocked) { // or else the next run does it
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}

// endingPauses has the pauses, by key, that are over or nearly so and have not been released.
func (r *Reconciler) endingPauses(scope Scope) map[string]state.Pause {
	ending := map[string]state.Pause{}
	if !r.Target().DisablesToPause() || scope.RemoveAll {
		return ending
	}
	for key := range state.LastApply(r.Config.Dir).Since {
		if pause := r.pauseOf(key); pause.NeedsRelease() && !pause.Holds(r.Clock.Now().Add(releaseLead)) && scope.covers(r.Name(key)) {
			ending[key] = pause
		}
	}
	return ending
}

// releaseEnded has the host follow the pauses that are over. The caller holds the lock.
func (r *Reconciler) releaseEnded(ctx context.Context, scope Scope) error {
	if err := r.releaseJobs(ctx, scope); err != nil || len(scope.Names) > 0 {
		return err
	}
	return r.releasePauseOfAll()
}

// releasePauseOfAll is called once every job has been released that could be. If the pause of all jobs is over, it
// records that no job is disabled for it, and so none that is added later needs a release.
func (r *Reconciler) releasePauseOfAll() error {
	all, _ := state.LoadPauseOfAll(r.Config.Dir) // one that cannot be read blocks the jobs
	if !all.NeedsRelease() || all.Holds(r.Clock.Now()) {
		return nil
	}
	all.Released = true
	return state.SetPauseOfAll(r.Config.Dir, all)
}

// releaseJobs enables each job whose pause is over, or has no slot left in it. Enabling a job early saves a slot that
// falls between the end and the courier's next run.
func (r *Reconciler) releaseJobs(ctx context.Context, scope Scope) error {
	ending, now := r.endingPauses(scope), r.Clock.Now()
	if len(ending) == 0 {
		return nil
	}
	listing, err := r.Target().List(ctx, r.Place.Prefix)
	if err != nil || r.otherWorkspace(listing.Jobs) != "" {
		return err
	}
	var problems []error
	for _, job := range listing.Jobs {
		pause, isEnding := ending[job.Key]
		slots, err := schedule.Parse(job.Cron, job.Zone)
		if isEnding && (!pause.Holds(now) || err == nil && !pause.Holds(slots.Delayed(job.Offset).Next(now.Add(-job.Jitter)))) {
			problems = append(problems, r.release(ctx, job))
		}
	}
	return errors.Join(problems...)
}

// release enables a job, unless it is declared as disabled, and then records that.
func (r *Reconciler) release(ctx context.Context, job adapters.Installed) error {
	declared, _ := r.Config.Job(cmp.Or(r.successors(Scope{})[job.Key], job.Key))
	// A host would start a single run at once if its time fell into the pause.
	if _, isPast := pastRun(job.Job, r.Clock.Now()); !declared.Disabled && !isPast {
		if err := r.setDisabled(ctx, job, false); err != nil {
			return err
		}
	}
	all, allErr := state.LoadPauseOfAll(r.Config.Dir)
	pauses, err := state.LoadPauses(r.Config.Dir, job.Key, all)
	if err := cmp.Or(allErr, err); err != nil {
		return err
	}
	pauses.Own.Released, pauses.Shared.Released = !pauses.Own.Since.IsZero(), !pauses.Shared.Since.IsZero()
	return state.SetPauses(r.Config.Dir, job.Key, pauses)
}

// setDisabled switches an installed job on a full scheduler, and applies nothing else of keeptime.yaml.
func (r *Reconciler) setDisabled(ctx context.Context, job adapters.Installed, disabled bool) error {
	if !r.Target().DisablesToPause() || job.Disabled == disabled {
		return nil
	}
	return r.Target().SetDisabled(ctx, job, disabled)
}
