package schedule

import (
	"time"

	"keeptime/internal/base/text"
)

// horizon is how far ahead to look for a slot. The longest possible wait is 40 years, for a fifth Monday in February
// around 2100.
const horizon = 41 * 366 * text.Day

// Schedule is an expression in a zone. The instants at which it fires are its slots.
type Schedule struct {
	Cron Cron
	Zone *time.Location

	delay time.Duration
}

// Parse reads an expression and a zone name.
func Parse(expr, zoneName string) (Schedule, error) {
	cron, err := ParseCron(expr)
	if err != nil {
		return Schedule{}, err
	}
	zone, err := LoadZone(zoneName)
	return Schedule{Cron: cron, Zone: zone}, err
}

// Delayed returns the schedule with every slot later by offset.
func (s Schedule) Delayed(offset time.Duration) Schedule {
	s.delay += offset
	return s
}

// Next returns the first slot later than after, or the zero time if there is none.
func (s Schedule) Next(after time.Time) time.Time { return s.first(after, after.Add(horizon)) }

// Latest returns the last slot in (after, until], or the zero time.
func (s Schedule) Latest(after, until time.Time) time.Time {
	var latest time.Time
	for slot := s.first(after, until); !slot.IsZero(); slot = s.first(slot, until) {
		latest = slot
	}
	return latest
}

// Count returns the number of slots in (after, until], but stops counting at most.
func (s Schedule) Count(after, until time.Time, most int) int {
	count := 0
	for slot := s.first(after, until); !slot.IsZero() && count < most; slot = s.first(slot, until) {
		count++
	}
	return count
}

// first returns the earliest slot in (after, until], or the zero time.
func (s Schedule) first(after, until time.Time) time.Time {
	after, until = after.Add(-s.delay), until.Add(-s.delay)
	var slot time.Time
	switch s.Cron.kind {
	case byFields:
		everyHour := s.Cron.field(hourField) == "*"
		slot = firstOnClock(s.Cron.wallTimes(earliestWall(after, s.Zone), until.Add(text.Day)), after, s.Zone, everyHour)
	case once:
		slot = s.Cron.start
	case byInterval:
		slot = s.firstOfInterval(after)
	case atBoot, afterJobs:
	}
	if slot.IsZero() || !slot.After(after) || slot.After(until) {
		return time.Time{}
	}
	return slot.Add(s.delay).In(s.Zone)
}

// IsSlot reports whether the schedule fires at an instant.
func (s Schedule) IsSlot(at time.Time) bool { return !s.first(at.Add(-time.Second), at).IsZero() }
