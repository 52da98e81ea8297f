package reconcile_test

import (
	"os"
	"strings"
	"testing"

	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/reconciletest"
)

func TestCheckingFromAClone(t *testing.T) {
	const source = "jobs: {a: {command: [bin/a], dir: data, every: 1h}, b: {prompt: Hi, every: 1h, only_on: '*'}}"
	for name, c := range map[string]struct {
		source  string
		isMoved bool
		isClone bool
		pending int
	}{
		"the same file":             {source, false, true, 0},
		"an edit":                   {strings.Replace(source, "data", "other", 1), false, true, 1},
		"a job for that machine":    {strings.Replace(source, "'*'", "elsewhere", 1), false, true, 0},
		"a job that was taken out":  {"jobs: {}", false, true, 2},
		"a workspace that is moved": {source, true, false, 2},
	} {
		gateway := &reconciletest.Gateway{}
		original := reconciletest.Applied(t, gateway, source)
		if c.isMoved {
			_ = os.Remove(original.Config.Dir.ConfigFile())
		}
		clone := reconciletest.Open(t, gateway, c.source)
		clone.Config.Path = original.Config.Path
		plan, err := clone.Plan(t.Context(), reconcile.Scope{MayBeClone: true})
		if err != nil || plan.Err() != nil || (plan.Origin != "") != c.isClone || plan.Pending() != c.pending {
			t.Errorf("%s: got %+v, %v", name, plan, err)
		}
	}
}
