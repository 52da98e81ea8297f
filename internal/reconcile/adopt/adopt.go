// Package adopt takes over the jobs that are already on a host, such as the lines of a crontab.
package adopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"keeptime/internal/reconcile"

	"keeptime/adapters"
	"keeptime/internal/config"
	"keeptime/internal/reconcile/foreign"
)

// adopter takes over the foreign jobs of one workspace's host.
type adopter struct{ *reconcile.Reconciler }

// Adopt adds the foreign jobs to keeptime.yaml, puts them in the place of their originals, and then installs any other
// new job, such as the heartbeat after `init`. If it is cut short at any point, the next call finishes it.
// The plan is that of the apply, or nil.
func Adopt(ctx context.Context, r *reconcile.Reconciler, selection Selection) (*Import, *reconcile.Plan, error) {
	found, err := adopter{r}.takeOver(ctx, selection)
	if err != nil {
		return nil, nil, err
	}
	var scope reconcile.Scope
	if found.Unapplied > 0 {
		scope.Names = []string{reconcile.DeliverJobName}
		for _, job := range found.Jobs {
			scope.Names = append(scope.Names, job.Name)
		}
	}
	plan, err := r.Apply(ctx, scope)
	return found, plan, err
}

func (r adopter) takeOver(ctx context.Context, selection Selection) (*Import, error) {
	unlock, err := r.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := r.reload(); err != nil { // another import may have held the lock
		return nil, err
	}
	// Whatever names were given, unfinished adoptions are finished too.
	if len(selection.Names) > 0 {
		adopted, _ := foreign.File(r.Config.Dir).Load() // Find reports the damage
		for name := range adopted.Unfinished() {
			if r.declares(name) {
				selection.Names = append(selection.Names, name)
			}
		}
	}
	found, err := Find(ctx, r.Reconciler, selection)
	if err != nil {
		return nil, err
	}
	if err := r.declareImported(ctx, found.Jobs); err != nil {
		return nil, err
	}
	if err := r.switchOver(ctx, found.Jobs); err != nil {
		return nil, fmt.Errorf("the jobs are in keeptime.yaml, but not all are taken over; try again, or delete there any that the host refuses: %w", err)
	}
	return found, foreign.File(r.Config.Dir).Update(ctx, func(a *foreign.Adoptions) error {
		for _, job := range found.Jobs {
			a.ByID[job.Original.ID] = foreign.Adoption{Name: job.Name, Done: true}
		}
		if a.Left == nil {
			a.Left = map[string][]string{}
		}
		maps.Copy(a.Left, found.left)
		maps.DeleteFunc(a.ByID, func(_ string, a foreign.Adoption) bool { return !a.Done }) // its original is gone
		return nil
	})
}

func (r adopter) reload() error {
	cfg, err := config.Load(r.Config.Dir)
	if err == nil {
		r.Config = cfg
	}
	return err
}

// declareImported writes the profile and the jobs' variables, and then their entries.
func (r adopter) declareImported(ctx context.Context, jobs []Job) error {
	err := foreign.File(r.Config.Dir).Update(ctx, func(a *foreign.Adoptions) error {
		if a.ByID == nil {
			a.ByID = map[string]foreign.Adoption{}
		}
		for _, job := range jobs {
			a.ByID[job.Original.ID] = foreign.Adoption{Name: job.Name}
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
func (r adopter) switchOver(ctx context.Context, jobs []Job) error {
	jobs = slices.DeleteFunc(slices.Clone(jobs), func(job Job) bool { return job.Original.ID == noOriginal })
	if len(jobs) == 0 {
		return nil
	}
	scope := reconcile.Scope{Importing: true}
	for _, job := range jobs {
		scope.Names = append(scope.Names, job.Name)
	}
	plan, err := r.PlanHere(ctx, scope)
	if err != nil {
		return err
	}
	var pairs []adapters.Adoption
	for _, job := range jobs {
		if successor, ok := plan.Wanted(r.Config.Prefix() + job.Name); ok {
			pairs = append(pairs, adapters.Adoption{Original: job.Original, Successor: successor})
		} else {
			err = errors.Join(err, fmt.Errorf("%s cannot be installed here", job.Name))
		}
	}
	if err := cmp.Or(plan.Err(), err); err != nil {
		return err
	}
	// The record dates the jobs from now, so that none catches up a slot that its original has run.
	if err := r.Record(ctx, plan); err != nil {
		return err
	}
	return r.Target().Importer.Adopt(ctx, pairs)
}
