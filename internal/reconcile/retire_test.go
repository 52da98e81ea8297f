package reconcile

import (
	"testing"
	"time"

	"keeptime/adapters"
)

func TestServedUntil(t *testing.T) {
	slot := time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)
	now, before := slot.Add(5*time.Minute), slot.Add(-time.Second)
	job := adapters.Job{Cron: "0 9 * * *", Zone: "UTC", Jitter: 30 * time.Minute}
	for name, c := range map[string]struct {
		current adapters.State
		want    time.Time
	}{
		"it ran":           {adapters.State{Due: slot.AddDate(0, 0, 1)}, now},
		"it is running":    {adapters.State{Due: slot, Last: &adapters.Run{Started: slot}}, now},
		"it is disabled":   {adapters.State{}, now},
		"jitter delays it": {adapters.State{Due: slot.Add(20 * time.Minute)}, before},
		"the host was off": {adapters.State{Due: slot.AddDate(0, 0, -2)}, before.AddDate(0, 0, -2)},
	} {
		if got := servedUntil(job, c.current, now); !got.Equal(c.want) {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
