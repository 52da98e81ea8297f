package schedule

import (
	"slices"
	"time"

	"keeptime/internal/base/text"
)

const minutesInDay = 24 * 60

// MinutesOfDay says at which minutes of a day in UTC there can be slots, in any season and on any date. An interval
// must be whole minutes.
func (s Schedule) MinutesOfDay() (used [minutesInDay]bool) {
	mark := func(t time.Time) {
		t = t.Add(s.delay).UTC()
		used[t.Hour()*60+t.Minute()] = true
	}
	c := s.Cron
	if !c.start.IsZero() {
		mark(c.start)
	}
	var wallTimes []time.Time // times on the zone's clock, labelled as UTC
	switch {
	case c.kind == byFields:
		for _, minute := range c.Times() {
			wallTimes = append(wallTimes, time.Time{}.Add(time.Duration(minute)*time.Minute))
		}
	case c.kind != byInterval:
	case c.every%text.Day != 0:
		for i := range time.Duration(minutesInDay) { // by then the times of day repeat
			mark(c.start.Add(i * (c.every % text.Day)))
		}
	case c.start.IsZero():
		wallTimes = []time.Time{{}}
	default:
		wallTimes = []time.Time{c.start.Add(s.offset(c.start))}
	}
	for _, offset := range s.offsets() {
		for _, wall := range wallTimes {
			mark(wall.Add(-offset))
		}
	}
	return used
}

// offsets returns the zone's distances from UTC. The years are fixed, so that the answer changes only when the zone's
// rules do.
func (s Schedule) offsets() []time.Duration {
	var offsets []time.Duration
	for at := time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC); at.Year() < 2060; {
		if offset := s.offset(at); !slices.Contains(offsets, offset) {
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
