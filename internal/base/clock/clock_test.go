package clock

import (
	"testing"
	"time"
)

func TestIsRecent(t *testing.T) {
	now := Clock{Fixed: time.Unix(1e9, 0)}.Now()
	for ago, want := range map[time.Duration]bool{time.Hour: false, time.Hour - 1: true, -skew: true, -skew - 1: false} {
		if got := IsRecent(time.Unix(1e9, 0).Add(-ago), now, time.Hour); got != want {
			t.Errorf("%s ago: got %t", ago, got)
		}
	}
}
