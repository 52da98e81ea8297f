package reconcile

import (
	"context"
	"errors"
	"fmt"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/state"
)

const (
	// An apply to a rate-limited gateway holds the lock for minutes.
	applyLockWait = 5 * time.Minute
	// mostRaces is how often an apply starts again because someone else changed the host meanwhile.
	mostRaces = 5
)

// Apply makes the planned changes, lists the host again, and fails unless a new plan is empty. It returns that last
// plan, whose Changes are those that were made. After a failure it does so too, unless no plan could be made.
func (r *Reconciler) Apply(ctx context.Context, scope Scope) (*Plan, error) {
	unlock, err := safefile.Lock(ctx, r.Config.Dir.State("apply.lock"), applyLockWait)
	if err != nil {
		return nil, err
	}
	defer unlock()

	before, err := state.InstalledFile(r.Config.Dir).Load()
	if err != nil {
		return nil, err
	}
	releaseErr := r.releaseEnded(ctx, scope)
	declared := r.declareFor(scope)
	plan, err := r.planHere(ctx, declared, scope)
	if err != nil {
		return nil, err
	}
	if err := r.checkNames(scope.Names, plan.Installed); err != nil {
		return nil, err
	}
	renames := plan.Renames
	unread := r.collectBeforeChanges(ctx, plan)
	made, err := r.applyAndVerify(ctx, plan, declared, scope)
	plan.Changes, plan.Renames = made, renames
	plan.Warnings = append(plan.Warnings, unread...)
	if err != nil || plan.OtherWorkspace != "" {
		return plan, errors.Join(err, releaseErr, plan.Err())
	}
	r.warnOfTwins(ctx, plan)
	plan.Warnings = append(plan.Warnings, r.warnIfNothingResends(plan)...)
	r.warnOfUnheard(plan)
	r.warnOfUnknownChannels(state.LastApply(r.Config.Dir), plan)
	// The old host is cleared last, so that every job is on some host at every moment.
	err = errors.Join(r.clearOldHosts(ctx, before.Places, plan, scope), releaseErr, r.forgetRemoved(ctx, plan, scope), r.NoteSingleRuns(ctx, plan))
	if !scope.RemoveAll && scope.covers(config.ReminderName) {
		err = errors.Join(err, r.recordReminderState(ctx, plan, declared))
	}
	return plan, errors.Join(err, plan.Err())
}

// applyAndVerify applies the plan, and replaces it with a new one, until that is empty. It goes round again only if
// someone else wrote to the host meanwhile, or if the host rejected one job, which then counts as blocked.
func (r *Reconciler) applyAndVerify(ctx context.Context, plan *Plan, declared Declaration, scope Scope) (made []adapters.Change, err error) {
	for races := 0; plan.OtherWorkspace == ""; {
		// Record the place first, so that a crash cannot leave jobs on a host that the workspace knows nothing of.
		if err := r.record(ctx, plan, declared, scope); err != nil || len(plan.Changes) == 0 {
			return made, err
		}
		done, applyErr := r.Target().Apply(ctx, plan.Changes)
		made = append(made, plan.Changes[:done]...)
		switch {
		case errors.Is(applyErr, adapters.ErrStale) && races < mostRaces:
			races++
		case errors.Is(applyErr, adapters.ErrRejected):
			declared.Blockers = append(declared.Blockers, Blocker{Key: plan.Changes[done].Key, Reason: applyErr.Error()})
		case applyErr != nil:
			return made, fmt.Errorf("stopped with %s still to make, which the next apply will finish: %w", text.Count(len(plan.Changes)-done, "change"), applyErr)
		}
		next, err := r.planHere(ctx, declared, scope)
		if err != nil {
			return made, fmt.Errorf("cannot verify the result: %w", err)
		}
		*plan = *next
		if len(plan.Changes) == 0 {
			break
		}
		if applyErr == nil {
			return made, fmt.Errorf("%s does not hold what was written: %s still differs; see `reconcile plan`", plan.Host, plan.Changes[0].Key)
		}
	}
	return made, nil
}
