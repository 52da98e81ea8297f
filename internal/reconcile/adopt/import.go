package adopt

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
	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/foreign"
)

// Import is what could be taken over from the host's foreign jobs.
type Import struct {
	Host    string
	Jobs    []Job
	LeftOut []adapters.Foreign
	// Unapplied counts the changes that keeptime.yaml already asked for, and that are left to an apply.
	Unapplied int

	left map[string][]string // for foreign.Adoptions.Left
}

// Job is one foreign job, and what takes its place.
type Job struct {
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

// Find reads the host's foreign jobs. It writes nothing.
func Find(ctx context.Context, reconciler *reconcile.Reconciler, selection Selection) (*Import, error) {
	r, names := adopter{reconciler}, selection.Names
	host := r.Target().Importer
	if host == nil {
		return nil, fmt.Errorf("jobs cannot be imported from the host %s; write them in keeptime.yaml by hand", r.Place.Host)
	}
	adopted, err := foreign.File(r.Config.Dir).Load()
	if err != nil {
		return nil, err
	}
	plan, err := r.PlanOwn(ctx, reconcile.Scope{Importing: true})
	if err != nil {
		return nil, err
	}
	others, err := host.Foreign(ctx)
	if err != nil {
		return nil, err
	}

	result := &Import{Host: plan.Host}
	im := importer{
		adopter: r, namer: r.newNamer(plan.Installed), secrets: newSecretFiles(r.Config.Dir), forHost: r.HostForm(),
		copies: foreign.IndexByWork(plan.Desired, others, adopted), putBack: adopted.PutBack(r.Config, plan.Desired, others),
	}
	for _, original := range r.importRhythm(ctx, result, others, names) {
		earlier, known := adopted.ByID[original.ID]
		switch {
		case original.Adopted && !known, known && !original.IsLive() && earlier.Done:
		case known && r.declares(earlier.Name) && (!earlier.Done || earlier.Name == config.ReminderName):
			// An earlier call was cut short, or someone has switched the original reminder on again.
			result.Jobs = append(result.Jobs, Job{Entry: config.Entry{Name: earlier.Name}, Original: original})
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
			} else if job.YAML != nil || original.IsLive() {
				result.Jobs = append(result.Jobs, job)
			}
		}
	}
	err = r.selectImports(result, names)
	result.Unapplied = countUnapplied(plan, others, adopted, result.Jobs)
	var originals []adapters.Foreign
	for _, job := range result.Jobs {
		originals = append(originals, job.Original)
	}
	result.left = foreign.LeftBeside(originals, slices.DeleteFunc(others, func(f adapters.Foreign) bool { return im.putBack[f.ID].Key != "" }))
	return result, err
}

// countUnapplied counts the changes that an import must not make unasked: updates, removals, and new jobs whose foreign copy
// stays live.
func countUnapplied(plan *reconcile.Plan, others []adapters.Foreign, adopted foreign.Adoptions, imported []Job) (count int) {
	switchedOff := map[string]bool{}
	for _, job := range imported {
		switchedOff[job.Original.ID] = true
	}
	hasCopy := map[string]bool{}
	copies := foreign.IndexByWork(plan.Desired, others, adopted)
	for _, f := range others {
		for _, job := range copies.Of(f) {
			hasCopy[job.Key] = hasCopy[job.Key] || f.IsLive() && !switchedOff[f.ID] && foreign.SameTimes(*job, f.Job)
		}
	}
	for _, change := range plan.Changes {
		if change.Action != adapters.Create || hasCopy[change.Key] {
			count++
		}
	}
	return count
}

// selectImports keeps only the named jobs, if any are named. A name that is declared already selects nothing.
func (r adopter) selectImports(result *Import, names []string) error {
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
	result.Jobs = slices.DeleteFunc(result.Jobs, func(job Job) bool { return !slices.Contains(names, job.Name) })
	result.LeftOut = nil
	return errors.Join(problems...)
}
