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
	"keeptime/internal/config"
	"keeptime/internal/owner/ontology"
)

// Import is what could be taken over from the host's foreign jobs.
type Import struct {
	Host    string
	Jobs    []ImportedJob
	LeftOut []adapters.Foreign
	// OnlyWakes is that of the host. Such a host lets a job overlap itself, which an imported one no longer does.
	OnlyWakes bool
	// Unapplied counts the changes that keeptime.yaml already asked for, and that are left to an apply.
	Unapplied int

	left map[string][]string // for adoptions.Left
}

// ImportedJob is one foreign job, and what takes its place.
type ImportedJob struct {
	config.Entry // its YAML is nil if keeptime.yaml declares the job already
	Original     adapters.Foreign
	// Secrets are the variables that go into the file SecretsFile, and not into keeptime.yaml.
	Secrets     map[string]string
	SecretsFile string
	// Rhythm is set for the reminder, which the profile declares once this has been performed.
	Rhythm *ontology.Takeover
}

// Selection says which foreign jobs to import.
type Selection struct {
	Names []string // the names that they would get; none means all
	// AsOperator includes those that have only a chat's rights; see adapters.Foreign.ChatRights.
	AsOperator bool
}

const (
	chatRightsReason = "it runs with the rights of the chat that made it, and a copy would have the operator's, with the same tools; " +
		"give --as-operator to accept that"
	chatRightsNote = "it keeps its list of tools, but uses them with the operator's rights, and no longer with those of its chat"
)

// Import reads the host's foreign jobs. It writes nothing.
func (r *Reconciler) Import(ctx context.Context, selection Selection) (*Import, error) {
	names := selection.Names
	host, ok := r.Target().Importer, r.Target().Importer != nil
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

	result := &Import{Host: plan.Host, OnlyWakes: !r.Target().DisablesToPause()}
	im := importer{
		Reconciler: r, declared: &declared, namer: r.newNamer(plan.Installed), secrets: newSecretFiles(r.Config.Dir),
		twins: newTwinIndex(declared.Jobs, foreign, adopted), putBack: r.findPutBack(declared.Jobs, foreign, adopted),
	}
	for _, original := range r.importRhythm(ctx, result, foreign, names) {
		earlier, known := adopted.ByID[original.ID]
		switch {
		case original.Adopted && !known, known && isOff(original) && earlier.Done:
		case known && r.declares(earlier.Name) && (!earlier.Done || earlier.Name == config.ReminderName):
			// An earlier call was cut short, or someone has switched the original reminder on again.
			result.Jobs = append(result.Jobs, ImportedJob{Entry: config.Entry{Name: earlier.Name}, Original: original})
		case original.LeftOut != "":
			result.LeftOut = append(result.LeftOut, original)
		default:
			job, err := im.offer(original, names) // even if it is then left out, so that no other job's name depends on that
			if err == nil && original.ChatRights && job.YAML != nil {
				job.Original.Notes = append(job.Original.Notes, chatRightsNote)
				if !selection.AsOperator {
					err = errors.New(chatRightsReason)
				}
			}
			if err != nil {
				original.LeftOut = text.OneLine(strings.Join(errs.Messages(err), "; "))
				result.LeftOut = append(result.LeftOut, original)
			} else if job.YAML != nil || !isOff(original) {
				result.Jobs = append(result.Jobs, job)
			}
		}
	}
	err = r.selectImports(result, names)
	result.Unapplied = countUnapplied(plan, foreign, adopted, result.Jobs)
	result.left = leftBeside(result.Jobs, slices.DeleteFunc(foreign, func(f adapters.Foreign) bool { return im.putBack[f.ID].Key != "" }))
	return result, err
}

// countUnapplied counts the changes that an import must not make unasked: updates, removals, and new jobs whose twin
// stays live.
func countUnapplied(plan *Plan, foreign []adapters.Foreign, adopted adoptions, imported []ImportedJob) (count int) {
	switchedOff := map[string]bool{}
	for _, job := range imported {
		switchedOff[job.Original.ID] = true
	}
	hasTwin := map[string]bool{}
	twins := newTwinIndex(plan.Desired, foreign, adopted)
	for _, f := range foreign {
		for _, job := range twins[workOf(f.Job)] {
			hasTwin[job.Key] = hasTwin[job.Key] || !isOff(f) && !switchedOff[f.ID] && sameTimes(*job, f.Job)
		}
	}
	for _, change := range plan.Changes {
		if change.Action != adapters.Create || hasTwin[change.Key] {
			count++
		}
	}
	return count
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
		case name == config.ReminderName: // there is no rhythm to take over
		default:
			problems = append(problems, fmt.Errorf("there is no job %q to import; %s", name, text.Suggest(name, offered)))
		}
	}
	result.Jobs = slices.DeleteFunc(result.Jobs, func(job ImportedJob) bool { return !slices.Contains(names, job.Name) })
	result.LeftOut = nil
	return errors.Join(problems...)
}

func isOff(f adapters.Foreign) bool { return f.Adopted || f.Job.Disabled }
