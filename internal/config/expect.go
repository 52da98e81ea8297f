package config

import (
	"path/filepath"
	"regexp"
	"strings"
)

// pipefail stays off for a command that is no line for a shell, so that it can stand under `defaults:`.
var pipefail = func() value {
	v := flag.at(func(j *Job) *bool { return &j.Pipefail })
	v.read = func(in input, job *Job) { job.Pipefail = in.Bool(false) && isForShell(job.Command) }
	return v
}()

// isForShell reports whether a command has the form SHELL -c LINE, or -ec and the like.
func isForShell(argv []string) bool {
	return len(argv) >= 3 && strings.HasSuffix(filepath.Base(argv[0]), "sh") && strings.HasPrefix(argv[1], "-") && strings.HasSuffix(argv[1], "c")
}

var expect = value{
	schema: group.schema,
	read: func(in input, job *Job) {
		in.Mapping()
		least, most := job.Expect.MinDuration, job.Expect.MaxDuration
		if most > 0 && least > most || job.Timeout > 0 && least > job.Timeout {
			in.Failf("no run can meet this: min_duration is longer than max_duration or the timeout")
		}
	},
}

var pattern = quoted.readBy(func(in input) string {
	if _, err := regexp.Compile(in.Text()); err != nil {
		in.Failf("must be a regular expression: %v", err)
	}
	return in.Text()
})
