package schedule

import (
	"strings"
	"time"
)

// This file finds where a scheduler that simply follows the wall clock departs from a Schedule's slots.

// SlotInGap returns the first slot whose time of day is skipped when the clocks go forward, or the zero time.
func (s Schedule) SlotInGap(now, until time.Time) time.Time {
	for _, change := range s.clockChanges(now, until) {
		// Nothing is lost if the job is due at that instant by the new clock too, as an hourly one is.
		if slot := change.before.firstNotIn(change.after, change.at, change.shift); !slot.IsZero() {
			return slot
		}
	}
	return time.Time{}
}

// TimeOfDayInGap is SlotInGap for a schedule that names its hours. One such as every two hours has no time of day that
// its owner could change, and just runs again at its next slot.
func (s Schedule) TimeOfDayInGap(now, until time.Time) time.Time {
	if s.Cron.kind == byFields && strings.HasPrefix(s.Cron.field(hourField), "*") {
		return time.Time{}
	}
	return s.SlotInGap(now, until)
}

// SlotShownTwice returns the first time at which the clocks, having gone back, show the time of day of a slot that is
// meant to run once. Without one, it returns the zero time.
func (s Schedule) SlotShownTwice(now, until time.Time) time.Time {
	for _, change := range s.clockChanges(now, until) {
		if slot := change.after.firstNotIn(s, change.at, -change.shift); !slot.IsZero() {
			return slot
		}
	}
	return time.Time{}
}

// clockChange is one jump of a zone's clocks, with the schedule as the old clock and the new one would keep it.
type clockChange struct {
	at            time.Time
	shift         time.Duration // negative if the clocks go back
	before, after Schedule
}

func (s Schedule) clockChanges(now, until time.Time) []clockChange {
	var changes []clockChange
	for at := now.In(s.Zone); ; {
		_, change := at.ZoneBounds()
		if !change.After(at) || change.After(until) {
			return changes
		}
		_, before := at.Zone()
		_, after := change.Zone()
		changes = append(changes, clockChange{
			at: change, shift: time.Duration(after-before) * time.Second,
			before: Schedule{Cron: s.Cron, Zone: time.FixedZone("", before)},
			after:  Schedule{Cron: s.Cron, Zone: time.FixedZone("", after)},
		})
		at = change
	}
}

// firstNotIn returns the first slot in [from, from+span) that the other schedule lacks, or the zero time.
func (s Schedule) firstNotIn(other Schedule, from time.Time, span time.Duration) time.Time {
	for slot := s.Next(from.Add(-time.Second)); !slot.IsZero() && slot.Before(from.Add(span)); slot = s.Next(slot) {
		if !other.IsSlot(slot) {
			return slot
		}
	}
	return time.Time{}
}
