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
		slot = s.firstOnClock(after, until)
	case once:
		slot = s.Cron.start
	case byInterval:
		slot = s.firstOfInterval(after, until)
	case atBoot:
	}
	if slot.IsZero() || !slot.After(after) || slot.After(until) {
		return time.Time{}
	}
	return slot.Add(s.delay).In(s.Zone)
}

// firstOnClock is first for a schedule of times of day.
//
// It goes through the periods in which the zone's UTC offset is constant, because within one of them wall-clock time
// is plain arithmetic. Each period starts with a clock change:
//   - If the clock went forward, the skipped times still fire, later by the size of the gap.
//   - If the clock went back, the repeated times do not fire a second time.
//
// An expression that fires every hour ignores both rules, and fires whenever the clock shows one of its minutes.
func (s Schedule) firstOnClock(after, until time.Time) time.Time {
	from, stop := after.Truncate(time.Minute).Add(time.Minute), until.Add(time.Nanosecond)
	for from.Before(stop) {
		start, end := from.In(s.Zone).ZoneBounds()
		switch {
		case end.IsZero() || end.After(stop):
			end = stop
		case !end.After(from): // past its table of transitions, Go ends a leap year a day early
			end = from.Add(text.Day).Truncate(text.Day)
		}
		offset := s.offset(from)
		var jump time.Duration
		if !start.IsZero() && !s.Cron.everyHour {
			jump = offset - s.offset(start.Add(-time.Second))
		}
		if repeated := start.Add(-jump); from.Before(repeated) {
			from = repeated
		}
		slot := s.Cron.firstMatch(from, end, offset)
		if shifted := s.Cron.firstMatch(from, start.Add(jump), offset-jump); !shifted.IsZero() && (slot.IsZero() || shifted.Before(slot)) {
			slot = shifted
		}
		if !slot.IsZero() && slot.Before(stop) {
			return slot.In(s.Zone)
		}
		from = end
	}
	return time.Time{}
}

func (s Schedule) offset(at time.Time) time.Duration {
	_, seconds := at.In(s.Zone).Zone()
	return time.Duration(seconds) * time.Second
}

// firstMatch returns the first instant in [from, before) at which a clock with this offset shows a matching time.
// It counts in wall-clock time labelled as UTC.
func (c Cron) firstMatch(from, before time.Time, offset time.Duration) time.Time {
	from, before = from.UTC().Add(offset), before.UTC().Add(offset)
	for day := from.Truncate(text.Day); day.Before(before); day = day.Add(text.Day) {
		if !c.days.match(day) {
			continue
		}
		for _, hour := range c.hours {
			for _, minute := range c.minutes {
				wall := day.Add(time.Duration(hour*60+minute) * time.Minute)
				if !wall.Before(before) {
					return time.Time{}
				}
				if !wall.Before(from) {
					return wall.Add(-offset)
				}
			}
		}
	}
	return time.Time{}
}
