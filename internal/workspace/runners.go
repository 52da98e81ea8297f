package workspace

import (
	"slices"
	"strconv"
	"strings"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/yamlfile"
)

// Starts reports whether a job starts one of Keeptime's programs, through `run` or by naming it in its command.
func (j Job) Starts(program Program) bool {
	return j.Run == program || slices.ContainsFunc(j.Command, func(word string) bool { return strings.Contains(word, string(program)) })
}

// IsMain reports whether this workspace answers for what lies in the home folder and belongs to none, such as Pulse's
// files. That is the default workspace or, if there is none, any.
func (d Dir) IsMain() bool {
	usual, err := Locate("")
	return err != nil || !safefile.Exists(usual.ConfigFile()) || safefile.Same(string(usual), string(d))
}

// DeclareRunner adds a job that runs the program to keeptime.yaml, and returns its name. That is the given one, with a
// number if it is taken.
func (c *Config) DeclareRunner(name string, program Program, every string) (string, error) {
	for number, wanted := 2, name; slices.Contains(c.JobNames(), name); number++ {
		name = wanted + "-" + strconv.Itoa(number)
	}
	job := yamlfile.Object(yamlfile.Key("run", yamlfile.Plain(string(program))), yamlfile.Key("every", yamlfile.Plain(every)))
	return name, c.Dir.AddJobs([]Entry{{Name: name, YAML: yamlfile.Flow(job)}})
}
