package reconcile

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"keeptime/internal/state"
)

func TestWhichPausesAreEnding(t *testing.T) {
	m := newMachine(t)
	_, _ = m.apply("here", twoJobs)
	for key, lasts := range map[string]time.Duration{"keeptime:main:a": releaseLead / 2, "keeptime:main:b": time.Hour} {
		if err := state.SetPauses(m.dir, key, state.Pauses{Own: state.Pause{Since: noon, Until: noon.Add(lasts)}}); err != nil {
			t.Fatal(err)
		}
	}
	r := m.open("here", twoJobs)
	for name, c := range map[string]struct {
		scope Scope
		want  string
	}{
		"one that is nearly over":      {Scope{}, "keeptime:main:a"},
		"none outside the scope":       {Scope{Names: []string{"b"}}, ""},
		"none when all jobs are to go": {Scope{RemoveAll: true}, ""},
	} {
		if got := strings.Join(slices.Sorted(maps.Keys(r.EndingPauses(c.scope))), " "); got != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
