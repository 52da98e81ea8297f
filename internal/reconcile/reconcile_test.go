package reconcile_test

import (
	"path/filepath"
	"testing"

	"keeptime/adapters/crontab"
	"keeptime/adapters/hosttest"
	"keeptime/internal/base/safefile"
	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/reconciletest"
	"keeptime/internal/state"
)

func TestOnlyAFileThatWasNamedByTheFlagIsFollowed(t *testing.T) {
	const ours = "keeptime:main:"
	file := map[string]string{crontab.FileSetting: filepath.Join(t.TempDir(), "crontab")}
	byFlag := state.Place{Host: "crontab", Settings: file, Prefix: ours, ByFlag: true}
	for name, c := range map[string]struct {
		places     []state.Place
		isFollowed bool
	}{
		"such a file":                   {[]state.Place{byFlag}, true},
		"beside the declared crontab":   {[]state.Place{{Host: "crontab", Prefix: ours}, byFlag}, false},
		"under other keys":              {[]state.Place{{Host: "crontab", Settings: file, Prefix: "keeptime:former:", ByFlag: true}}, false},
		"a file that was once declared": {[]state.Place{{Host: "crontab", Settings: file, Prefix: ours}}, false},
	} {
		r := open(t, &hosttest.Memory{}, "jobs: {}")
		if err := state.InstalledFile(r.Config.Dir).Save(state.Installed{Places: c.places}); err != nil {
			t.Fatal(err)
		}
		r.FollowLastApply()
		if isFollowed := r.Place.Settings[crontab.FileSetting] != ""; isFollowed != c.isFollowed {
			t.Errorf("%s: the place is %+v", name, r.Place)
		}
	}
}

func TestAnotherWorkspacesSingleRunsAreNotNoted(t *testing.T) {
	const source = "jobs: {a: {command: [/bin/a], at: 2027-01-05T09:00:00Z}}"
	gateway := &reconciletest.Gateway{}
	first, second := open(t, gateway, source), open(t, gateway, source)
	if _, err := first.Apply(t.Context(), reconcile.Scope{}); err != nil {
		t.Fatal(err)
	}
	for r, want := range map[*reconcile.Reconciler]bool{first: true, second: false} {
		plan, err := r.Plan(t.Context(), reconcile.Scope{})
		if err != nil {
			t.Fatal(err)
		}
		err = r.NoteSingleRuns(t.Context(), plan)
		if got := safefile.Exists(r.Config.Dir.State("single-runs.json")); err != nil || got != want {
			t.Errorf("noted is %t, want %t, %v", got, want, err)
		}
	}
}
