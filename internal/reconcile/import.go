package reconcile

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/errs"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/owner/ontology"
	"keeptime/internal/schedule"
	"keeptime/internal/workspace"
)

// Import is what could be taken over from the host's foreign jobs.
type Import struct {
	Host    string
	Jobs    []ImportedJob
	LeftOut []adapters.Foreign
	// OnlyWakes is that of the host. Such a host lets a job overlap itself, which an imported one no longer does.
	OnlyWakes bool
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
		return nil, fmt.Errorf("jobs cannot be imported from the host %s", r.Place.Host)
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
	namer, twins := r.newNamer(plan.Installed), newTwinIndex(declared.Jobs, adopted)
	for _, original := range r.importRhythm(ctx, result, foreign, names) {
		isOff := original.Adopted || original.Job.Disabled
		earlier, known := adopted.ByID[original.ID]
		if original.Adopted && !known || known && isOff && earlier.Done {
			continue
		}
		if known && r.declares(earlier.Name) { // an earlier call was cut short, or someone has switched the original on again
			result.Jobs = append(result.Jobs, ImportedJob{Entry: workspace.Entry{Name: earlier.Name}, Original: original})
			continue
		}
		if twin, found := twins.claim(original); found && original.LeftOut == "" {
			if !isOff {
				result.Jobs = append(result.Jobs, ImportedJob{Entry: workspace.Entry{Name: twin.Name()}, Original: original})
			}
			continue
		}
		if original.LeftOut == "" {
			job, err := r.importJob(original, namer.take(original.Name), &declared)
			if err == nil {
				result.Jobs = append(result.Jobs, job)
				continue
			}
			original.LeftOut = text.OneLine(strings.Join(errs.Messages(err), "; "))
		}
		result.LeftOut = append(result.LeftOut, original)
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

// importJob writes a foreign job's entry. If the host has no room for its variables, it tries again with all of them
// in the file.
func (r *Reconciler) importJob(original adapters.Foreign, name string, d *Declaration) (ImportedJob, error) {
	job, err := r.writeEntry(original, name, d, text.LooksSecret)
	if err != nil {
		if roomier, retryErr := r.writeEntry(original, name, d, func(string, string) bool { return true }); retryErr == nil {
			return roomier, nil
		}
	}
	return job, err
}

func (r *Reconciler) writeEntry(original adapters.Foreign, name string, d *Declaration, goesToFile func(name, value string) bool) (ImportedJob, error) {
	imported := ImportedJob{Entry: workspace.Entry{Name: name}, Original: original, Secrets: map[string]string{}}
	job := original.Job
	job.Env = map[string]string{}
	for variable, value := range original.Job.Env {
		if variable != "PATH" && goesToFile(variable, value) {
			imported.Secrets[variable] = value
		} else {
			job.Env[variable] = value
		}
	}
	if len(imported.Secrets) > 0 {
		content, err := workspace.FormatEnvFile(imported.Secrets)
		if err != nil {
			return imported, err
		}
		imported.SecretsFile = r.secretsFile(name, content)
		job.EnvFiles = []string{imported.SecretsFile}
	}
	// On a full scheduler an alert changes how the job is started, so a default one is not applied unasked.
	imported.YAML = r.Config.JobYAML(job, r.Target().OnlyWakes)
	extra, err := r.verifyEntry(imported.Entry, job, d)
	if len(extra) > 0 {
		imported.Original.Notes = append(slices.Clip(original.Notes), "it also gets these variables from `defaults:`: "+strings.Join(extra, ", "))
	}
	return imported, err
}

// secretsFile picks a path that is free, or that holds this content from a call that was cut short.
func (r *Reconciler) secretsFile(name, content string) string {
	for n := 1; ; n++ {
		path := filepath.Join(string(r.Config.Dir), "secrets", numbered(name, n)+".env")
		if old, _ := safefile.Read(path, safefile.StoreLimit); !safefile.Exists(path) || string(old) == content {
			return path
		}
	}
}

// verifyEntry reads an entry back, and fails unless it declares the wanted job. It returns the names of the variables
// that the defaults add, which an entry has no way to refuse.
func (r *Reconciler) verifyEntry(entry workspace.Entry, want adapters.Job, d *Declaration) (extra []string, err error) {
	declared, err := r.Config.ParseEntry(entry)
	if err != nil {
		return nil, err
	}
	got, err := r.hostJob(declared, d)
	if err != nil {
		return nil, err
	}
	want.Key, want.Workspace, want.Offset, want.Alert, want.AlertAfter = got.Key, got.Workspace, got.Offset, got.Alert, got.AlertAfter
	want.Env = maps.Clone(want.Env)
	for name, value := range got.Env {
		if _, wanted := want.Env[name]; !wanted && (name != "PATH" || declared.Env[name] != "") {
			want.Env[name] = value
			if _, isDefault := declared.Env[name]; isDefault {
				extra = append(extra, name)
			}
		}
	}
	// One schedule has several spellings.
	if cron, err := schedule.ParseCron(want.Cron); err == nil {
		want.Cron = cron.String()
	}
	want, err = r.Target().Host.Normalize(want)
	if err != nil {
		return nil, err
	}
	var fields []string
	for _, difference := range differences(adapters.Installed{Job: want}, got) {
		fields = append(fields, difference.Field)
	}
	if len(fields) > 0 {
		return nil, fmt.Errorf("keeptime.yaml cannot say exactly what it does (%s)", strings.Join(fields, ", "))
	}
	slices.Sort(extra)
	return extra, nil
}
