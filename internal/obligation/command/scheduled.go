package command

import (
	"fmt"
	"time"

	"keeptime/internal/delivery"
	"keeptime/internal/obligation"
	"keeptime/internal/obligation/store"
	"keeptime/internal/owner"
	"keeptime/internal/state"
)

// This file says whether, and when, an obligation is checked and its notices are delivered without anyone's help.

// nextCheck is the first scheduled check of a store from a time on. If there is none, problem says why.
func nextCheck(c obligation.Checker, s store.Store, from time.Time) (next time.Time, problem string) {
	problem = "declare a job with `run: obligations-check` in keeptime.yaml, and run `reconcile apply`"
	if !s.IsProjects() {
		problem = "a job with `run: obligations-check` checks only the projects' stores"
	}
	for _, job := range c.Jobs(s) {
		key := job.Key
		if record := state.LastApply(c.Config.Dir); record.Since[key].IsZero() || record.WasRemoved(key) {
			problem = "the job " + job.Name() + " is not installed; run `reconcile apply`"
			continue
		}
		slot := job.Schedule.Next(store.Later(c.Now(), from.Add(-time.Second)))
		pause, _ := state.PauseOf(c.Config.Dir, key) // the heartbeat reports one that cannot be read
		switch {
		case pause.Holds(slot) && pause.End().IsZero():
			problem = "the job " + job.Name() + " is paused; run `reconcile resume " + job.Name() + "`"
			continue
		case pause.Holds(slot):
			slot = job.Schedule.Next(pause.End().Add(-time.Second))
		}
		if !slot.IsZero() && (next.IsZero() || slot.Before(next)) {
			next = slot.In(c.Now().Location())
		}
	}
	if !next.IsZero() {
		return next, ""
	}
	return next, problem
}

// obstacles warns of what would keep an obligation's next fire from reaching the owner at its time.
func obstacles(c obligation.Checker, s store.Store, o *store.Obligation) (warnings []string) {
	if _, problem := nextCheck(c, s, o.NextFiring(c.Now())); problem != "" {
		warnings = append(warnings, "nothing is scheduled to check it: "+problem)
	}
	var profile owner.Profile
	var route *state.Route
	if c.HasWorkspace() {
		profile, _ = owner.LoadProfile(c.Config.Dir) // a broken one delivers nothing either
		route, _ = owner.RouteWith(c.Config.Dir, profile)
	}
	switch {
	case route == nil:
		return append(warnings, "nothing is set up to deliver it: run `reconcile alerts CHANNEL`")
	case profile.Blocked != "":
		return append(warnings, "nothing can deliver it: "+profile.Blocked)
	}
	return append(warnings, heldByQuiet(c, s, o, *route)...)
}

// heldByQuiet warns of the first coming message that the quiet window will hold.
func heldByQuiet(c obligation.Checker, s store.Store, o *store.Obligation, route state.Route) []string {
	now, count := c.Now(), 48
	if o.Repeat == nil {
		if !o.IsReminder() && !o.NextFiring(now).After(now) {
			return nil // it has no time of its own
		}
		count = 1
	}
	for _, at := range o.NextFirings(now, count) {
		check, _ := nextCheck(c, s, at)
		check = store.Later(at, check)
		if !route.IsQuiet(check) || delivery.IsOnTime(o.StatedTime(check), check) {
			o = o.FiredAt(at)
			continue
		}
		what := check.In(now.Location()).Format(ShownTime)
		if !check.Equal(at) {
			what = "the check at " + what
		}
		return []string{fmt.Sprintf("%s is in the quiet window %s, so the message will wait until that ends", what, route.Quiet)}
	}
	return nil
}
