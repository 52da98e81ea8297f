package reconcile

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/workspace"
)

// PauseRequest says which jobs to pause or resume.
type PauseRequest struct {
	Names  []string // with none, every installed job
	Resume bool
	Until  time.Time // zero for a pause with no end
	DryRun bool
}

// PauseResult names the jobs that were paused or resumed, and those that needed no change.
type PauseResult struct {
	Changed, Unchanged []string
}

// SetPaused pauses or resumes installed jobs. Beside an error, the result says what was done.
func (r *Reconciler) SetPaused(ctx context.Context, request PauseRequest) (PauseResult, error) {
	var result PauseResult
	if target := r.Target(); !request.Until.IsZero() && target.Containers && !target.OnlyWakes {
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
	var problems []error
	for _, job := range jobs {
		before, damage := r.Config.Dir.Pause(job.Key)
		after := request.change(before, damage != nil, r.Clock.Now().UTC().Truncate(time.Second))
		if !request.DryRun {
			if err := r.storePause(ctx, job, after, request.Resume); err != nil {
				problems = append(problems, fmt.Errorf("%s: %w", job.Name(), err))
				continue
			}
		}
		if after == before {
			result.Unchanged = append(result.Unchanged, job.Name())
		} else {
			result.Changed = append(result.Changed, job.Name())
		}
	}
	if !request.DryRun && !request.Resume {
		problems = append(problems, r.installCourier(ctx))
	}
	result.Changed, result.Unchanged = slices.Compact(result.Changed), slices.Compact(result.Unchanged)
	return result, errors.Join(problems...)
}

// change returns what the request makes of a job's pause.
func (request PauseRequest) change(pause workspace.Pause, damaged bool, now time.Time) workspace.Pause {
	switch until := request.Until.UTC(); {
	case request.Resume && damaged:
		return workspace.Pause{Since: now, Resumed: now}
	case request.Resume && pause.Holds(now):
		pause.Resumed = now
	case request.Resume:
	case !pause.Holds(now):
		return workspace.Pause{Since: now, Until: until}
	case !pause.Until.Equal(until):
		return workspace.Pause{Since: pause.Since, Until: until}
	}
	return pause
}

// storePause writes the record before it changes the host, so that an apply can finish what a crash left.
func (r *Reconciler) storePause(ctx context.Context, job adapters.Installed, pause workspace.Pause, resume bool) error {
	if err := r.Config.Dir.SetPause(job.Key, pause); err != nil || !pause.NeedsRelease() {
		return err
	}
	var err error
	if resume {
		err = r.release(ctx, job, pause)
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
	if r.Target().OnlyWakes || !r.pausesNeedCourier(r.Config.Dir.LastApply(), false) {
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
