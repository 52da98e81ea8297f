package config

import (
	"fmt"
	"strings"
	"testing"

	"keeptime/internal/workspace"
)

func TestAJobsVariablesAreAddedToTheDefaults(t *testing.T) {
	for _, c := range []struct{ defaults, job, want string }{
		{"A: shared", "", "map[A:shared]"},
		{"A: shared", "_b2: own", "map[A:shared _b2:own]"},
		{"A: shared, B: shared", "B: own", "map[A:shared B:own]"},
		{"A: shared", "A: ''", "map[A:]"},

		{"", "2A: x", "does not start with a digit"},
		{"A-B: x", "", "letters, digits and underscores"},
		{"", workspace.EnvWorkspace + ": x", "sets this variable itself"},
		{"", workspace.EnvJob + ": x", "sets this variable itself"},
		{workspace.EnvRoute + ": x", "", "sets this variable itself"},
	} {
		_, job, err := readOne(t, "defaults: {env: {"+c.defaults+"}}\njobs: {a: {command: date, every: 1h, env: {"+c.job+"}}}")
		if err != nil && !strings.Contains(err.Error(), c.want) || err == nil && fmt.Sprint(job.Env) != c.want {
			t.Errorf("%+v: got %v, %v", c, job.Env, err)
		}
	}
}
