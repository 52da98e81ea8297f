package reconcile

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"keeptime/adapters"
)

// Found is one installed job, looked up by name.
type Found struct {
	adapters.Installed
	Name     string
	Warnings []string
}

// Find returns an installed job, with a warning if it is not as declared.
func (r *Reconciler) Find(ctx context.Context, name string) (Found, error) {
	plan, err := r.planHere(ctx, r.Declare(), Scope{Names: []string{name}})
	if err != nil {
		return Found{}, err
	}
	if plan.OtherWorkspace != "" {
		return Found{}, plan.Err()
	}
	i := slices.IndexFunc(plan.Installed, func(job adapters.Installed) bool { return r.Name(job.Key) == name })
	if i < 0 {
		if err := errors.Join(r.checkNames([]string{name}, plan.Installed), plan.Err()); err != nil {
			return Found{}, err
		}
		return Found{}, fmt.Errorf("%s is not installed in %s; run `reconcile apply` first", name, plan.Host)
	}
	found := Found{Installed: plan.Installed[i], Name: name, Warnings: plan.Warnings}
	if plan.Pending() > 0 || len(plan.Blockers) > 0 {
		found.Warnings = append(found.Warnings, "the installed "+name+" is not as declared; see `reconcile plan`")
	}
	return found, nil
}

// Run runs an installed job now, as its host would. The run is nil for a dry run, and if the job never got to start.
func (r *Reconciler) Run(ctx context.Context, job Found, dryRun bool) (*adapters.Run, error) {
	if len(job.Command) == 0 && job.Prompt == "" {
		return nil, fmt.Errorf("the installed %s is damaged; run `reconcile apply` first", job.Name)
	}
	if dryRun {
		return nil, nil
	}
	run, err := r.Target().Executor.Run(ctx, job.Installed)
	if run.Outcome == "" {
		return nil, err
	}
	return &run, err
}

// History returns a job's recent runs, newest first.
func (r *Reconciler) History(ctx context.Context, job Found, limit int) ([]adapters.Run, error) {
	return r.Target().Executor.History(ctx, job.Installed, limit)
}
