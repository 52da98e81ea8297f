package reconcile

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
)

// installed finds a job on the host, and warns if it is not as declared.
func (r *Reconciler) installed(ctx context.Context, name string) (adapters.Installed, []string, error) {
	plan, _, err := r.firstPlan(ctx, Scope{Names: []string{name}})
	if err != nil {
		return adapters.Installed{}, nil, err
	}
	if plan.Rival != "" {
		return adapters.Installed{}, nil, plan.Err()
	}
	i := slices.IndexFunc(plan.Installed, func(job adapters.Installed) bool { return r.Name(job.Key) == name })
	if i < 0 {
		if err := errors.Join(r.checkNames([]string{name}, plan.Installed), plan.Err()); err != nil {
			return adapters.Installed{}, nil, err
		}
		return adapters.Installed{}, nil, fmt.Errorf("%s is not installed in %s; run `reconcile apply` first", name, plan.Host)
	}
	if plan.Pending() > 0 || len(plan.Blockers) > 0 {
		plan.Warnings = append(plan.Warnings, "the installed "+name+" is not as declared; see `reconcile plan`")
	}
	return plan.Installed[i], plan.Warnings, nil
}

// Run runs an installed job now, as its host would.
func (r *Reconciler) Run(ctx context.Context, name string, dryRun bool) (cli.Result, error) {
	job, warnings, err := r.installed(ctx, name)
	switch {
	case err != nil:
		return cli.Result{}, err
	case len(job.Command) == 0 && job.Prompt == "":
		return cli.Result{}, fmt.Errorf("the installed %s is damaged; run `reconcile apply` first", name)
	case dryRun:
		return cli.Result{Warnings: warnings, Summary: "Would run " + name + "."}, nil
	}
	run, err := r.Target().Executor.Run(ctx, job)
	if run.Outcome == "" {
		return cli.Result{}, err
	}
	result := cli.Result{Warnings: warnings, Data: struct {
		Run adapters.Run `json:"run"`
	}{run}}
	if output := strings.TrimRight(run.Output, "\n"); output != "" {
		result.Details = []string{output}
	}
	if run.DeliveryError != "" {
		result.Warnings = append(result.Warnings, "its message was not delivered: "+run.DeliveryError)
	}
	if run.Outcome != adapters.OK {
		return result, errors.Join(errors.New(name+" "+run.String()), err)
	}
	result.Summary = name + " " + run.String() + "."
	return result, err
}

// Logs shows a job's recent runs, oldest first.
func (r *Reconciler) Logs(ctx context.Context, name string, limit int) (cli.Result, error) {
	job, warnings, err := r.installed(ctx, name)
	if err != nil {
		return cli.Result{}, err
	}
	runs, err := r.Target().Executor.History(ctx, job, limit)
	if err != nil {
		return cli.Result{}, err
	}
	result := cli.Result{Warnings: warnings, Summary: fmt.Sprintf("%s of %s, with times in %s.", text.Count(len(runs), "run"), name, job.Zone), Data: struct {
		Runs []adapters.Run `json:"runs"`
	}{cli.List(runs)}}
	if len(runs) == 0 {
		result.Summary = name + " has not run yet."
	}
	for _, run := range slices.Backward(runs) {
		took := text.Duration(time.Duration(run.DurationMS) * time.Millisecond)
		result.Details = append(result.Details, strings.TrimSpace(strings.Join([]string{localTime(run.Started, job.Zone), resultOf(run), took, run.Error, run.DeliveryError}, "  ")))
		if strings.TrimSpace(run.Output) != "" {
			result.Details = append(result.Details, text.Prefix("    ", run.Output))
		}
	}
	return result, nil
}
