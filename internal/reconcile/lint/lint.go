// Package lint finds likely mistakes in a job's command, without running it. When in doubt, it says nothing.
package lint

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/child"
	"keeptime/internal/workspace"
)

// Findings are warnings, each of which starts with a job's name.
type Findings struct {
	Mistakes []string // wrong on any machine
	Missing  []string // what this machine lacks
}

// Check looks at the commands of the jobs.
func Check(jobs []adapters.Job) Findings {
	var found Findings
	for _, job := range jobs {
		if len(job.Command) == 0 {
			continue
		}
		mistakes, programs := readScript(job.Command)
		if slices.ContainsFunc(job.Command, func(word string) bool { return strings.Contains(word, `\%`) }) {
			mistakes = append(mistakes, "has `\\%` in its command, which only a crontab line needs; write `%`")
		}
		for _, mistake := range mistakes {
			found.Mistakes = append(found.Mistakes, job.Name()+" "+mistake)
		}
		if job.Disabled || job.Container.Image != "" { // an image has programs of its own
			continue
		}
		for _, lack := range missing(job, append(programs, job.Command[0])) {
			found.Missing = append(found.Missing, job.Name()+" "+lack)
		}
	}
	return found
}

// ScriptMistakes returns what is wrong with a shell command on any machine. Each text follows a subject, such as "it".
func ScriptMistakes(command []string) []string {
	if len(command) == 0 {
		return nil
	}
	mistakes, _ := readScript(command)
	return mistakes
}

func missing(job adapters.Job, programs []string) (lacks []string) {
	slices.Sort(programs)
	for _, program := range slices.Compact(programs) {
		bare := filepath.Base(program) == program
		if workspace.IsLeftToHost(job, program) {
			continue
		}
		dir := cmp.Or(job.Dir, job.Workspace)
		path := filepath.SplitList(job.Env["PATH"])
		switch {
		case child.Exists(program, dir, path):
		case bare:
			lacks = append(lacks, "runs "+program+", which is not on its PATH on this machine; install it, or add its folder to `path`, or to PATH under its `env` if it has one")
		default:
			lacks = append(lacks, "runs "+program+", which is missing or not executable on this machine")
		}
	}
	for _, file := range job.EnvFiles {
		if _, err := workspace.ReadEnvFile(file, nil); err != nil {
			lacks = append(lacks, err.Error())
		}
	}
	return lacks
}
