package report

import (
	"slices"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/reconcile/control"
)

func TestEveryKindOfRunIsShown(t *testing.T) {
	at := time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)
	runs := []adapters.Run{
		{Started: at, Outcome: adapters.Running},
		{Started: at, Outcome: adapters.Skipped, Error: "the previous run is still going"},
		{Started: at, Outcome: adapters.Missed, Error: "4 slots"},
		{Started: at, Outcome: adapters.Failed, ExitCode: 3, Attempts: 2, DurationMS: 20, Error: "refused"},
		{Started: at, Outcome: adapters.OK, DurationMS: 1000, MonitorError: "it answered 404"},
	}
	want := []string{
		"2027-01-04 09:00  ok, monitor not told  1s  it answered 404",
		"2027-01-04 09:00  failed (exit 3, 2 attempts)  20ms  refused",
		"2027-01-04 09:00  missed  4 slots",
		"2027-01-04 09:00  skipped  the previous run is still going",
		"2027-01-04 09:00  running",
	}
	if got := Logs(control.Found{}, runs, control.Selection{}, nil).Details; !slices.Equal(got, want) {
		t.Errorf("the log is %q", got)
	}
	if got := strip(runs); got != "✓✗·»…" {
		t.Errorf("the strip is %s", got)
	}
}
