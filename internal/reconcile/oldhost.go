package reconcile

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"keeptime/adapters"
	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/hosts"
	"keeptime/internal/state"
)

// OldHost is a host that the workspace no longer uses, with the removals that remain to be made there.
type OldHost struct {
	Label   string
	Changes []adapters.Change

	place state.Place
	// remember keeps the place on record, because jobs of ours may remain there even after the changes.
	remember bool
}

func (r *Reconciler) isOld(place state.Place) bool {
	if hosts.Same(place, r.Place) {
		return place.Prefix != r.Place.Prefix
	}
	// A file named by --crontab-file and the declared crontab are used side by side. Neither replaces the other.
	sideBySide := place.Host == r.Place.Host && (place.ByFlag || r.Place.ByFlag)
	return !sideBySide
}

// openOld opens an old host. When you change gateways, the new token is never sent to the old address.
func (r *Reconciler) openOld(place state.Place) hosts.Target {
	target := r.Hosts.Open(place)
	if target.Scheduler != nil && place.Host == r.Place.Host && !hosts.Same(place, r.Place) && target.Info().TokenDigest != place.TokenDigest {
		target.Err = errors.New("its token is no longer available, so it was not contacted; remove the jobs there by hand")
	}
	return target
}

func (r *Reconciler) warnOfUnknownChannels(record state.Installed, plan *Plan) {
	for _, problem := range r.Channels.Unknown(record) {
		plan.Warnings = append(plan.Warnings, "an earlier apply recorded "+problem.Error()+", or forget it with `reconcile apply --forget-old-host`")
	}
}

// planOldHosts is given the places that earlier applies wrote to, and plans for those that the workspace no longer uses.
func (r *Reconciler) planOldHosts(ctx context.Context, places []state.Place, plan *Plan, scope Scope) {
	for _, place := range places {
		if !r.isOld(place) {
			continue
		}
		old, problem := r.planOldHost(ctx, place, plan, scope)
		plan.OldHosts = append(plan.OldHosts, old)
		switch {
		case errors.As(problem, new(hosts.UnknownError)) && len(scope.Names) == 0:
			plan.unknownHosts = append(plan.unknownHosts, problem)
		case problem != nil:
			plan.Warnings = append(plan.Warnings, problem.Error())
		}
	}
}

// planOldHost finds the jobs to remove from an old host. The problem says why any of ours will stay there.
func (r *Reconciler) planOldHost(ctx context.Context, place state.Place, plan *Plan, scope Scope) (old OldHost, problem error) {
	target := r.openOld(place)
	old = OldHost{Label: target.Label, place: place}
	listing, err := target.List(ctx, place.Prefix)
	isNewAddress := target.Kind.GlobalIDs && shareAnID(listing.Jobs, plan.Installed) // of the host that we are on now
	switch other := r.otherWorkspace(listing.Jobs); {
	case err != nil && scope.ForgetOld:
		return old, nil
	case target.Scheduler == nil:
		old.remember = true
		return old, fmt.Errorf("jobs of ours may still run on an old host: %w, or run `reconcile apply --forget-old-host` if that host is gone for good", err)
	case err != nil:
		old.remember = true
		return old, fmt.Errorf("%w. If that host is gone for good, run `reconcile apply --forget-old-host`", old.notCleared(err))
	case len(listing.Jobs) == 0, isNewAddress, other != "" && place.Prefix != r.Place.Prefix:
		return old, nil
	case other != "" && !scope.TakeOver:
		return old, fmt.Errorf("the jobs on the old host, %s, were left there: they belong to the workspace %s", old.Label, other)
	case place.Prefix != r.Place.Prefix:
		old.remember = true
		return old, fmt.Errorf("%s still holds %s under %s, which this workspace used before; to remove them, "+
			"put the old agent and namespace back and run `reconcile remove --yes`", old.Label, text.Count(len(listing.Jobs), "job"), place.Prefix)
	}
	old.Changes = slices.DeleteFunc(Diff(nil, listing.Jobs), plan.skips)
	if left := len(listing.Jobs) - len(old.Changes); left > 0 {
		old.remember = true
		return old, fmt.Errorf("the old host, %s, keeps %s until a full apply succeeds here", old.Label, text.Count(left, "job"))
	}
	return old, nil
}

func shareAnID(these, those []adapters.Installed) bool {
	return slices.ContainsFunc(these, func(this adapters.Installed) bool {
		return slices.ContainsFunc(those, func(that adapters.Installed) bool { return this.ID == that.ID })
	})
}

func (o OldHost) notCleared(cause error) error {
	return fmt.Errorf("could not remove our jobs from the old host, %s, so they may still run there: %w", o.Label, cause)
}

// clearOldHosts removes our jobs from the old hosts, and forgets each one that has none left.
func (r *Reconciler) clearOldHosts(ctx context.Context, places []state.Place, plan *Plan, scope Scope) error {
	r.planOldHosts(ctx, places, plan, scope)
	var cleared []state.Place
	for i, old := range plan.OldHosts {
		if len(old.Changes) > 0 {
			target := r.Hosts.Open(old.place)
			if ok := target.Gateway != nil; ok { // its records of what it delivered go with the jobs
				plan.Warnings = append(plan.Warnings, errs.Messages(r.collectAt(ctx, target, old.place.Prefix))...)
			}
			done, err := target.Apply(ctx, old.Changes)
			if done > 0 { // what was printed there and is still unconfirmed never will be
				plan.Warnings = append(plan.Warnings, errs.Messages(r.giveUpOn(ctx, old.Changes[:done]))...)
			}
			plan.OldHosts[i].Changes = old.Changes[:done]
			if err != nil {
				plan.Warnings = append(plan.Warnings, old.notCleared(err).Error())
				continue
			}
		}
		if !old.remember {
			cleared = append(cleared, old.place)
		}
	}
	return state.InstalledFile(r.Config.Dir).Update(ctx, func(record *state.Installed) error {
		record.Places = slices.DeleteFunc(record.Places, func(p state.Place) bool { return slices.ContainsFunc(cleared, p.Equal) })
		return nil
	})
}
