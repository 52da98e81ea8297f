package control

import (
	"strings"
	"testing"

	"keeptime/adapters"
	"keeptime/adapters/hosttest"
	"keeptime/internal/reconcile/reconciletest"
	"keeptime/internal/tick"
)

func TestWhichJobsCanBeRunBeforeTheyAreApplied(t *testing.T) {
	for name, c := range map[string]struct {
		host         adapters.Host
		inContainers bool
		keys, warns  string // with no warning, it is refused
	}{
		"a command":                 {waking(), false, "command: [a]", "a is not applied yet; "},
		"a command for a gateway":   {&reconciletest.Gateway{}, false, "command: [a]", "so it runs here, and not in gateway"},
		"a prompt":                  {&reconciletest.Gateway{}, false, "prompt: Hi", ""},
		"a command for a container": {&hosttest.Memory{}, true, "command: [a], image: app", ""},
	} {
		r := open(t, c.host, "jobs: {a: {every: 1h, "+c.keys+"}}")
		kind, _ := r.Hosts.Find("")
		kind.Containers = c.inContainers
		r.Hosts.Find = func(string) (adapters.Kind, error) { return kind, nil }
		job, err := Find(t.Context(), r, "a")
		if (err != nil) != (c.warns == "") || err != nil && !strings.Contains(err.Error(), "a is not installed") || !strings.Contains(strings.Join(job.Warnings, ""), c.warns) {
			t.Errorf("%s: got %q, %v", name, job.Warnings, err)
		}
	}
}

func TestAnInstalledJobWithNothingToDoIsDamaged(t *testing.T) {
	if _, err := (Found{Name: "a"}).Run(t.Context(), tick.Request{}, true); err == nil || !strings.Contains(err.Error(), "a is damaged") {
		t.Errorf("got %v", err)
	}
}

func TestDuplicatesOfAJobDoNotDoubleItsHistory(t *testing.T) {
	skipped := adapters.Report{Run: adapters.Run{Started: reconciletest.Noon, Outcome: adapters.Skipped}}
	gateway := &reconciletest.Gateway{Reports: map[string][]adapters.Report{"a": {skipped, skipped}}} // two runs may look alike
	r := applied(t, gateway, jobs)
	gateway.Put(adapters.Installed{Job: find(t, r, "a").Job})
	if runs, err := AllHistory(t.Context(), r, Selection{Limit: 5}); err != nil || len(runs) != 2 {
		t.Errorf("the runs are %+v, %v", runs, err)
	}
}
