package reconcile

import (
	"errors"
	"slices"

	"keeptime/adapters"
	"keeptime/internal/owner"
	"keeptime/internal/reconcile/lint"
	"keeptime/internal/state"
)

// Validation is what `reconcile validate` finds.
type Validation struct {
	Declaration
	lint.Findings
	Elsewhere int // how many jobs are for other machines
}

// Validate checks the workspace without contacting the host. A job for another machine is checked like the rest,
// except for what this machine lacks.
//
// A lost profile is a blocker here only if this copy of the workspace has been applied with it. A fresh clone has no
// profile either, and its files are valid.
func (r *Reconciler) Validate() (Validation, error) {
	d := r.Declare()
	var elsewhere []adapters.Job
	for _, declared := range r.Config.Elsewhere {
		job, err := r.hostJob(declared, &d)
		if err != nil {
			d.Blockers = append(d.Blockers, Blocker{Key: r.Place.Prefix + declared.Name, Reason: err.Error()})
		}
		elsewhere = append(elsewhere, job)
	}
	applied := slices.ContainsFunc(state.LastApply(r.Config.Dir).Places, func(place state.Place) bool { return !place.ByFlag })
	d.FreshClone = !applied && !owner.HasProfile(r.Config.Dir)
	if d.Lost != nil && state.LastRoute(r.Config.Dir) != nil {
		d.Blockers = append(d.Blockers, Blocker{Key: r.ReminderKey(), Reason: d.Lost.Error()})
	}
	found := lint.Check(d.Jobs)
	found.Mistakes = append(found.Mistakes, lint.Check(elsewhere).Mistakes...)
	return Validation{Declaration: d, Findings: found, Elsewhere: len(elsewhere)}, errors.Join(r.Config.EmptyJobs, d.Err())
}
