package reconcile

import (
	"context"
	"errors"
	"slices"

	"keeptime/adapters"
	"keeptime/internal/owner"
	"keeptime/internal/state"
)

// blockIfLost returns the declaration with the blockers that a lost profile causes on a host that holds these jobs.
// If the result's Lost is nil, there are none.
func (r *Reconciler) blockIfLost(d Declaration, installed []adapters.Installed) Declaration {
	holdsReminder := r.holdsReminder(installed)
	if d.unanswered && holdsReminder {
		blockers := d.Blockers // an apply adds those that the host rejected
		d = r.declare(owner.Profile{}, owner.LostReminder(r.Config.Dir))
		d.Blockers = blockers
	}
	if d.Lost == nil {
		return d
	}
	// Trying a fresh clone on a scratch file, as CI does, puts no reminder at risk.
	if r.Place.ByFlag && !holdsReminder && state.LastRoute(r.Config.Dir) == nil {
		d.Advice = append(slices.Clone(d.Advice), "the reminder is left out, because "+d.Lost.Error())
		d.Lost = nil
		return d
	}
	d.Blockers = append(slices.Clone(d.Blockers), Blocker{Key: r.ReminderKey(), Reason: d.Lost.Error()})
	for _, key := range d.needDestination {
		d.Blockers = append(d.Blockers, Blocker{Key: key, Reason: "it delivers to the owner, whose profile is lost; restore agent-state/managed-scheduling.json, or run `remind setup`"})
	}
	return d
}

// holdsReminder reports whether the jobs include a reminder that no other workspace accounts for.
func (r *Reconciler) holdsReminder(installed []adapters.Installed) bool {
	return slices.ContainsFunc(installed, func(job adapters.Installed) bool {
		return job.Key == r.ReminderKey() && r.otherWorkspace([]adapters.Installed{job}) == ""
	})
}

// CheckProfileLost is for commands that would write a first profile. It fails with owner.ErrLost if the workspace or
// the host shows that there was one. A host that cannot be listed does not stop them: every later plan looks again.
func (r *Reconciler) CheckProfileLost(ctx context.Context) error {
	if _, err := owner.LoadProfile(r.Config.Dir); errors.Is(err, owner.ErrLost) {
		return err
	}
	if owner.HasProfile(r.Config.Dir) {
		return nil
	}
	if listing, err := r.Target().List(ctx, r.Place.Prefix); err == nil && r.holdsReminder(listing.Jobs) {
		return owner.LostReminder(r.Config.Dir)
	}
	return nil
}
