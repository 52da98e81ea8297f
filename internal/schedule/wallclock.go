package schedule

import (
	"time"

	"keeptime/internal/base/text"
)

// wallClock returns what the clock shows at t, with UTC as a label.
func wallClock(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// onClock returns the instant at which a zone's clock shows wall. As in RFC 5545, a time that is shown twice means the
// first, and one that is skipped comes later by the size of the gap. time.Date promises neither.
func onClock(wall time.Time, zone *time.Location) time.Time {
	withOffsetOf := func(t time.Time) time.Time { return wall.Add(t.Sub(wallClock(t.In(zone)))).In(zone) }
	before, after := withOffsetOf(wall.Add(-text.Day)), withOffsetOf(wall.Add(text.Day))
	if !wallClock(before).Equal(wall) && wallClock(after).Equal(wall) {
		return after
	}
	return before
}

// SameClockIn returns the instant at which the clock of zone shows what the clock of t does.
func SameClockIn(t time.Time, zone *time.Location) time.Time { return onClock(wallClock(t), zone) }

// MayBeShifted reports whether t is also the instant of a time that the clocks skipped, as 03:30 is for 02:30.
func MayBeShifted(t time.Time) bool {
	unchanged := wallClock(t.Add(-text.Day)).Add(text.Day)
	return !unchanged.Equal(wallClock(t)) && onClock(unchanged, t.Location()).Equal(t)
}

// Add goes forward by whole days on the calendar, so that "+3d" keeps the time of day across daylight saving.
func Add(t time.Time, d time.Duration) time.Time {
	if d%text.Day == 0 {
		return t.AddDate(0, 0, int(d/text.Day))
	}
	return t.Add(d)
}

// Show writes a time to the minute, as it is in zone. The zero time is "".
func Show(t time.Time, zone *time.Location) string {
	if t.IsZero() {
		return ""
	}
	return t.In(zone).Format("2006-01-02 15:04")
}
