package control

import (
	"os"
	"strings"
	"testing"

	"keeptime/adapters"
	"keeptime/internal/hosts"
	"keeptime/internal/reconcile/reconciletest"
)

func TestAJobThatIsNotInstalledCannotBePaused(t *testing.T) {
	if _, err := SetPaused(t.Context(), open(t, waking(), jobs), PauseRequest{Names: []string{"a"}}); err == nil || !strings.Contains(err.Error(), "a is not installed") {
		t.Errorf("got %v", err)
	}
}

func TestAPauseRecordsMissedSlotsOnlyInThisWorkspace(t *testing.T) {
	const source = "jobs: {a: {command: [a], cron: 0 9 * * *, catch_up: 0s}}"
	for _, isOurs := range []bool{true, false} {
		host := waking()
		r := applied(t, host, source)
		job, pausing := find(t, r, "a"), r
		if !isOurs { // the jobs of a folder that is no workspace any more are not refused
			pausing = open(t, host, source)
			if err := os.Remove(r.Config.Dir.ConfigFile()); err != nil {
				t.Fatal(err)
			}
		}
		ticker := job.local
		ticker.Clock.Fixed = reconciletest.Noon.AddDate(0, 0, 2)
		pausing.Clock, pausing.Hosts = ticker.Clock, &hosts.Pool{Config: pausing.Config, Ticker: ticker, Find: r.Hosts.Find}
		if _, err := SetPaused(t.Context(), pausing, PauseRequest{Names: []string{"a"}}); err != nil {
			t.Fatal(err)
		}
		_, runs, err := ticker.Runs(t.Context(), job.Installed, adapters.Want{Runs: 5})
		if isRecorded := len(runs) == 1 && runs[0].Outcome == adapters.Missed; err != nil || isRecorded != isOurs {
			t.Errorf("ours is %t, and the runs are %+v, %v", isOurs, runs, err)
		}
	}
}
