package control

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/english"
	"keeptime/internal/reconcile"
	"keeptime/internal/schedule"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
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

// ParseUntil reads the end of a pause, as it is typed.
func ParseUntil(r *reconcile.Reconciler, typed string) (time.Time, error) {
	now := r.Clock.Now().In(r.Config.Local())
	until, err := english.ParseWhen(typed, now)
	if err != nil {
		return time.Time{}, fmt.Errorf("--until: %w", err)
	}
	if !until.After(now) {
		return time.Time{}, fmt.Errorf("--until: %s is not in the future", schedule.Show(until, now.Location()))
	}
	return until.Truncate(time.Second), nil
}

// SetPaused pauses or resumes installed jobs. Beside an error, the result says what was done.
func SetPaused(ctx context.Context, r *reconcile.Reconciler, request PauseRequest) (PauseResult, error) {
	var result PauseResult
	if target := r.Target(); !request.Until.IsZero() && target.Err == nil && target.DisablesToPause() && target.Gateway == nil {
		return result, fmt.Errorf("nothing of Keeptime runs in %s to end a pause; pause with no end and `reconcile resume` later, "+
			"or give the host a `volume`", r.Place.Host)
	}
	if !request.DryRun {
		unlock, err := r.Lock(ctx)
		if err != nil {
			return result, err
		}
		defer unlock()
	}
	jobs, err := jobsToPause(ctx, r, request.Names)
	if err != nil {
		return result, err
	}
	if !request.DryRun {
		settle(ctx, r, jobs)
	}
	now := r.Clock.Now().UTC().Truncate(time.Second)
	allBefore, all, err := changePauseOfAll(r.Config.Dir, request, now)
	if err != nil {
		return result, err
	}
	result.AllChanged = !endsAlike(allBefore.Pause, all.Pause, now)
	if all.Holds(now) {
		result.All = &all.Pause
	}
	var problems []error
	for _, job := range jobs {
		before, after := pausesOf(r.Config.Dir, job.Key, allBefore, now), request.change(pausesOf(r.Config.Dir, job.Key, all, now), now)
		if !request.DryRun {
			if err := storePauses(ctx, r, job, after, request.Resume); err != nil {
				problems = append(problems, fmt.Errorf("%s: %w", job.Name(), err))
				continue
			}
		}
		finishesResume := request.Resume && job.Disabled && before.Effective().NeedsRelease()
		if !finishesResume && endsAlike(before.Own, after.Own, now) && endsAlike(before.Effective(), after.Effective(), now) {
			result.Unchanged = append(result.Unchanged, job.Name())
		} else {
			result.Changed = append(result.Changed, job.Name())
		}
	}
	if !request.DryRun && len(request.Names) == 0 && errors.Join(problems...) == nil {
		problems = append(problems, state.ReleasePauseOfAll(r.Config.Dir, now))
	}
	if !request.DryRun && !request.Resume {
		problems = append(problems, r.InstallDeliverJob(ctx))
	}
	result.Changed, result.Unchanged = slices.Compact(result.Changed), slices.Compact(result.Unchanged)
	return result, errors.Join(problems...)
}

// settle puts on record the slots that the jobs have missed so far, which a pause would otherwise hide.
func settle(ctx context.Context, r *reconcile.Reconciler, installed []adapters.Installed) {
	var jobs []adapters.Job
	for _, job := range installed {
		if job.Workspace == string(r.Config.Dir) {
			jobs = append(jobs, job.Job)
		}
	}
	r.Target().Settle(ctx, jobs...)
}

// endsAlike reports whether two pauses mean the same from now on.
func endsAlike(a, b state.Pause, now time.Time) bool {
	return a.Holds(now) == b.Holds(now) && (!a.Holds(now) || a.Until.Equal(b.Until))
}

// changePauseOfAll stores what the request makes of the pause of all jobs. Only --all replaces a damaged one.
func changePauseOfAll(dir workspace.Dir, request PauseRequest, now time.Time) (before, after state.PauseOfAll, err error) {
	before, err = state.LoadPauseOfAll(dir)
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
	return before, after, state.SetPauseOfAll(dir, after)
}

// pausesOf takes a damaged file for a pause with no end, because someone once wanted the job stopped.
func pausesOf(dir workspace.Dir, key string, all state.PauseOfAll, now time.Time) state.Pauses {
	pauses, err := state.LoadPauses(dir, key, all)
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
func storePauses(ctx context.Context, r *reconcile.Reconciler, job adapters.Installed, pauses state.Pauses, resume bool) error {
	if err := state.SetPauses(r.Config.Dir, job.Key, pauses); err != nil || !pauses.Effective().NeedsRelease() {
		return err
	}
	var err error
	if resume {
		err = r.Release(ctx, job)
	} else if !job.Disabled {
		err = r.Target().SetDisabled(ctx, job, true)
	}
	if err != nil {
		return fmt.Errorf("it is on record, but not finished until `reconcile apply` succeeds: %w", err)
	}
	return nil
}

// jobsToPause returns the installed jobs with these names, or all but the deliver job, in the order of their names.
func jobsToPause(ctx context.Context, r *reconcile.Reconciler, names []string) ([]adapters.Installed, error) {
	scope := reconcile.Scope{Names: names}
	plan, err := r.PlanOwn(ctx, scope)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if name == reconcile.DeliverJobName {
			return nil, fmt.Errorf("%s sends waiting messages and ends pauses, so it is never paused", name)
		}
		if _, found := adapters.Find(plan.Installed, r.Config.Prefix()+name); !found {
			return nil, notInstalled(name, plan)
		}
	}
	jobs := slices.DeleteFunc(plan.Installed, func(job adapters.Installed) bool {
		return job.Name() == reconcile.DeliverJobName || !scope.Covers(job.Name())
	})
	slices.SortStableFunc(jobs, func(a, b adapters.Installed) int { return strings.Compare(a.Key, b.Key) })
	return jobs, nil
}
