package tick

import (
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/clock"
	"keeptime/internal/delivery"
	"keeptime/internal/workspace"
)

func TestARunThatWakesItselfSkipsSlotsAndAlertsWhenStuck(t *testing.T) {
	job := adapters.Job{Key: "k:a:job", Workspace: t.TempDir(), Cron: "0 * * * *", Zone: "UTC", Unlimited: true}
	job.Alert = adapters.Delivery{Channel: "team"}
	began := time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC)
	ticker := &Ticker{Clock: clock.Clock{Fixed: began}}
	how := start{slot: began, isDue: func(*history) bool { return true }}
	claim, err := ticker.claim(t.Context(), job, how)
	if err != nil {
		t.Fatal(err)
	}
	defer claim.unlock()

	for halfHours := range 7 {
		ticker.Clock.Fixed = began.Add(time.Duration(halfHours) * 30 * time.Minute)
		_ = ticker.wakeDuringRun(t.Context(), job, how) // the channel does not exist, so the alert stays in the queue
	}
	h, err := historyFile(job).Load()
	if err != nil || len(h.Runs) != 4 || h.Runs[0].Outcome != adapters.Skipped || h.unfinished() == nil {
		t.Errorf("the history is %+v, %v", h, err)
	}
	if waiting, err := delivery.Waiting(workspace.Dir(job.Workspace)); err != nil || len(waiting) != 1 {
		t.Errorf("want one alert, got %+v, %v", waiting, err)
	}
}
