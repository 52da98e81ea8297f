package reconcile

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/state"
)

// PauseRequest says which jobs to pause or resume.
type PauseRequest struct {
	Names  []string // with none, every job, and any that is added meanwhile
	Resume bool
	Until  time.Time // zero for a pause with no end
	DryRun bool
}

// PauseResult names the jobs that were paused or resumed, and those that needed no change.
type PauseResult struct {
	Changed, Unchanged []string
	// AllChanged is true if the pause of all jobs began, ended or got another end.
	AllChanged bool
	// All is that pause, if it holds afterwards.
	All *state.Pause
}

// SetPaused pauses or resumes installed jobs. Beside an error, the result says what was done.
func (r *Reconciler) SetPaused(ctx context.Context, request PauseRequest) (PauseResult, error) {
	var result PauseResult
	if target := r.Target(); !request.Until.IsZero() && target.Kind.Containers && target.DisablesToPause() {
		return result, fmt.Errorf("nothing of Keeptime runs in %s to end a pause; pause with no end and `reconcile resume` later, "+
			"or give the host a `volume`", r.Place.Host)
	}
	if !request.DryRun {
		unlock, err := safefile.Lock(ctx, r.Config.Dir.State("apply.lock"), applyLockWait)
		if err != nil {
			return result, err
		}
		defer unlock()
	}
	jobs, err := r.jobsToPause(ctx, request.Names)
	if err != nil {
		return result, err
	}
	if !request.DryRun {
		r.settle(ctx, jobs...)
	}
	now := r.Clock.Now().UTC().Truncate(time.Second)
	allBefore, all, err := r.changePauseOfAll(request, now)
	if err != nil {
		return result, err
	}
	result.AllChanged = !endsAlike(allBefore.Pause, all.Pause, now)
	if all.Holds(now) {
		result.All = &all.Pause
	}
	var problems []error
	for _, job := range jobs {
		before, after := r.pausesOf(job.Key, allBefore, now), request.change(r.pausesOf(job.Key, all, now), now)
		if !request.DryRun {
			if err := r.storePauses(ctx, job, after, request.Resume); err != nil {
				problems = append(problems, fmt.Errorf("%s: %w", job.Name(), err))
				continue
			}
		}
		if endsAlike(before.Own, after.Own, now) && endsAlike(before.Effective(), after.Effective(), now) {
			result.Unchanged = append(result.Unchanged, job.Name())
		} else {
			result.Changed = append(result.Changed, job.Name())
		}
	}
	if !request.DryRun && len(request.Names) == 0 && errors.Join(problems...) == nil {
		problems = append(problems, r.releasePauseOfAll())
	}
	if !request.DryRun && !request.Resume {
		problems = append(problems, r.installCourier(ctx))
	}
	result.Changed, result.Unchanged = slices.Compact(result.Changed), slices.Compact(result.Unchanged)
	return result, errors.Join(problems...)
}

// endsAlike reports whether two pauses mean the same from now on.
func endsAlike(a, b state.Pause, now time.Time) bool {
	return a.Holds(now) == b.Holds(now) && (!a.Holds(now) || a.Until.Equal(b.Until))
}

// changePauseOfAll stores what the request makes of the pause of all jobs. Only --all replaces a damaged one.
func (r *Reconciler) changePauseOfAll(request PauseRequest, now time.Time) (before, after state.PauseOfAll, err error) {
	before, err = state.LoadPauseOfAll(r.Config.Dir)
	if len(request.Names) > 0 {
		return before, before, err
	}
	if err != nil {
		before = state.PauseOfAll{ID: rand.Text(), Pause: state.Pause{Since: now}}
	}
	if request.Resume {
		after = state.PauseOfAll{ID: before.ID, Pause: resumed(before.Pause, now)}
	} else {
		after = state.PauseOfAll{ID: rand.Text(), Pause: paused(before.Pause, request.Until, now)}
	}
	if request.DryRun || after == before {
		return before, after, nil
	}
	return before, after, state.SetPauseOfAll(r.Config.Dir, after)
}

