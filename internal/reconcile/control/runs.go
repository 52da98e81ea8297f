// Package control works on installed jobs without changing what is declared: it runs, pauses and resumes them, and
// reads their logs.
package control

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
	"keeptime/internal/health"
	"keeptime/internal/reconcile"
	"keeptime/internal/tick"
	"keeptime/internal/workspace"
)

// Found is one job, looked up by name. If the host does not hold it yet, it is the declared one.
type Found struct {
	adapters.Installed
	Name     string
	Warnings []string
	executor adapters.Executor
	// local reaches the runs that go through reconcile, whichever host starts them.
	local *tick.Ticker
	// others are all the installed jobs.
	others []adapters.Installed
}

// Find returns an installed job, with a warning if it is not as declared, or else a declared one.
func Find(ctx context.Context, r *reconcile.Reconciler, name string) (Found, error) {
	plan, err := r.PlanOwn(ctx, reconcile.Scope{Names: []string{name}})
	if err != nil {
		return Found{}, err
	}
	installed, isInstalled := adapters.Find(plan.Installed, r.Config.Prefix()+name)
	if !isInstalled {
		return findDeclared(r, plan, name)
	}
	found := Found{Installed: installed, Name: name, Warnings: plan.HostWarnings, executor: r.Target(), local: &tick.Ticker{Clock: r.Clock}, others: plan.Installed}
	if plan.Pending() > 0 || len(plan.Blockers) > 0 {
		found.Warnings = append(found.Warnings, "the installed "+name+" is not as declared; see `reconcile plan`")
	}
	return found, nil
}

// findDeclared returns a job that has not been applied, as Keeptime itself can run it.
func findDeclared(r *reconcile.Reconciler, plan *reconcile.Plan, name string) (Found, error) {
	if err := reconcile.JoinBlockers(plan.Blockers); err != nil {
		return Found{}, err
	}
	job, _ := plan.Wanted(r.Config.Prefix() + name)
	// A command that is meant for a container must not run on this machine.
	if len(job.Command) == 0 || r.Target().Kind.Containers {
		return Found{}, notInstalled(name, plan)
	}
	job.Dir, job.Unlimited = cmp.Or(job.Dir, job.Workspace), job.Timeout == 0
	warning := name + " is not applied yet"
	if r.Target().Gateway != nil {
		warning += ", so it runs here, and not in " + plan.Host
	}
	return Found{
		Installed: adapters.Installed{Job: job, HostVariables: plan.HostVariables}, Name: name, executor: r.Hosts.Ticker, local: &tick.Ticker{Clock: r.Clock},
		Warnings: append(plan.HostWarnings, warning+"; `reconcile apply` schedules it"),
	}, nil
}

func notInstalled(name string, plan *reconcile.Plan) error {
	return fmt.Errorf("%s is not installed in %s; run `reconcile apply` first", name, plan.Host)
}

// VariableNames lists what the host, the env files and the job itself set. The error names files that cannot be read.
func (job Found) VariableNames() ([]string, error) {
	names := slices.AppendSeq([]string{workspace.EnvWorkspace, workspace.EnvJob}, maps.Keys(job.Env))
	for _, variable := range job.HostVariables {
		name, _, _ := strings.Cut(variable, "=")
		names = append(names, name)
	}
	var problems []error
	for _, file := range job.EnvFiles {
		variables, err := envfile.Read(file, nil)
		names = slices.AppendSeq(names, maps.Keys(variables))
		problems = append(problems, err)
	}
	slices.Sort(names)
	return slices.Compact(names), errors.Join(problems...)
}

// Run runs a job now, as its host would. The run is nil for a dry run, and if the job never got to start.
func (job Found) Run(ctx context.Context, request tick.Request, dryRun bool) (*adapters.Run, error) {
	if len(job.Command) == 0 && job.Prompt == "" && job.Native.Event == "" && job.Native.Script == "" {
		return nil, fmt.Errorf("the installed %s is damaged; run `reconcile apply` first", job.Name)
	}
	if dryRun {
		return nil, nil
	}
	if job.Followed || len(job.After) > 0 {
		withdraw, err := job.local.Request(ctx, job.Job, request)
		if err != nil {
			return nil, err
		}
		defer withdraw()
	}
	run, err := job.executor.Run(ctx, job.Installed)
	if run.Outcome == "" {
		if err == nil && !request.IfReady {
			err = fmt.Errorf("%s was paused or removed while it waited to start, and did not run", job.Name)
		}
		return nil, err
	}
	return new(health.WithVerdict(run, run.Output)), err
}

// History returns the selected runs of a job, newest first.
func (job Found) History(ctx context.Context, which Selection) ([]adapters.Run, error) {
	return which.read(ctx, workspace.Dir(job.Workspace), job.executor, job.Installed)
}

// NamedRun is a run of one job among several.
type NamedRun struct {
	Job string `json:"job"`
	adapters.Run
}

// AllHistory returns the selected runs of each installed job, newest first. With an error about single jobs, it still
// returns the rest.
func AllHistory(ctx context.Context, r *reconcile.Reconciler, which Selection) ([]NamedRun, error) {
	plan, err := r.PlanOwn(ctx, reconcile.Scope{})
	if err != nil {
		return nil, err
	}
	var all []NamedRun
	var problems []error
	seen := map[NamedRun]string{} // the ID of the job that gave each run; duplicates of one key may share a history
	for _, job := range plan.Installed {
		runs, err := which.read(ctx, r.Config.Dir, r.Target(), job)
		problems = append(problems, err)
		for _, run := range runs {
			if named := (NamedRun{r.Name(job.Key), run}); cmp.Or(seen[named], job.ID) == job.ID {
				all, seen[named] = append(all, named), job.ID
			}
		}
	}
	slices.SortStableFunc(all, func(a, b NamedRun) int { return b.Started.Compare(a.Started) })
	return all, errors.Join(problems...)
}
