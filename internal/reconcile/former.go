package reconcile

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/workspace"
)

// Former is a host that the workspace has left, with the removals that remain to be made there.
type Former struct {
	Place   workspace.Place
	Host    string
	Changes []adapters.Change
	Keep    bool // something of ours may remain there even after the changes
}

const notRemoved = "could not remove our jobs from the old host, %s, so they may still run there: %v"

// formerPlaces are those that earlier applies wrote to, and that the workspace has left.
func (r *Reconciler) formerPlaces() ([]workspace.Place, error) {
	record, err := r.Config.Dir.Installed().Load()
	return slices.DeleteFunc(record.Places, func(place workspace.Place) bool { return !r.hasLeft(place) }), err
}

func (r *Reconciler) hasLeft(place workspace.Place) bool {
	if place.SameHost(r.Place) {
		return place.Prefix != r.Place.Prefix
	}
	standsBeside := place.Host == r.Place.Host && (place.ByFlag || r.Place.ByFlag)
	return !standsBeside
}

func (r *Reconciler) planFormer(ctx context.Context, places []workspace.Place, plan *Plan, scope Scope) {
	for _, place := range places {
		former, warning := r.lookBack(ctx, place, plan, scope)
		plan.Former = append(plan.Former, former)
		if warning != "" {
			plan.Warnings = append(plan.Warnings, warning)
		}
	}
}

func (r *Reconciler) lookBack(ctx context.Context, place workspace.Place, plan *Plan, scope Scope) (former Former, warning string) {
	host := r.target(place).Host
	former = Former{Place: place, Host: host.Name()}
	if address, err := url.Parse(place.OpenClaw.URL); err == nil && address.Host != "" { // the rest of a URL can be a secret
		former.Host += " at " + address.Host
	}
	listing, err := host.List(ctx, place.Prefix)
	// A gateway's ids are unique, so they show when a new URL names the old gateway.
	seenHere := func(job adapters.Installed) bool {
		return place.Host == workspace.OpenClaw && slices.ContainsFunc(plan.Installed, func(here adapters.Installed) bool { return here.ID == job.ID })
	}
	switch rival := r.rival(listing.Jobs); {
	case err != nil && scope.ForgetOld:
		return former, ""
	case err != nil:
		former.Keep = true
		return former, fmt.Sprintf(notRemoved+". If that host is gone for good, run `reconcile apply --forget-old-host`", former.Host, err)
	case len(listing.Jobs) == 0, slices.ContainsFunc(listing.Jobs, seenHere), rival != "" && place.Prefix != r.Place.Prefix:
		return former, ""
	case rival != "" && !scope.TakeOver:
		return former, fmt.Sprintf("the jobs on the old host, %s, were left there: they belong to the workspace %s", former.Host, rival)
	case place.Prefix != r.Place.Prefix:
		former.Keep = true
		return former, fmt.Sprintf("%s still holds %s under %s, which this workspace used before; to be rid of them, "+
			"put the old agent and namespace back and run `reconcile remove --yes`", former.Host, text.Count(len(listing.Jobs), "job"), place.Prefix)
	}
	former.Changes = slices.DeleteFunc(Diff(nil, listing.Jobs), plan.leaves)
	if left := len(listing.Jobs) - len(former.Changes); left > 0 {
		former.Keep = true
		warning = fmt.Sprintf("the old host, %s, keeps %s until a full apply succeeds here", former.Host, text.Count(left, "job"))
	}
	return former, warning
}

func (r *Reconciler) leaveFormer(ctx context.Context, places []workspace.Place, plan *Plan, scope Scope) error {
	if len(places) == 0 {
		return nil
	}
	r.planFormer(ctx, places, plan, scope)
	var left []workspace.Place
	for i, former := range plan.Former {
		done, err := r.target(former.Place).Host.Apply(ctx, former.Changes)
		plan.Former[i].Changes = former.Changes[:done]
		if err != nil {
			plan.Warnings = append(plan.Warnings, fmt.Sprintf(notRemoved, former.Host, err))
		} else if !former.Keep {
			left = append(left, former.Place)
		}
	}
	return r.Config.Dir.Installed().Update(ctx, func(record *workspace.Installed) error {
		record.Places = slices.DeleteFunc(record.Places, func(p workspace.Place) bool { return slices.Contains(left, p) })
		return nil
	})
}

// FollowLastApply is for callers that cannot be given --crontab-file, such as a scheduled heartbeat. If the jobs have
// only ever been applied to files named by that flag, it turns to the latest of them.
func (r *Reconciler) FollowLastApply() {
	record := r.Config.Dir.LastApply()
	if r.Place.Host != workspace.Crontab || r.Place.ByFlag || slices.ContainsFunc(record.Places, r.Place.SameHost) {
		return
	}
	for _, place := range record.Places {
		if place.ByFlag && place.Prefix == r.Place.Prefix {
			r.Place = place
		}
	}
}
