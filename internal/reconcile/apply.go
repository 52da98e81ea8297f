package reconcile

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/workspace"
)

// An apply to a rate-limited gateway holds the lock for minutes.
const applyLockWait = 5 * time.Minute

// Converge applies a plan, lists the host again, and fails unless a new plan is empty. It returns the last plan
// with the changes that were made in place of those that were planned, after a failure too.
func (r *Reconciler) Converge(ctx context.Context, scope Scope) (*Plan, error) {
	unlock, err := safefile.Lock(ctx, r.Config.Dir.State("apply.lock"), applyLockWait)
	if err != nil {
		return nil, err
	}
	defer unlock()

	former, err := r.formerPlaces()
	if err != nil {
		return nil, err
	}
	plan, declared, err := r.firstPlan(ctx, scope)
	if err == nil {
		err = r.checkNames(scope.Names, plan.Installed)
	}
	if err != nil {
		return nil, err
	}
	made, err := r.settle(ctx, plan, declared, scope)
	if plan.Changes = made; err != nil || plan.Rival != "" {
		return plan, errors.Join(err, plan.Err())
	}
	// The old host is cleared last, so that a job is never nowhere.
	err = errors.Join(r.leaveFormer(ctx, former, plan, scope), r.forgetRemoved(ctx, plan))
	if !scope.RemoveAll && scope.covers(workspace.ReminderName) {
		err = errors.Join(err, r.followUp(ctx, plan, declared))
	}
	return plan, errors.Join(err, plan.Err())
}

// settle applies until the plan is empty. It goes round again only if someone else wrote to the host meanwhile,
// or the host rejected one job, which then counts as blocked.
func (r *Reconciler) settle(ctx context.Context, plan *Plan, declared declaration, scope Scope) (made []adapters.Change, err error) {
	for races := 0; plan.Rival == ""; {
		// Recorded first: after a crash, jobs must not be on a host that the workspace knows nothing of.
		if err := r.record(ctx, plan, declared, scope); err != nil || len(plan.Changes) == 0 {
			return made, err
		}
		done, applyErr := r.Target().Host.Apply(ctx, plan.Changes)
		made = append(made, plan.Changes[:done]...)
		switch {
		case errors.Is(applyErr, adapters.ErrStale) && races < 5:
			races++
		case errors.Is(applyErr, adapters.ErrRejected):
			declared.blockers = append(declared.blockers, Blocker{Key: plan.Changes[done].Key, Reason: applyErr.Error()})
		case applyErr != nil:
			return made, fmt.Errorf("stopped with %s still to make, which the next apply will finish: %w", text.Count(len(plan.Changes)-done, "change"), applyErr)
		}
		var next *Plan
		listing, err := r.Target().Host.List(ctx, r.Place.Prefix)
		if err == nil {
			next, err = r.compare(declared, listing, scope)
		}
		if err != nil {
			return made, fmt.Errorf("cannot verify the result: %w", err)
		}
		if *plan = *next; len(plan.Changes) == 0 {
			break
		}
		if applyErr == nil {
			return made, fmt.Errorf("%s does not hold what was written: %s still differs; see `reconcile plan`", plan.Host, plan.Changes[0].Key)
		}
	}
	return made, nil
}

func (r *Reconciler) record(ctx context.Context, plan *Plan, declared declaration, scope Scope) error {
	now := r.Clock.Now().UTC().Truncate(time.Second)
	return r.Config.Dir.Installed().Update(ctx, func(record *workspace.Installed) error {
		i := slices.IndexFunc(record.Places, func(p workspace.Place) bool { return p.SameHost(r.Place) && p.Prefix == r.Place.Prefix })
		if i < 0 {
			record.Places = append(record.Places, r.Place)
		} else if !r.Place.ByFlag {
			record.Places[i] = r.Place
		}
		if !scope.RemoveAll && !declared.profileBroken() {
			record.Owner, record.Channels, record.Path = nil, r.Config.Channels, r.Config.Path
			if declared.profile.Confirmed() {
				record.Owner = new(declared.profile.Route())
			}
		}
		if r.Place.ByFlag && slices.ContainsFunc(record.Places, func(p workspace.Place) bool { return !p.ByFlag }) {
			return nil // a trial in a file must not cancel what the real crontab has to catch up
		}
		if record.Since == nil {
			record.Since = map[string]time.Time{}
		}
		plan.dateJobs(record.Since, now)
		return nil
	})
}
