package schedule

import (
	"errors"
	"slices"
	"time"
)

// Series is a Repeat with a start and a zone, which is all that it takes to know its slots.
type Series struct {
	repeat    Repeat
	rule      *rule // nil unless the pattern is one
	schedules []Schedule
	from      time.Time // in the series' zone
	first     time.Time
}

var errNeverFires = errors.New("it never fires")

// Starting returns the slots at or after from, which is also the first slot of an interval. The zone of from serves
// if the pattern names none.
func (r Repeat) Starting(from time.Time) (*Series, error) {
	if r.Zone != "" {
		zone, err := LoadZone(r.Zone)
		if err != nil {
			return nil, err
		}
		from = from.In(zone)
	}
	s := &Series{repeat: r, from: from}
	if r.Rule != "" {
		var err error
		if s.rule, err = newRule(r.Rule, from); err != nil {
			return nil, err
		}
	}
	for _, expr := range r.Crons {
		cron, err := ParseCron(expr)
		if err == nil && cron.kind == byInterval && cron.start.IsZero() {
			cron, err = EveryFrom(cron.every, from)
		}
		if err != nil {
			return nil, err
		}
		s.schedules = append(s.schedules, Schedule{Cron: cron, Zone: from.Location()})
	}
	s.first = s.nextOfAny(from.Add(-time.Nanosecond))
	if s.first.IsZero() {
		return nil, errNeverFires
	}
	return s, nil
}

// Repeat returns the pattern.
func (s *Series) Repeat() Repeat { return s.repeat }

// First returns the first slot, in the series' zone.
func (s *Series) First() time.Time { return s.first }

// Start returns a time from which Starting gives the same slots again. For a rule that is not the first slot: a rule
// takes its time of day from its start, and a clock change may have moved the first slot.
func (s *Series) Start() time.Time {
	if s.rule != nil {
		return s.from
	}
	return s.first
}

// End returns the time at which a rule's COUNT or UNTIL ends it, or the zero time.
func (s *Series) End() time.Time {
	if s.rule == nil {
		return time.Time{}
	}
	return s.rule.end
}

// NamesTimesOfDay reports whether the pattern picks its hours, as "every 2 hours" and "every hour" do not.
func (s *Series) NamesTimesOfDay() bool {
	if s.rule != nil {
		return len(s.rule.options.Byhour) > 0
	}
	return !slices.ContainsFunc(s.schedules, func(each Schedule) bool { return each.Cron.kind == byInterval || each.Cron.roundTheClock() })
}

// roundTheClock reports whether an expression fires at even steps of up to 6 hours, day and night.
func (c Cron) roundTheClock() bool {
	step := 24 / max(1, len(c.hours))
	return c.kind == byFields && step <= 6 && !slices.ContainsFunc(c.hours, func(hour int) bool { return hour%step != 0 }) && step*len(c.hours) == 24
}

// Next returns the first slot later than after, or the zero time if there is none.
func (s *Series) Next(after time.Time) time.Time {
	if after.Before(s.first) {
		return s.first
	}
	stop := after.Add(horizon)
	for slot := s.nextOfAny(after); !slot.IsZero() && slot.Before(stop); slot = s.nextOfAny(slot) {
		if s.repeat.Every <= 1 || (s.repeat.Period.number(slot)-s.repeat.Period.number(s.first))%s.repeat.Every == 0 {
			return slot
		}
	}
	return time.Time{}
}

// Latest returns the last slot in (after, until], and how many slots that range has.
func (s *Series) Latest(after, until time.Time) (latest time.Time, count int) {
	for slot := s.Next(after); !slot.IsZero() && !slot.After(until); slot = s.Next(slot) {
		latest = slot
		count++
	}
	return latest, count
}

// nextOfAny is Next without regard to Every.
func (s *Series) nextOfAny(after time.Time) time.Time {
	if s.rule != nil {
		return s.rule.next(after)
	}
	var next time.Time
	for _, schedule := range s.schedules {
		if slot := schedule.Next(after); !slot.IsZero() && (next.IsZero() || slot.Before(next)) {
			next = slot
		}
	}
	return next
}
