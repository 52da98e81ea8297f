package schedule

import (
	"iter"
	"slices"
	"time"

	"keeptime/internal/base/text"
)

// A wall-clock time is what a clock on the wall shows. It is held as a time in UTC, so that arithmetic on it meets no
// clock change. This file turns wall-clock times into instants, and so has the rules for daylight saving.

// wallClock returns what the clock shows at t.
func wallClock(t time.Time) time.Time { return t.UTC().Add(offsetAt(t, t.Location())) }

func offsetAt(t time.Time, zone *time.Location) time.Duration {
	_, seconds := t.In(zone).Zone()
	return time.Duration(seconds) * time.Second
}

// offsetsAround returns a zone's offset a day before t and a day after. They differ if the clocks change in between.
func offsetsAround(t time.Time, zone *time.Location) (before, after time.Duration) {
	return offsetAt(t.Add(-text.Day), zone), offsetAt(t.Add(text.Day), zone)
}

// showings returns the instants at which a zone's clock shows wall, in order. A clock change can make them none or two.
func showings(wall time.Time, zone *time.Location) []time.Time {
	var instants []time.Time
	before, after := offsetsAround(wall, zone)
	for _, offset := range slices.Compact([]time.Duration{before, after}) {
		if at := wall.Add(-offset); offsetAt(at, zone) == offset {
			instants = append(instants, at.In(zone))
		}
	}
	return instants
}

// onClock returns the one instant that wall means in a zone. As in RFC 5545, a time that is shown twice means the
// first, and one that is skipped comes later by the size of the gap. time.Date promises neither.
func onClock(wall time.Time, zone *time.Location) time.Time {
	if instants := showings(wall, zone); len(instants) > 0 {
		return instants[0]
	}
	before, _ := offsetsAround(wall, zone)
	return wall.Add(-before).In(zone)
}

// earliestWall returns the earliest wall-clock time that can mean an instant later than t.
func earliestWall(t time.Time, zone *time.Location) time.Time {
	return t.UTC().Add(min(offsetsAround(t, zone)))
}

// firstOnClock returns the earliest instant later than after that one of the rising wall-clock times means, or the zero
// time. With everyShowing a time counts whenever the clock shows it, which suits a job that runs every hour.
func firstOnClock(walls iter.Seq[time.Time], after time.Time, zone *time.Location, everyShowing bool) time.Time {
	var first time.Time
	for wall := range walls {
		instants := showings(wall, zone)
		if !everyShowing {
			instants = []time.Time{onClock(wall, zone)}
		}
		for _, at := range instants {
			if at.After(after) && (first.IsZero() || at.Before(first)) {
				first = at
			}
		}
		// Near a clock change, a later wall-clock time can still mean an earlier instant.
		if !first.IsZero() && !wall.Add(-max(offsetsAround(wall, zone))).Before(first) {
			break
		}
	}
	return first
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
