package control

import (
	"context"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"keeptime/adapters"
	"keeptime/internal/hosts"
	"keeptime/internal/reconcile/reconciletest"
	"keeptime/internal/state"
)

func TestAJobThatIsNotInstalledCannotBePaused(t *testing.T) {
	if _, err := SetPaused(t.Context(), open(t, waking(), jobs), PauseRequest{Names: []string{"a"}}); err == nil || !strings.Contains(err.Error(), "a is not installed") {
		t.Errorf("got %v", err)
	}
}

func TestAPauseRecordsMissedSlotsOnlyInThisWorkspace(t *testing.T) {
	const source = "jobs: {a: {command: [a], cron: 0 9 * * *, catch_up: 0s}}"
	for _, c := range []struct{ isOurs, dryRun, want bool }{{true, false, true}, {true, true, false}, {false, false, false}} {
		host := waking()
		r := applied(t, host, source)
		job, pausing := find(t, r, "a"), r
		if !c.isOurs { // the jobs of a folder that is no workspace any more are not refused
			pausing = open(t, host, source)
			if err := os.Remove(r.Config.Dir.ConfigFile()); err != nil {
				t.Fatal(err)
			}
		}
		ticker := job.local
		ticker.Clock.Fixed = reconciletest.Noon.AddDate(0, 0, 2)
		pausing.Clock, pausing.Hosts = ticker.Clock, &hosts.Pool{Config: pausing.Config, Ticker: ticker, Find: r.Hosts.Find}
		if _, err := SetPaused(t.Context(), pausing, PauseRequest{Names: []string{"a"}, DryRun: c.dryRun}); err != nil {
			t.Fatal(err)
		}
		_, runs, err := ticker.Runs(t.Context(), job.Installed, adapters.Want{Runs: 5})
		if isRecorded := len(runs) == 1 && runs[0].Outcome == adapters.Missed; err != nil || isRecorded != c.want {
			t.Errorf("%+v: the runs are %+v, %v", c, runs, err)
		}
	}
}

func TestOnlyARealPauseWaitsForAnApply(t *testing.T) {
	r := applied(t, waking(), jobs)
	unlock, err := r.Lock(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer unlock()
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		for _, dryRun := range []bool{true, false} {
			if result, err := SetPaused(ctx, r, PauseRequest{Names: []string{"a"}, DryRun: dryRun}); (err == nil) != dryRun || result.All != nil {
				t.Errorf("with DryRun %t: %+v, %v", dryRun, result, err)
			}
		}
	})
}

func TestADryRunDoesNotInstallTheDeliverJob(t *testing.T) {
	host := &reconciletest.Gateway{}
	r := applied(t, host, jobs)
	timed := state.Pause{Since: reconciletest.Noon, Until: reconciletest.Noon.Add(time.Hour)}
	if err := state.SetPauses(r.Config.Dir, r.Config.Prefix()+"b", state.Pauses{Own: timed}); err != nil {
		t.Fatal(err)
	}
	if _, err := SetPaused(t.Context(), r, PauseRequest{Names: []string{"a"}, DryRun: true}); err != nil || enabled(t, host) != "a b" {
		t.Errorf("%q run, %v", enabled(t, host), err)
	}
}

func TestANewPauseContinuesOneThatHoldsAndReplacesOneThatIsOver(t *testing.T) {
	now := reconciletest.Noon
	holds := state.Pause{Since: now.Add(-2 * time.Hour)}
	over := state.Pause{Since: holds.Since, Until: now.Add(-time.Hour)}
	for before, want := range map[state.Pause]state.Pauses{holds: {Own: holds, Shared: holds}, over: {Own: state.Pause{Since: now}}} {
		if got := (PauseRequest{Names: []string{"a"}}).change(state.Pauses{Own: before, Shared: before}, now); got != want {
			t.Errorf("after %+v: got %+v", before, got)
		}
	}
}
