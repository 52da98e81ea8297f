package mcp

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/delivery"
	"keeptime/internal/reconcile/status"
)

func TestHowAJobIsDoing(t *testing.T) {
	now := time.Date(2027, 1, 4, 10, 0, 0, 0, time.UTC)
	ran := &adapters.Run{Started: now, Outcome: adapters.OK}
	for _, test := range []struct {
		job    status.Job
		atWork bool
		shows  string
	}{
		{status.Job{NextRun: now, LastRun: ran}, true, `"in_sync":true,"next_run":"2027-01-04T11:00:00+01:00","last_run":"2027-01-04T11:00:00+01:00","last_outcome":"ok"}`},
		{status.Job{NextRun: now, Pending: adapters.Update}, true, `"in_sync":false,"next_run":"2027-01-04T11:00:00+01:00"}`},
		{status.Job{NextRun: now, LastRun: ran, Missed: true, Problems: []string{"late"}}, false, `"missed","trouble":{"untrusted_text":"late"}`},
		{status.Job{NextRun: now, Waiting: []delivery.Message{{Error: "down"}}}, false, ""},
		{status.Job{Pending: adapters.Create}, false, "is not installed"},
		{status.Job{Blocked: true}, false, "cannot be installed"},
		{status.Job{Paused: true}, false, `"paused":true}`},
	} {
		test.job.Zone = "Europe/Berlin"
		shown, err := json.Marshal(jobOf(test.job))
		if atWork := isAtWork(test.job, now); err != nil || atWork != test.atWork || !strings.Contains(string(shown), test.shows) {
			t.Errorf("%s: at work %t, %v; want %t and %s", shown, atWork, err, test.atWork, test.shows)
		}
	}
}
