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
	// Suggestions are no warnings, and so do not fail --strict. Each starts with a job's name.
	Suggestions []string
	Elsewhere   int // how many jobs are for other machines
	// FreshClone is true if this copy of the workspace has no profile, and was never applied to its host.
	FreshClone bool
}

// Validate checks the workspace without contacting the host. A job for another machine is checked like the rest,
// except for what this machine lacks.
//
// A lost profile is a blocker here only if this copy of the workspace has been applied with it. A fresh clone has no
// profile either, and its files are valid.
func (r *Reconciler) Validate() (Validation, error) {
	dir := r.Config.Dir
	record := state.LastApply(dir)
	profile, profileErr := owner.LoadProfile(dir)
	d := r.declarer(profile, profileErr, record.Owner != nil)
	d.addAll(Scope{})
	var elsewhere []adapters.Job
	for _, declared := range r.Config.Elsewhere {
		job, err := d.forHost(declared)
		if err != nil {
			d.block(job.Key, err)
		}
		elsewhere = append(elsewhere, job)
	}
	wasApplied := slices.ContainsFunc(record.Places, func(place state.Place) bool { return !place.ByFlag })
	found := Validation{Declaration: d.Declaration, Elsewhere: len(elsewhere)}
	for i, job := range slices.Concat(d.Jobs, elsewhere) {
		one := lint.Check([]adapters.Job{job})
		found.Mistakes = append(found.Mistakes, one.Mistakes...)
		for _, suggestion := range lint.Suggestions(job) {
			found.Suggestions = append(found.Suggestions, job.Name()+" "+suggestion)
		}
		if i < len(d.Jobs) {
			found.Missing, found.MayMiss = append(found.Missing, one.Missing...), append(found.MayMiss, one.MayMiss...)
		}
		for _, warning := range slices.Concat(one.Mistakes, one.Missing, one.MayMiss) {
			found.About[warning] = job.Name()
		}
	}
	found.FreshClone = !wasApplied && !owner.HasProfile(dir)
	return found, errors.Join(r.Config.EmptyJobs, JoinBlockers(d.Blockers))
}
