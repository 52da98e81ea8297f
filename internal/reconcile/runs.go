package reconcile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/envfile"
	"keeptime/internal/workspace"
)

// Found is one job, looked up by name.
type Found struct {
	adapters.Installed
	Name     string
	Warnings []string
	// NotApplied is true if the host does not hold the job yet. Installed then has the declared one.
	NotApplied bool
}

// Find returns an installed job, with a warning if it is not as declared, or else a declared one.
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
		return r.findDeclared(plan, name)
	}
	found := Found{Installed: plan.Installed[i], Name: name, Warnings: plan.Warnings}
	if plan.Pending() > 0 || len(plan.Blockers) > 0 {
		found.Warnings = append(found.Warnings, "the installed "+name+" is not as declared; see `reconcile plan`")
	}
	return found, nil
}

// findDeclared returns a job that has not been applied, as Keeptime itself can run it.
func (r *Reconciler) findDeclared(plan *Plan, name string) (Found, error) {
	if err := errors.Join(r.checkNames([]string{name}, plan.Installed), joinBlockers(plan.Blockers)); err != nil {
		return Found{}, err
	}
	i := slices.IndexFunc(plan.Desired, func(job adapters.Job) bool { return r.Name(job.Key) == name })
	// A command that is meant for a container must not run on this machine.
	if i < 0 || len(plan.Desired[i].Command) == 0 || r.Target().Kind.Containers {
		return Found{}, fmt.Errorf("%s is not installed in %s; run `reconcile apply` first", name, plan.Host)
	}
	found := Found{Installed: adapters.Installed{Job: plan.Desired[i]}, Name: name, NotApplied: true}
	found.HostVariables = plan.hostVariables
	found.Dir = cmp.Or(found.Dir, found.Workspace)
	found.Unlimited = found.Timeout == 0
	warning := name + " is not applied yet"
	if r.Target().DisablesToPause() {
		warning += ", so it runs here, and not in " + plan.Host
	}
	found.Warnings = append(slices.Clone(plan.Warnings), warning+"; `reconcile apply` schedules it")
	return found, nil
}

// VariableNames lists what the host, the env files and the job itself set. The error names files that cannot be read.
func (f Found) VariableNames() ([]string, error) {
	names := slices.AppendSeq([]string{workspace.EnvWorkspace, workspace.EnvJob}, maps.Keys(f.Env))
	for _, variable := range f.HostVariables {
		name, _, _ := strings.Cut(variable, "=")
		names = append(names, name)
	}
	var problems []error
	for _, file := range f.EnvFiles {
		variables, err := envfile.Read(file, nil)
		names = slices.AppendSeq(names, maps.Keys(variables))
		problems = append(problems, err)
	}
	slices.Sort(names)
	return slices.Compact(names), errors.Join(problems...)
}

func (r *Reconciler) executorOf(job Found) adapters.Executor {
	if job.NotApplied {
		return r.Hosts.Ticker
	}
	return r.Target()
}

// Run runs a job now, as its host would. The run is nil for a dry run, and if the job never got to start.
func (r *Reconciler) Run(ctx context.Context, job Found, dryRun bool) (*adapters.Run, error) {
	if len(job.Command) == 0 && job.Prompt == "" && job.Native.Event == "" && job.Native.Script == "" {
		return nil, fmt.Errorf("the installed %s is damaged; run `reconcile apply` first", job.Name)
	}
	if dryRun {
		return nil, nil
	}
	run, err := r.executorOf(job).Run(ctx, job.Installed)
	if run.Outcome == "" {
		return nil, err
	}
	return &run, err
}

// History returns a job's recent runs, newest first.
func (r *Reconciler) History(ctx context.Context, job Found, limit int) ([]adapters.Run, error) {
	_, runs, err := r.executorOf(job).Runs(ctx, job.Installed, adapters.Want{Runs: limit, Output: true})
	return runs, err
}

// NamedRun is a run of one job among several.
type NamedRun struct {
	Job string `json:"job"`
	adapters.Run
}

// AllHistory returns up to limit runs of each installed job, newest first. With an error about single jobs, it still
// returns the rest.
func (r *Reconciler) AllHistory(ctx context.Context, limit int) ([]NamedRun, error) {
	plan, err := r.planHere(ctx, r.Declare(), Scope{})
	if err != nil {
		return nil, err
	}
	if plan.OtherWorkspace != "" {
		return nil, plan.Err()
	}
	var all []NamedRun
	var problems []error
	seen := map[string]bool{}
	for _, job := range plan.Installed {
		if seen[job.Key] && !r.Target().DisablesToPause() { // duplicates share one history there
			continue
		}
		seen[job.Key] = true
		_, runs, err := r.Target().Runs(ctx, job, adapters.Want{Runs: limit, Output: true})
		problems = append(problems, err)
		for _, run := range runs {
			all = append(all, NamedRun{r.Name(job.Key), run})
		}
	}
	slices.SortStableFunc(all, func(a, b NamedRun) int { return b.Started.Compare(a.Started) })
	return all, errors.Join(problems...)
}
