package config

import (
	"strings"
	"testing"

	"keeptime/adapters"
	"keeptime/internal/workspace"
)

func TestOnlyACallForAPassStartsARunner(t *testing.T) {
	starts := func(command ...string) bool {
		return Job{Job: adapters.Job{Command: command}}.Starts(workspace.Obligations)
	}
	for line, want := range map[string]bool{
		"obligations-check": true,
		"/opt/bin/obligations-check check --project list":     true,
		"flock /tmp/l obligations-check --file=a --announce":  true,
		"obligations-check list --ics --all-projects":         false,
		"obligations-check --all-projects list":               false,
		"obligations-check --dry-run":                         false,
		"obligations-check check ob-20270104-001":             false,
		"tail /var/log/obligations-check.log":                 false,
		"obligations-check --project p add --at +1h --text a": false,
	} {
		if starts(strings.Fields(line)...) != want || starts("/bin/sh", "-c", "cd app && "+line+" >>log 2>&1") != want {
			t.Errorf("%s: want %t", line, want)
		}
	}
	if !starts("sh", "-c", "obligations-check list; bash -c 'obligations-check --announce'") || starts("sh", "-c", `echo "obligations-check`) {
		t.Error("a line for a shell is misread")
	}
}
