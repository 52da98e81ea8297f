package config

import (
	"slices"
	"strings"

	"keeptime/internal/base/yamlfile"
	"keeptime/internal/workspace"
)

// Starts reports whether a job starts one of Keeptime's programs, through `run` or by naming it in its command.
func (j Job) Starts(program workspace.Program) bool {
	return j.Run == program || slices.ContainsFunc(j.Command, func(word string) bool { return strings.Contains(word, string(program)) })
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
