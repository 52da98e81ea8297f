// Package lint finds mistakes in a job's command, and what the job needs and this machine lacks, without running it.
// When in doubt, it says nothing.
package lint

import (
	"slices"
	"strings"

	"keeptime/adapters"
)

// Findings are warnings, each of which starts with a job's name.
type Findings struct {
	Mistakes []string // wrong on any machine
	// Missing is what this machine lacks and the job's next run is sure to need. It is certain enough for an alert.
	Missing []string
	// MayMiss is what this machine lacks, but the job may test for, make, or never ask for again.
	MayMiss []string
}

// Check looks at the commands of the jobs.
func Check(jobs []adapters.Job) Findings {
	var found Findings
	for _, job := range jobs {
		if len(job.Command) == 0 {
			continue
		}
		note := func(list *[]string, texts []string) {
			for _, text := range texts {
				*list = append(*list, job.Name()+" "+text)
			}
		}
		note(&found.Mistakes, ScriptMistakes(job.Command))
		if slices.ContainsFunc(job.Command, func(word string) bool { return strings.Contains(word, `\%`) }) {
			note(&found.Mistakes, []string{"has `\\%` in its command, which only a crontab line needs; write `%`"})
		}
		if job.Disabled || job.Container.Image != "" { // an image has programs of its own
			continue
		}
		sure, doubtful := lacks(job)
		if strings.HasPrefix(job.Cron, "@at ") { // its one run may be over
			sure, doubtful = nil, append(sure, doubtful...)
		}
		note(&found.Missing, sure)
		note(&found.MayMiss, doubtful)
	}
	return found
}

// ScriptMistakes returns what is wrong with a shell command on any machine. Each text follows a subject, such as "it".
func ScriptMistakes(command []string) []string {
	_, mistakes := parseScript(command)
	return mistakes
}
