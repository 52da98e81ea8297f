package reconcile

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/workspace"
)

// Validate checks what can be checked without a host.
func (r *Reconciler) Validate() (cli.Result, error) {
	d := r.declare()
	if len(d.blockers) > 0 {
		return cli.Result{Warnings: d.advice}, blocked(d.blockers)
	}
	return cli.Result{Warnings: d.advice, Summary: fmt.Sprintf("%s is valid: %s.", r.Config.Dir.ConfigFile(), text.Count(len(d.jobs), "job"))}, nil
}

// Show prints the plan.
func (r *Reconciler) Show(ctx context.Context, scope Scope) (cli.Result, error) {
	plan, err := r.Plan(ctx, scope)
	if err == nil {
		err = r.checkNames(scope.Names, plan.Installed)
	}
	if err != nil {
		return cli.Result{}, err
	}
	result := plan.report("drift", "Plan for %s: %d to create, %d to update, %d to remove.")
	if scope.RemoveAll && plan.Pending() == 0 {
		result.Summary = plan.nothingToRemove()
	}
	return result, plan.Err()
}

// Check is Show for scripts: drift is exit 2.
func (r *Reconciler) Check(ctx context.Context) (cli.Result, error) {
	plan, err := r.Plan(ctx, Scope{})
	if err != nil {
		return cli.Result{}, err
	}
	result := plan.report("drift", "Drift in %s: %d to create, %d to update, %d to remove.")
	result.Found = plan.Pending() > 0
	return result, plan.Err()
}

// Apply converges, and reports what it did.
func (r *Reconciler) Apply(ctx context.Context, scope Scope) (cli.Result, error) {
	done, err := r.Converge(ctx, scope)
	if done == nil {
		return cli.Result{}, err
	}
	result := done.report("applied", "Applied to %s: %d created, %d updated, %d removed.")
	switch {
	case done.Pending() > 0:
	case err != nil:
		result.Summary = "Nothing was changed."
	case scope.RemoveAll:
		result.Summary = done.nothingToRemove()
	case len(scope.Names) > 0:
		result.Summary = fmt.Sprintf("In sync: %s in %s.", strings.Join(scope.Names, ", "), done.Host)
	}
	return result, err
}

func (p *Plan) nothingToRemove() string {
	return fmt.Sprintf("Nothing to remove: %s holds no job of this workspace.", p.Host)
}

type planData struct {
	Host     string            `json:"host"`
	Jobs     int               `json:"jobs"`
	Create   int               `json:"create"`
	Update   int               `json:"update"`
	Remove   int               `json:"remove"`
	Changes  []adapters.Change `json:"changes"`
	Blockers []Blocker         `json:"blockers"`
}

// report gives the changes, and a summary in the given form if there are any.
func (p *Plan) report(status, summary string) cli.Result {
	result := cli.Result{Status: status, Warnings: slices.Concat(p.Advice, p.Warnings)}
	data := planData{Host: p.Host, Jobs: len(p.Desired), Changes: make([]adapters.Change, 0, p.Pending()), Blockers: cli.List(p.Blockers)}
	count := map[adapters.Action]*int{adapters.Create: &data.Create, adapters.Update: &data.Update, adapters.Remove: &data.Remove}
	add := func(change adapters.Change, note string) {
		*count[change.Action]++
		data.Changes = append(data.Changes, change)
		result.Details = append(result.Details, describe(change, note)...)
	}
	declared := map[string]bool{}
	for _, job := range p.Desired {
		declared[job.Key] = true
	}
	for _, change := range p.Changes {
		if change.Action == adapters.Remove && declared[change.Key] {
			add(change, " (a duplicate)")
		} else {
			add(change, "")
		}
	}
	for _, former := range p.Former {
		for _, change := range former.Changes {
			add(change, " (from the old host, "+former.Host+")")
		}
	}
	result.Data, result.Summary = data, fmt.Sprintf(summary, p.Host, data.Create, data.Update, data.Remove)
	if p.Pending() == 0 && p.Err() == nil {
		result.Status, result.Summary = "ok", fmt.Sprintf("In sync: %s in %s.", text.Count(len(p.Desired), "job"), p.Host)
	}
	return result
}

func describe(change adapters.Change, note string) []string {
	mark := map[adapters.Action]string{adapters.Create: "+", adapters.Update: "~", adapters.Remove: "-"}[change.Action]
	lines := []string{mark + " " + string(change.Action) + " " + change.Key + note}
	for _, field := range change.Fields {
		switch {
		case change.Action == adapters.Update:
			lines = append(lines, "    "+field.Field+": "+shown(field.Old)+" → "+shown(field.New))
		case telling(field, change.New):
			lines = append(lines, "    "+field.Field+": "+shown(field.New))
		}
	}
	return lines
}

// telling leaves out of a creation what every job has.
func telling(field adapters.Difference, job adapters.Job) bool {
	switch field.Field {
	case "workspace", "env.PATH":
		return false
	case "dir":
		return job.Dir != job.Workspace
	case "timeout":
		return job.Timeout != workspace.DefaultTimeout
	}
	return !strings.HasPrefix(field.Field, "env.KEEPTIME_")
}

func shown(value string) string {
	return cmp.Or(strings.ReplaceAll(text.Printable(value), "\n", `\n`), "(none)")
}
