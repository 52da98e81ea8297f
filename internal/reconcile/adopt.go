package reconcile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/config"
	"keeptime/internal/workspace"
)

// adoptions is agent-state/adopted.json: the foreign jobs that have been taken over.
type adoptions struct {
	ByID map[string]adoption `json:"jobs,omitempty"` // by adapters.Foreign.ID
	// Left has, by the commandID of an adopted job, the schedules of the foreign jobs that ran the same command and
	// were left as they were. Earlier releases did not record it.
	Left map[string][]string `json:"left,omitempty"`
}

type adoption struct {
	Name string `json:"name"`
	// Done is false from before the job is declared until its original has been switched off. Meanwhile the job is
	// blocked, so that an apply after a crash cannot make both live.
	Done bool `json:"done"`
}

func adoptionsOf(dir workspace.Dir) safefile.Store[adoptions] {
	return safefile.Store[adoptions]{Path: dir.State("adopted.json")}
}

var errHalfAdopted = errors.New("its import was cut short, and the original may still be live; run `reconcile import --adopt` to finish it")

// halfAdopted returns the names of the jobs whose adoption has not been finished.
func (r *Reconciler) halfAdopted() map[string]bool {
	names := map[string]bool{}
	if r.isAdopting {
		return names
	}
	adopted, _ := adoptionsOf(r.Config.Dir).Load() // an import reports the damage
	for _, a := range adopted.ByID {
		if !a.Done {
			names[a.Name] = true
		}
	}
	return names
}

// withoutAdoptionBlockers returns a reconciler for the import itself, which is what finishes those adoptions.
func (r *Reconciler) withoutAdoptionBlockers() *Reconciler {
	adopting := *r
	adopting.isAdopting = true
	return &adopting
}

// Adopt adds the foreign jobs to keeptime.yaml, puts them in the place of their originals, and then installs any other
// new job, such as the heartbeat after `init`. If it is cut short at any point, the next call finishes it.
// The plan is that of the apply, or nil.
func (r *Reconciler) Adopt(ctx context.Context, selection Selection) (*Import, *Plan, error) {
	found, err := r.takeOver(ctx, selection)
	if err != nil {
		return nil, nil, err
	}
	var scope Scope
	if found.Unapplied > 0 {
		scope.Names = []string{CourierName}
		for _, job := range found.Jobs {
			scope.Names = append(scope.Names, job.Name)
		}
	}
	plan, err := r.Apply(ctx, scope)
	return found, plan, err
}

func (r *Reconciler) takeOver(ctx context.Context, selection Selection) (*Import, error) {
	unlock, err := safefile.Lock(ctx, r.Config.Dir.State("apply.lock"), applyLockWait)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := r.reload(); err != nil { // another import may have held the lock
		return nil, err
	}
	// Whatever names were given, unfinished adoptions are finished too.
	if len(selection.Names) > 0 {
		for name := range r.halfAdopted() {
			if r.declares(name) {
				selection.Names = append(selection.Names, name)
			}
		}
	}
	found, err := r.Import(ctx, selection)
	if err != nil {
		return nil, err
	}
	if err := r.declareImported(ctx, found.Jobs); err != nil {
		return nil, err
	}
	if err := r.withoutAdoptionBlockers().switchOver(ctx, found.Jobs); err != nil {
		return nil, fmt.Errorf("the jobs are in keeptime.yaml, but not all are taken over; try again, or delete there any that the host refuses: %w", err)
	}
	return found, adoptionsOf(r.Config.Dir).Update(ctx, func(a *adoptions) error {
		for _, job := range found.Jobs {
			a.ByID[job.Original.ID] = adoption{Name: job.Name, Done: true}
		}
		if a.Left == nil {
			a.Left = map[string][]string{}
		}
		maps.Copy(a.Left, found.left)
		maps.DeleteFunc(a.ByID, func(_ string, a adoption) bool { return !a.Done }) // its original is gone
		return nil
	})
}

func (r *Reconciler) reload() error {
	cfg, err := config.Load(r.Config.Dir)
	if err == nil {
		r.Config = cfg
	}
	return err
}

// declareImported writes the profile and the jobs' variables, and then their entries.
func (r *Reconciler) declareImported(ctx context.Context, jobs []ImportedJob) error {
	err := adoptionsOf(r.Config.Dir).Update(ctx, func(a *adoptions) error {
		if a.ByID == nil {
			a.ByID = map[string]adoption{}
		}
		for _, job := range jobs {
			a.ByID[job.Original.ID] = adoption{Name: job.Name}
		}
		return nil
	})
	if err != nil {
		return err
	}
	var entries []config.Entry
	for _, job := range jobs {
		if job.YAML != nil {
			entries = append(entries, job.Entry)
		}
		if job.Rhythm != nil {
			if err := job.Rhythm.Perform(ctx); err != nil {
				return err
			}
		}
		if job.SecretsFile != "" {
			if err := writeSecrets(job); err != nil {
				return err
			}
		}
	}
	if err := config.AddJobs(r.Config.Dir, entries); err != nil {
		return err
	}
	return r.reload()
}

// switchOver has the host put each declared job in the place of its original.
func (r *Reconciler) switchOver(ctx context.Context, jobs []ImportedJob) error {
	jobs = slices.DeleteFunc(slices.Clone(jobs), func(job ImportedJob) bool { return job.Original.ID == noOriginal })
	if len(jobs) == 0 {
		return nil
	}
	var scope Scope
	for _, job := range jobs {
		scope.Names = append(scope.Names, job.Name)
	}
	declared := r.Declare()
	plan, err := r.planHere(ctx, declared, scope)
	if err != nil {
		return err
	}
	successors := map[string]adapters.Job{}
	for _, job := range plan.Desired {
		successors[job.Name()] = job
	}
	var pairs []adapters.Adoption
	for _, job := range jobs {
		if successor, ok := successors[job.Name]; ok {
			pairs = append(pairs, adapters.Adoption{Original: job.Original, Successor: successor})
		} else {
			err = errors.Join(err, fmt.Errorf("%s cannot be installed here", job.Name))
		}
	}
	if err := cmp.Or(plan.Err(), err); err != nil {
		return err
	}
	// The record dates the jobs from now, so that none catches up a slot that its original has run.
	if err := r.record(ctx, plan, declared, scope); err != nil {
		return err
	}
	return r.Target().Importer.Adopt(ctx, pairs)
}
