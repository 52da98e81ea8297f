package schedule

import (
	"slices"
	"time"

	"keeptime/internal/base/text"
)

// This file works out when a host that only starts Keeptime has to do so.

const (
	// Quarter is a quarter of an hour, in minutes.
	Quarter      = 15
	minutesInDay = 24 * 60
)

// OnMinutes returns the schedule as a host that wakes once a minute keeps it. The whole minutes of offset delay each
// slot. A single run, or an interval's start, that falls inside a minute moves to the end of that minute.
func (s Schedule) OnMinutes(offset time.Duration) Schedule {
	if whole := s.Cron.start.Truncate(time.Minute); whole.Before(s.Cron.start) {
		s.Cron.start = whole.Add(time.Minute)
	}
	return s.Delayed(offset.Truncate(time.Minute))
}

// MinutesOfQuarter says at which minutes of a quarter of an hour there are slots. That is the same in every zone,
// because zones, and their jumps, differ by multiples of a quarter of an hour. An interval must be whole minutes.
func (s Schedule) MinutesOfQuarter() (used [Quarter]bool) {
	s.Zone = time.UTC
	s.Cron.hours = []int{0} // every hour has the same minutes
	s.markMinutes(used[:])
	return used
}

// MinutesOfDay says at which minutes of a day in UTC there can be slots, in any season and on any date. An interval
// must be whole minutes. A job that follows others can be due at any time. It gets every fifth minute, away from the
// round ones at which those others tend to start.
func (s Schedule) MinutesOfDay() (used [minutesInDay]bool) {
	s.markMinutes(used[:])
	return used
}

// markMinutes marks the minutes of a period at which there can be slots. The period's length divides a day.
func (s Schedule) markMinutes(used []bool) {
	mark := func(t time.Time) {
		hour, minute, _ := t.Add(s.delay).UTC().Clock()
		used[(hour*60+minute)%len(used)] = true
	}
	c := s.Cron
	if !c.start.IsZero() {
		mark(c.start)
	}
	var wallTimes []time.Time
	switch {
	case c.kind == byFields:
		for _, minute := range c.Times() {
			wallTimes = append(wallTimes, time.Time{}.Add(time.Duration(minute)*time.Minute))
		}
	case c.kind == afterJobs:
		for minute := 2; minute < len(used); minute += 5 {
			used[minute] = true
		}
	case c.kind != byInterval:
	case c.every%text.Day != 0:
		for i := range time.Duration(len(used)) { // by then they repeat
			mark(c.start.Add(i * (c.every % text.Day)))
		}
	default:
		wallTimes = []time.Time{s.startOnClock()}
	}
	for _, offset := range s.offsets() {
		for _, wall := range wallTimes {
			mark(wall.Add(-offset))
		}
	}
}

// offsets returns the zone's distances from UTC. The years are fixed, so that the answer changes only when the zone's
// rules do.
func (s Schedule) offsets() []time.Duration {
	var offsets []time.Duration
	for at := time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC); at.Year() < 2060; {
		if offset := offsetAt(at, s.Zone); !slices.Contains(offsets, offset) {
			offsets = append(offsets, offset)
		}
		_, end := at.In(s.Zone).ZoneBounds()
		if end.IsZero() {
			break
		}
		at = end.Add(2 * text.Day) // past its table of transitions, Go ends a leap year a day early
	}
	return offsets
}