// pausesOf takes a damaged file for a pause with no end, because someone once wanted the job stopped.
func (r *Reconciler) pausesOf(key string, all state.PauseOfAll, now time.Time) state.Pauses {
	pauses, err := state.LoadPauses(r.Config.Dir, key, all)
	if err != nil {
		pauses.Own = state.Pause{Since: now}
	}
	return pauses
}

// change returns what the request makes of a job's pauses. A new pause takes the place of any that is over.
func (request PauseRequest) change(pauses state.Pauses, now time.Time) state.Pauses {
	switch {
	case request.Resume:
		pauses.Own, pauses.Shared = resumed(pauses.Own, now), resumed(pauses.Shared, now)
	case len(request.Names) > 0:
		pauses.Own, pauses.Shared = paused(pauses.Own, request.Until, now), unlessOver(pauses.Shared, now)
	default:
		pauses.Own = unlessOver(pauses.Own, now)
	}
	return pauses
}

func paused(pause state.Pause, until, now time.Time) state.Pause {
	if !pause.Holds(now) {
		pause.Since = now
	}
	return state.Pause{Since: pause.Since, Until: until.UTC()}
}

func resumed(pause state.Pause, now time.Time) state.Pause {
	if pause.Holds(now) {
		pause.Resumed = now
	}
	return pause
}

func unlessOver(pause state.Pause, now time.Time) state.Pause {
	if pause.Holds(now) {
		return pause
	}
	return state.Pause{}
}

// storePauses writes the record before it changes the host, so that an apply can finish what a crash left.
func (r *Reconciler) storePauses(ctx context.Context, job adapters.Installed, pauses state.Pauses, resume bool) error {
	if err := state.SetPauses(r.Config.Dir, job.Key, pauses); err != nil || !pauses.Effective().NeedsRelease() {
		return err
	}
	var err error
	if resume {
		err = r.release(ctx, job)
	} else {
		err = r.setDisabled(ctx, job, true)
	}
	if err != nil {
		return fmt.Errorf("it is on record, but not finished until `reconcile apply` succeeds: %w", err)
	}
	return nil
}

// jobsToPause returns the installed jobs with these names, or all but the courier, in the order of their names.
func (r *Reconciler) jobsToPause(ctx context.Context, names []string) ([]adapters.Installed, error) {
	scope := Scope{Names: names}
	plan, err := r.planHere(ctx, r.Declare(), scope)
	if err != nil {
		return nil, err
	}
	if plan.OtherWorkspace != "" {
		return nil, plan.Err()
	}
	if err := r.checkNames(names, plan.Installed); err != nil {
		return nil, err
	}
	for _, name := range names {
		if name == CourierName {
			return nil, fmt.Errorf("%s sends waiting messages and ends pauses, so it is never paused", name)
		}
		if _, found := findInstalled(plan.Installed, r.Place.Prefix+name); !found {
			return nil, fmt.Errorf("%s is not installed in %s; run `reconcile apply` first", name, plan.Host)
		}
	}
	jobs := slices.DeleteFunc(plan.Installed, func(job adapters.Installed) bool { return job.Name() == CourierName || !scope.covers(job.Name()) })
	slices.SortStableFunc(jobs, func(a, b adapters.Installed) int { return strings.Compare(a.Key, b.Key) })
	return jobs, nil
}

// installCourier applies the courier alone, if a pause needs it. The caller holds the lock.
func (r *Reconciler) installCourier(ctx context.Context) error {
	if !r.Target().DisablesToPause() || !r.pausesNeedCourier(state.LastApply(r.Config.Dir), false) {
		return nil
	}
	declared, scope := r.Declare(), Scope{Names: []string{CourierName}}
	plan, err := r.planHere(ctx, declared, scope)
	if err == nil && len(plan.Changes) > 0 {
		_, err = r.applyAndVerify(ctx, plan, declared, scope)
	}
	if err == nil {
		err = joinBlockers(plan.Blockers)
	}
	if err != nil {
		return fmt.Errorf("cannot install %s, which ends pauses and sends waiting messages: %w", CourierName, err)
	}
	return nil
}
