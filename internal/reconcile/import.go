package reconcile

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/owner/ontology"
	"keeptime/internal/workspace"
)

// Import is what could be taken over from the host's foreign jobs.
type Import struct {
	Host    string
	Jobs    []ImportedJob
	LeftOut []adapters.Foreign
	// OnlyWakes is that of the host. Such a host lets a job overlap itself, which an imported one no longer does.
	OnlyWakes bool
	// Unapplied counts the updates and removals that keeptime.yaml already asked for. They are left to an apply.
	Unapplied int
}

// ImportedJob is one foreign job, and what takes its place.
type ImportedJob struct {
	workspace.Entry // its YAML is nil if keeptime.yaml declares the job already
	Original        adapters.Foreign
	// Secrets are the variables that go into the file SecretsFile, and not into keeptime.yaml.
	Secrets     map[string]string
	SecretsFile string
	// Rhythm is set for the reminder, which the profile declares once this has been performed.
	Rhythm *ontology.Takeover
}

// Import reads the host's foreign jobs, or those that would get these names. It writes nothing.
func (r *Reconciler) Import(ctx context.Context, names []string) (*Import, error) {
	host, ok := r.Target().Host.(adapters.Importer)
	if !ok {
		return nil, fmt.Errorf("jobs cannot be imported from the host %s; write them in keeptime.yaml by hand", r.Place.Host)
	}
	adopted, err := adoptionsOf(r.Config.Dir).Load()
	if err != nil {
		return nil, err
	}
	declared := r.withoutAdoptionBlockers().Declare()
	plan, err := r.planHere(ctx, declared, Scope{})
	if err != nil {
		return nil, err
	}
	if plan.OtherWorkspace != "" {
		return nil, plan.Err()
	}
	foreign, err := host.Foreign(ctx)
	if err != nil {
		return nil, err
	}

	result := &Import{Host: plan.Host, OnlyWakes: r.Target().OnlyWakes}
	result.Unapplied = len(slices.DeleteFunc(slices.Clone(plan.Changes), func(c adapters.Change) bool { return c.Action == adapters.Create }))
	im := importer{r, &declared, r.newNamer(plan.Installed), newTwinIndex(declared.Jobs, foreign, adopted), newSecretFiles(r.Config.Dir)}
	for _, original := range r.importRhythm(ctx, result, foreign, names) {
		earlier, known := adopted.ByID[original.ID]
		switch {
		case original.Adopted && !known, known && isOff(original) && earlier.Done:
		case known && r.declares(earlier.Name) && (!earlier.Done || earlier.Name == workspace.ReminderName):
			// An earlier call was cut short, or someone has switched the original reminder on again.
			result.Jobs = append(result.Jobs, ImportedJob{Entry: workspace.Entry{Name: earlier.Name}, Original: original})
		case original.LeftOut != "":
			result.LeftOut = append(result.LeftOut, original)
		default:
			job, err := im.offer(original, names)
			if err != nil {
				original.LeftOut = text.OneLine(strings.Join(errs.Messages(err), "; "))
				result.LeftOut = append(result.LeftOut, original)
			} else if job.YAML != nil || !isOff(original) {
				result.Jobs = append(result.Jobs, job)
			}
		}
	}
	return result, r.selectImports(result, names)
}

// selectImports keeps only the named jobs, if any are named. A name that is declared already selects nothing.
func (r *Reconciler) selectImports(result *Import, names []string) error {
	if len(names) == 0 {
		return nil
	}
	var offered []string
	for _, job := range result.Jobs {
		offered = append(offered, job.Name)
	}
	var problems []error
	for _, name := range names {
		left := slices.IndexFunc(result.LeftOut, func(f adapters.Foreign) bool { return jobName(f.Name) == name })
		switch {
		case slices.Contains(offered, name), r.declares(name):
		case left >= 0:
			problems = append(problems, fmt.Errorf("%s cannot be imported: %s", name, result.LeftOut[left].LeftOut))
		case name == workspace.ReminderName: // there is no rhythm to take over
		default:
			problems = append(problems, fmt.Errorf("there is no job %q to import; %s", name, text.Suggest(name, offered)))
		}
	}
	result.Jobs = slices.DeleteFunc(result.Jobs, func(job ImportedJob) bool { return !slices.Contains(names, job.Name) })
	result.LeftOut = nil
	return errors.Join(problems...)
}

func isOff(f adapters.Foreign) bool { return f.Adopted || f.Job.Disabled }
