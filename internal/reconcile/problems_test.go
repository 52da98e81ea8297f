package reconcile

import (
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/clock"
	"keeptime/internal/config"
	"keeptime/internal/workspace"
)

func TestProblemsOfTheLastRun(t *testing.T) {
	started := time.Date(2027, 1, 4, 9, 0, 1, 0, time.UTC)
	job := adapters.Installed{Job: adapters.Job{Key: "sync", Cron: "0 * * * *", Zone: "UTC", Timeout: 48 * time.Hour}}
	for _, c := range []struct {
		run   adapters.Run
		later time.Duration
		want  string
	}{
		{adapters.Run{Outcome: adapters.Running}, 179 * time.Minute, ""},
		{adapters.Run{Outcome: adapters.Running}, 3 * time.Hour, "sync has been running since 2027-01-04 09:00 UTC, and has blocked 3 or more of its slots; stop it, or give it a shorter `timeout`"},
		{adapters.Run{Outcome: adapters.OK}, 3 * time.Hour, ""},
		{adapters.Run{Outcome: adapters.Missed}, time.Minute, ""},
		{adapters.Run{Outcome: adapters.OK, MonitorError: "it answered 404"}, time.Minute, "sync's monitor was not told: it answered 404"},
	} {
		c.run.Started = started
		r := &Reconciler{Config: &config.Config{Dir: workspace.Dir(t.TempDir())}, Clock: clock.Clock{Fixed: started.Add(c.later)}}
		if got := strings.Join(r.Problems(job, adapters.State{Last: &c.run}, time.UTC).All(), "; "); got != c.want {
			t.Errorf("%s, %s later: got %q, want %q", c.run.Outcome, c.later, got, c.want)
		}
	}
}
