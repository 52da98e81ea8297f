package obligation

import (
	"slices"
	"time"

	"keeptime/internal/config"
	"keeptime/internal/owner"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// This file says whether, and when, an obligation is checked and its notices are delivered without anyone's help.

// checkers returns the enabled jobs that check a store, whether or not they are installed.
func (w Watcher) checkers(store Store) []config.Job {
	return slices.DeleteFunc(slices.Clone(w.Config.Jobs), func(job config.Job) bool {
		checks := job.Starts(workspace.Obligations) && (job.Run == "" || store.isProjects())
		return job.Disabled || !checks
	})
}

// nextCheck is the first scheduled check from a time on. If there is none, problem says why.
func (w Watcher) nextCheck(store Store, from time.Time) (next time.Time, problem string) {
	problem = "declare a job with `run: obligations-check` in keeptime.yaml, and run `reconcile apply`"
	if !store.isProjects() {
		problem = "a job with `run: obligations-check` checks only the projects' stores"
	}
	for _, job := range w.checkers(store) {
		key := job.Key
		if record := state.LastApply(w.Config.Dir); record.Since[key].IsZero() || record.WasRemoved(key) {
			problem = "the job " + job.Name() + " is not installed; run `reconcile apply`"
			continue
		}
		slot := job.Schedule.Next(later(w.now(), from.Add(-time.Second)))
		pause, _ := state.PauseOf(w.Config.Dir, key) // the heartbeat reports one that cannot be read
		switch {
		case pause.Holds(slot) && pause.End().IsZero():
			problem = "the job " + job.Name() + " is paused; run `reconcile resume " + job.Name() + "`"
			continue
		case pause.Holds(slot):
			slot = job.Schedule.Next(pause.End().Add(-time.Second))
		}
		if !slot.IsZero() && (next.IsZero() || slot.Before(next)) {
			next = slot.In(w.now().Location())
		}
	}
	if !next.IsZero() {
		return next, ""
	}
	return next, problem
}

// silences warns of what would keep an obligation from reaching the owner at its time.
func (w Watcher) silences(store Store, o *obligation) []string {
	now := w.now()
	at := o.nextFiring(now)
	if at.IsZero() {
		return nil
	}
	var warnings []string
	if _, problem := w.nextCheck(store, at); problem != "" {
		warnings = append(warnings, "nothing is scheduled to check it: "+problem)
	}
	var profile owner.Profile
	var route *state.Route
	if w.hasWorkspace() {
		profile, _ = owner.LoadProfile(w.Config.Dir) // a broken one delivers nothing either
		route, _ = owner.RouteWith(w.Config.Dir, profile)
	}
	switch {
	case route == nil:
		return append(warnings, "nothing is set up to deliver it: run `reconcile alerts CHANNEL`")
	case profile.Blocked != "":
		return append(warnings, "nothing can deliver it: "+profile.Blocked)
	}
	return append(warnings, w.heldByQuiet(store, o, *route)...)
}
