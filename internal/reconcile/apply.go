package reconcile

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"keeptime/adapters"
	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/owner"
	"keeptime/internal/reconcile/records"
	"keeptime/internal/state"
)

// mostRaces is how often an apply starts again because someone else changed the host meanwhile.
const mostRaces = 5

// Apply makes the planned changes, lists the host again, and fails unless a new plan is empty. It returns that last
// plan, whose Changes are those that were made. After a failure it does so too, unless no plan could be made.
func (r *Reconciler) Apply(ctx context.Context, scope Scope) (*Plan, error) {
	unlock, err := r.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := state.CheckActive(r.Config.Dir); err != nil && !scope.RemoveAll {
		return nil, err
	}
	if err := r.requireDigest(ctx, scope); err != nil {
		return nil, err
	}
	before, err := state.InstalledFile(r.Config.Dir).Load()
	if err != nil {
		return nil, err
	}
	releaseErr := r.ReleaseEnded(ctx, scope)
	plan, err := r.PlanHere(ctx, scope)
	if err != nil {
		return nil, err
	}
	if plan.OtherWorkspace != "" {
		plan.Changes = nil
		return plan, errors.Join(releaseErr, plan.Err())
	}
	unread := r.Records().SaveBefore(ctx, plan.Changes, len(plan.Renames) > 0)
	done, err := r.converge(ctx, plan)
	done.Warnings = append(done.Warnings, errs.Messages(unread)...)
	if err != nil {
		return done, errors.Join(err, releaseErr, done.Err())
	}
	done.Warnings = append(done.Warnings, r.warnIfNothingResends(done)...)
	// The old hosts are cleared last, so that every job is on some host at every moment.
	err = errors.Join(
		r.clearOldHosts(ctx, before, done), releaseErr, r.forgetRemoved(ctx, done),
		r.NoteSingleRuns(ctx, done), r.recordReminderState(ctx, done),
	)
	missed, handoverErr := r.finishHandovers(ctx, done)
	done.Warnings = append(done.Warnings, missed...)
	return done, errors.Join(err, handoverErr, done.Err())
}

// converge applies a plan, and plans again, until nothing is left. It goes round again only if someone else wrote to the
// host meanwhile, or if the host rejected one job, which then counts as blocked. It returns the last plan, with the
// changes that were made.
func (r *Reconciler) converge(ctx context.Context, plan *Plan) (last *Plan, err error) {
	var made []adapters.Change
	renames, declared, scope := plan.Renames, plan.declared, plan.facts.Scope
	defer func() { last.Changes, last.Renames = made, renames }()
	for races := 0; plan.OtherWorkspace == ""; {
		// Record the place first, so that a crash cannot leave jobs on a host that the workspace knows nothing of.
		if err := r.Record(ctx, plan); err != nil || len(plan.Changes) == 0 {
			return plan, err
		}
		done, applyErr := r.Target().Apply(ctx, plan.withHandovers())
		made = append(made, plan.Changes[:done]...)
		switch {
		case errors.Is(applyErr, adapters.ErrStale) && races < mostRaces:
			races++
		case errors.Is(applyErr, adapters.ErrRejected):
			declared.Blockers = append(declared.Blockers, Blocker{Key: plan.Changes[done].Key, Reason: applyErr.Error()})
		case applyErr != nil:
			return plan, fmt.Errorf("stopped with %s still to make, which the next apply will finish: %w", text.Count(len(plan.Changes)-done, "change"), applyErr)
		}
		next, err := r.planAgain(ctx, declared, scope)
		switch {
		case err != nil:
			return plan, fmt.Errorf("cannot verify the result: %w", err)
		case len(next.Changes) == 0:
			return next, nil
		case applyErr == nil:
			return next, fmt.Errorf("%s does not hold what was written: %s still differs; see `reconcile plan`", next.Host, next.Changes[0].Key)
		}
		plan = next
	}
	return plan, errors.New("another workspace has taken the jobs over meanwhile")
}

func (r *Reconciler) planAgain(ctx context.Context, declared Declaration, scope Scope) (*Plan, error) {
	listing, err := r.Target().List(ctx, r.Place.Prefix)
	if err != nil {
		return nil, err
	}
	return r.planFrom(ctx, declared, listing, scope)
}

// warnIfNothingResends returns a warning if an apply has installed a job that a gateway delivers for, and no job that
// would notice if that failed.
func (r *Reconciler) warnIfNothingResends(done *Plan) []string {
	reader := r.Records()
	readsRecords := func(job adapters.Installed) bool {
		return !job.Disabled && (job.Name() == DeliverJobName || records.IsRunner(job.Job))
	}
	i := slices.IndexFunc(done.Changes, func(c adapters.Change) bool { return c.Action != adapters.Remove && reader.Resends(c.New) })
	if i < 0 || slices.ContainsFunc(done.Installed, readsRecords) {
		return nil
	}
	return []string{fmt.Sprintf("if %s fails to deliver a message of %s, no job will send it again; `reconcile alerts CHANNEL` adds one that does",
		done.Host, r.Name(done.Changes[i].Key))}
}

// NoteSingleRuns records what is known of the jobs that run once, before the host forgets it.
func (r *Reconciler) NoteSingleRuns(ctx context.Context, plan *Plan) error {
	if plan.OtherWorkspace != "" {
		return nil
	}
	return r.SingleRuns().Note(ctx, plan.Desired, plan.Installed, plan.blocked)
}

// recordReminderState notes in the profile and the contract whether the reminder is blocked after an apply.
func (r *Reconciler) recordReminderState(ctx context.Context, done *Plan) error {
	if done.scope.RemoveAll || !done.scope.Covers(config.ReminderName) || done.declared.ProfileErr != nil || !owner.HasProfile(r.Config.Dir) {
		return nil
	}
	key := r.ReminderKey()
	if !done.blocked[key] {
		if err := r.CheckSender(done.declared.Profile); err != nil {
			done.block(key, err.Error())
		}
	}
	var reason string
	if i := slices.IndexFunc(done.Blockers, func(b Blocker) bool { return b.Key == key }); i >= 0 {
		reason = done.Blockers[i].Reason
	}
	return owner.SetBlocked(ctx, r.Config, reason, r.Clock.Now())
}
