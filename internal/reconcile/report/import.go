package report

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/cli"
	"keeptime/internal/config"
	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/adopt"
	"keeptime/internal/reconcile/lint"
)

const noOverlap = "Two things differ from cron: a job no longer overlaps itself, and any exit code but 0 counts as a failure."

type importData struct {
	Host    string        `json:"host"`
	Jobs    []importedJob `json:"jobs"`
	LeftOut []leftOutJob  `json:"left_out"`
	YAML    string        `json:"yaml"`
}

type importedJob struct {
	Name    string   `json:"name"`
	From    string   `json:"from"`
	EnvFile string   `json:"env_file,omitempty"`
	Notes   []string `json:"notes,omitempty"`
}

type leftOutJob struct {
	From   string `json:"from"`
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Import prints the foreign jobs as YAML. All else that it says is in comments, so the output is valid as it stands.
func Import(found *adopt.Import) (cli.Result, error) {
	data, err := describeImport(found)
	if err != nil {
		return cli.Result{}, err
	}
	result := cli.Result{Data: data, Summary: fmt.Sprintf("Nothing to import from %s%s.", found.Host, leftOutCount(found))}
	remarks := leftOutLines(data)
	if len(found.Jobs) > 0 {
		result.Summary = fmt.Sprintf("%s to import from %s%s. Nothing was written; `reconcile import --adopt` takes them over.",
			text.Count(len(found.Jobs), "job"), found.Host, leftOutCount(found))
		if hasCronLines(found) {
			remarks = append(remarks, noOverlap)
		}
	}
	result.Text = data.YAML + text.Prefix("# ", strings.Join(append(remarks, result.Summary), "\n"))
	return result, nil
}

// Adopted says what was taken over, and what else the apply after it changed.
func Adopted(found *adopt.Import, applied *reconcile.Plan) (cli.Result, error) {
	data, err := describeImport(found)
	result := cli.Result{Data: data, Summary: fmt.Sprintf("Nothing to import from %s%s.", found.Host, leftOutCount(found))}
	for _, job := range data.Jobs {
		result.Details = append(result.Details, fmt.Sprintf("+ adopt %s (%s)", job.Name, job.From))
		for _, note := range job.Notes {
			result.Details = append(result.Details, "    "+note)
		}
	}
	if applied != nil {
		rest := Applied(applied, reconcile.Scope{}, false)
		result.Details, result.Warnings = append(result.Details, rest.Details...), rest.Warnings
	}
	result.Details = append(result.Details, leftOutLines(data)...)
	if found.Unapplied > 0 {
		result.Warnings = append(result.Warnings, "keeptime.yaml has other changes, which were not applied; see `reconcile plan`")
	}
	if len(found.Jobs) > 0 {
		result.Status = "applied"
		result.Summary = fmt.Sprintf("Adopted %s in %s%s. The originals are switched off, not deleted.", text.Count(len(found.Jobs), "job"), found.Host, leftOutCount(found))
		if hasCronLines(found) {
			result.Details = append(result.Details, noOverlap)
		}
	}
	return result, err
}

func describeImport(found *adopt.Import) (importData, error) {
	data := importData{Host: found.Host, Jobs: []importedJob{}, LeftOut: []leftOutJob{}}
	var yaml strings.Builder
	for _, job := range found.Jobs {
		described := importedJob{job.Name, text.OneLine(job.Original.Label), job.SecretsFile, notesOn(job)}
		data.Jobs = append(data.Jobs, described)
		heading := "From " + described.From
		if job.YAML == nil {
			heading = job.Name + ", from " + described.From
		}
		yaml.WriteString(text.Prefix("  # ", strings.Join(append([]string{heading}, described.Notes...), "\n")) + "\n")
		if job.YAML == nil {
			continue
		}
		entry, err := yamlfile.Marshal(yamlfile.Object(yamlfile.Key(job.Name, job.YAML)))
		if err != nil {
			return data, err
		}
		yaml.WriteString(text.Prefix("  ", entry) + "\n")
	}
	if yaml.Len() > 0 {
		data.YAML = "jobs:\n" + yaml.String()
	}
	for _, f := range found.LeftOut {
		data.LeftOut = append(data.LeftOut, leftOutJob{text.OneLine(f.Label), text.Shorten(text.OneLine(f.Name), 60), text.OneLine(f.LeftOut)})
	}
	return data, nil
}

func notesOn(job adopt.Job) (notes []string) {
	if job.YAML == nil && job.Name != config.ReminderName {
		return []string{"keeptime.yaml declares it already, so only the original is switched off"}
	}
	if job.SecretsFile != "" {
		names := strings.Join(slices.Sorted(maps.Keys(job.Secrets)), ", ")
		notes = append(notes, fmt.Sprintf("adopting puts %s into the private file secrets/%s", names, filepath.Base(job.SecretsFile)))
	}
	for _, note := range job.Original.Notes {
		notes = append(notes, text.OneLine(note))
	}
	for _, suggestion := range lint.Suggestions(job.Original.Job) {
		notes = append(notes, "it "+suggestion)
	}
	return notes
}

func leftOutLines(data importData) (lines []string) {
	for _, job := range data.LeftOut {
		what := job.From
		if job.Name != "" && !strings.Contains(job.From, job.Name) {
			what += " (" + job.Name + ")"
		}
		lines = append(lines, "Left out: "+what+": "+job.Reason)
	}
	return lines
}

func leftOutCount(found *adopt.Import) string {
	if len(found.LeftOut) == 0 {
		return ""
	}
	return fmt.Sprintf("; %d left out", len(found.LeftOut))
}

func hasCronLines(found *adopt.Import) bool {
	return slices.ContainsFunc(found.Jobs, func(job adopt.Job) bool { return job.Original.IsCronLine })
}
