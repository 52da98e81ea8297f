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
	place   state.Place
	// remember keeps the place on record, because jobs of ours may remain there even after the changes.
	remember bool
}

// oldListing is what has been gathered of such a host.
type oldListing struct {
	place          state.Place
	label          string
	jobs           []adapters.Installed
	err            error
	otherWorkspace string
	hasGlobalIDs   bool // see adapters.Kind
}

// isOld reports whether a workspace that belongs here has left a place.
func isOld(place, here state.Place) bool {
	if hosts.Same(place, here) {
		return place.Prefix != here.Prefix
	}
	// A file named by --crontab-file and the declared crontab are used side by side. Neither replaces the other.
	sideBySide := place.Host == here.Host && (place.ByFlag || here.ByFlag)
	return !sideBySide
}

// planOldHosts adds to a plan the hosts that earlier applies wrote to, and that the workspace no longer uses.
func (r *Reconciler) planOldHosts(ctx context.Context, record state.Installed, plan *Plan) {
	for _, problem := range r.Channels.Unknown(state.LastApply(r.Config.Dir)) {
		plan.Warnings = append(plan.Warnings, "an earlier apply recorded "+problem.Error()+", or forget it with `reconcile apply --forget-old-host`")
	}
	for _, place := range record.Places {
		if isOld(place, r.Place) {
			plan.addOldHost(r.listOld(ctx, place))
		}
	}
}

func (r *Reconciler) listOld(ctx context.Context, place state.Place) oldListing {
	target := r.Hosts.Open(place)
	// When you change gateways, the new token is never sent to the old address.
	if target.Err == nil && place.Host == r.Place.Host && !hosts.Same(place, r.Place) && target.Info().TokenDigest != place.TokenDigest {
		target.Err = errors.New("its token is no longer available, so it was not contacted; remove the jobs there by hand")
	}
	listing, err := target.List(ctx, place.Prefix)
	return oldListing{place, target.Label, listing.Jobs, err, hosts.OtherWorkspace(r.Config.Dir, listing.Jobs...), target.Kind.GlobalIDs}
}

// addOldHost plans the removals from an old host, and warns of any job of ours that will stay there.
func (p *Plan) addOldHost(found oldListing) {
	old := OldHost{Label: found.label, place: found.place}
	stay := func(format string, values ...any) {
		old.remember = true
		p.Warnings = append(p.Warnings, fmt.Sprintf(format, values...))
	}
	const mayStillRun = "jobs of ours may still run on an old host: %v, or run `reconcile apply --forget-old-host` if that host is gone for good"
	isUnknown := errors.As(found.err, new(hosts.UnknownError))
	isNewAddress := found.hasGlobalIDs && shareAnID(found.jobs, p.Installed) // of the host that we are on now
	hasOtherKeys := found.place.Prefix != p.declared.Config.Prefix()
	switch {
	case found.err != nil && p.scope.ForgetOld:
	case isUnknown && len(p.scope.Names) == 0:
		old.remember, p.faults = true, append(p.faults, fmt.Errorf(mayStillRun, found.err))
	case isUnknown:
		stay(mayStillRun, found.err)
	case found.err != nil:
		stay("%v. If that host is gone for good, run `reconcile apply --forget-old-host`", old.notCleared(found.err))
	case len(found.jobs) == 0, isNewAddress, found.otherWorkspace != "" && hasOtherKeys:
	case found.otherWorkspace != "" && !p.scope.TakeOver:
		p.Warnings = append(p.Warnings, fmt.Sprintf("the jobs on the old host, %s, were left there: they belong to the workspace %s", old.Label, found.otherWorkspace))
	case hasOtherKeys:
		stay("%s still holds %s under %s, which this workspace used before; to remove them, put the old agent and namespace back and run `reconcile remove --yes`",
			old.Label, text.Count(len(found.jobs), "job"), found.place.Prefix)
	default:
		old.Changes = slices.DeleteFunc(Diff(nil, found.jobs), p.skips)
		if left := len(found.jobs) - len(old.Changes); left > 0 {
			stay("the old host, %s, keeps %s until a full apply succeeds here", old.Label, text.Count(left, "job"))
		}
	}
	p.OldHosts = append(p.OldHosts, old)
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
func (r *Reconciler) clearOldHosts(ctx context.Context, record state.Installed, done *Plan) error {
	r.planOldHosts(ctx, record, done)
	var cleared []state.Place
	for i := range done.OldHosts {
		old := &done.OldHosts[i]
		if len(old.Changes) > 0 {
			done.Warnings = append(done.Warnings, errs.Messages(r.clear(ctx, old))...)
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

// clear makes an old host's changes, and leaves in it those that were made.
func (r *Reconciler) clear(ctx context.Context, old *OldHost) error {
	reader := r.recordsAt(old.place)
	readErr := reader.Collect(ctx) // its records of what it delivered go with the jobs
	done, err := reader.Target.Apply(ctx, old.Changes)
	old.Changes = old.Changes[:done]
	if err != nil {
		old.remember, err = true, old.notCleared(err)
	}
	return errors.Join(readErr, reader.RequeueFrom(ctx, old.Changes), err)
}
