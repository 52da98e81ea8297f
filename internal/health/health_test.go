package health

import (
	"testing"
	"time"
)

func TestStale(t *testing.T) {
	now := time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)
	for age, want := range map[time.Duration]bool{6 * time.Hour: true, time.Hour: false, -3 * time.Minute: false, -time.Hour: true} {
		snapshot := Snapshot{CheckedAt: now.Add(-age)}
		if snapshot.Stale(now) != want {
			t.Errorf("a snapshot aged %s: want stale to be %t", age, want)
		}
	}
}
