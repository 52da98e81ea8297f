package adopt

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/config"
	"keeptime/internal/reconcile/foreign"
	"keeptime/internal/schedule"
)

// importer works out what takes the place of each foreign job.
type importer struct {
	adopter
	namer   namer
	copies  foreign.Index
	putBack map[string]adapters.Job
	secrets secretFiles
	forHost func(config.Job) (adapters.Job, error)
}

// offer returns the declared job that already does the original's work, or else a new entry. If a declared one only
// resembles it, the user has to choose, by asking for the new entry by name.
func (r importer) offer(original adapters.Foreign, asked []string) (Job, error) {
	ours, found := r.copies.Claim(original)
	if !found {
		ours, found = r.putBack[original.ID]
	}
	if !found {
		return r.importJob(original, r.namer.take(original.Name))
	}
	same := Job{Entry: config.Entry{Name: ours.Name()}, Original: original}
	same.SecretsFile, same.Secrets = r.secrets.promised(ours, original.Job)
	fields := foreign.Differences(original.Job, ours, same.Secrets)
	if len(fields) == 0 {
		return same, nil
	}
	name := r.namer.take(original.Name)
	if slices.Contains(asked, name) {
		return r.importJob(original, name)
	}
	return same, fmt.Errorf("the declared job %[1]s resembles it, but differs in %[2]s. If they are one job, delete %[1]s from keeptime.yaml, "+
		"apply, and import again; if they are two, run `reconcile import --adopt %[3]s`", ours.Name(), strings.Join(fields, ", "), name)
}

// staysInEntry has the variables that say where and how a command is started. Keeptime needs their values for that.
var staysInEntry = []string{"HOME", "PATH", "SHELL"}

// importJob writes a foreign job's entry. Its variables go into a private file, because an entry's `env` ends up on a
// command line, and so in `ps` and the system's log.
func (r importer) importJob(original adapters.Foreign, name string) (Job, error) {
	imported := Job{Entry: config.Entry{Name: name}, Original: original, Secrets: map[string]string{}}
	job := original.Job
	job.Env = map[string]string{}
	for variable, value := range original.Job.Env {
		if slices.Contains(staysInEntry, variable) {
			job.Env[variable] = value
		} else {
			imported.Secrets[variable] = value
		}
	}
	if len(imported.Secrets) > 0 {
		path, err := r.secrets.pathFor(imported.Secrets)
		if err != nil {
			return imported, err
		}
		imported.SecretsFile, job.EnvFiles = path, []string{path}
	}
	// On a gateway an alert changes how the job is started, so a default one is not applied unasked.
	imported.YAML = r.Config.JobYAML(job, r.Target().Gateway == nil)
	extra, err := r.verifyEntry(imported, job)
	if len(extra) > 0 {
		imported.Original.Notes = append(slices.Clip(original.Notes), "it also gets these variables from `defaults:`: "+strings.Join(extra, ", "))
	}
	return imported, err
}

// verifyEntry reads an entry back, and fails unless it declares the wanted job. It returns the names of the variables
// that the defaults add, which an entry has no way to refuse.
func (r importer) verifyEntry(imported Job, want adapters.Job) (extra []string, err error) {
	declared, err := r.Config.ParseEntry(imported.Entry)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(declared.Env)) {
		if own, isSet := imported.Secrets[name]; isSet && own != declared.Env[name] {
			return nil, fmt.Errorf("the `env` under `defaults:` would replace its %s; set that variable in the jobs that need it", name)
		}
	}
	got, err := r.forHost(declared)
	if err != nil {
		return nil, err
	}
	want.Key, want.Workspace, want.Offset, want.Alert, want.AlertAfter = got.Key, got.Workspace, got.Offset, got.Alert, got.AlertAfter
	want.NoAlert, want.AlertOthers = got.NoAlert, got.AlertOthers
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
	want, err = r.Target().Normalize(want)
	if err != nil {
		return nil, err
	}
	var fields []string
	for _, difference := range config.Compare(want, got) {
		fields = append(fields, difference.Field)
	}
	if len(fields) > 0 {
		return nil, fmt.Errorf("keeptime.yaml cannot say exactly what it does (%s)", strings.Join(fields, ", "))
	}
	slices.Sort(extra)
	return extra, nil
}
