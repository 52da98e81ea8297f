package delivery

import (
	"testing"
	"time"
)

func TestTrouble(t *testing.T) {
	now := time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)
	for want, m := range map[string]Message{
		"":                            {Queued: now.Add(-12 * time.Hour)},
		"1 message undelivered: down": {Queued: now, Error: "down"},
		"1 message undelivered, the oldest for more than a day":        {Queued: now.AddDate(0, 0, -2)},
		"1 message undelivered, since a time when the clock was ahead": {Queued: now.AddDate(1, 0, 0)},
	} {
		if got := Trouble([]Message{m}, now); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
