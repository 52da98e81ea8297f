package lint

import (
	"strings"
	"testing"

	"keeptime/adapters"
)

func TestPipefailIsSuggestedWhereAFailureWouldBeHidden(t *testing.T) {
	for line, want := range map[string]string{
		"dump | gzip >f && upload f": "if dump fails",
		"/bin/dump | sort | gzip":    "if dump fails",
		"echo x | dump | gzip":       "if dump fails",
		"{ a; b; } | logger":         "if an earlier command fails",
		"echo hello | mail me":       "",
		"dump || echo 'a | b'":       "",
		"ls -t | head -1":            "",
		"ps | grep -q sshd":          "",
		"set -o pipefail; a | b":     "",
	} {
		job := adapters.Job{Command: []string{"/bin/sh", "-c", line}}
		if got := strings.Join(Suggestions(job), ""); (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%s: got %q", line, got)
		}
		if job.Pipefail = true; Suggestions(job) != nil {
			t.Errorf("%s: suggested though it is set", line)
		}
	}
}
