package config

import (
	"path/filepath"
	"slices"
	"strings"

	"keeptime/internal/base/shell"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/workspace"
)

// Starts reports whether the job does a runner's work: with `run`, or with a command that calls the program for one pass.
// A call of another of its commands, such as `obligations-check list`, does not count.
func (j Job) Starts(program workspace.Program) bool {
	return j.Run == program || callsForAPass(j.Command, string(program))
}

// callsForAPass looks behind wrappers such as flock, and into any word that is a line for a shell.
func callsForAPass(words []string, program string) bool {
	for i, word := range words {
		if strings.TrimSuffix(filepath.Base(word), ".exe") == program {
			return asksForAPass(words[i+1:])
		}
		if !strings.Contains(word, program) || !strings.ContainsAny(word, " \t\n;&|<>") {
			continue
		}
		for _, call := range shell.Calls(word) {
			if !slices.Equal(call, []string{word}) && callsForAPass(call, program) {
				return true
			}
		}
	}
	return false
}

// asksForAPass reports whether a runner's arguments are only flags, and perhaps `check`. A word that might be anything
// else gives false, so the heartbeat would sooner complain than stay silent.
func asksForAPass(arguments []string) bool {
	takeValue := []string{"--workspace", "-w", "--timeout", "--project", "--file", "--onedrive", "--home", "--handle"}
	for i, word := range arguments {
		isValue := i > 0 && slices.Contains(takeValue, arguments[i-1])
		if word == "--dry-run" || !isValue && word != "check" && !strings.HasPrefix(word, "-") {
			return false
		}
	}
	return true
}

// DeclareRunner adds a job that runs the program to keeptime.yaml, and returns its name. That is the given one, with a
// number if it is taken.
func (c *Config) DeclareRunner(name string, program workspace.Program, every string) (string, error) {
	for number, wanted := 2, name; slices.Contains(c.JobNames(), name); number++ {
		name = Numbered(wanted, number)
	}
	job := yamlfile.Object(yamlfile.Key("run", yamlfile.Plain(string(program))), yamlfile.Key("every", yamlfile.Plain(every)))
	return name, AddJobs(c.Dir, []Entry{{Name: name, YAML: yamlfile.Flow(job)}})
}
