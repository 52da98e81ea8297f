package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"keeptime/internal/base/text"
)

// At is a single run. Like an interval's start, its time is kept in UTC and to the millisecond.
func At(t time.Time) Cron {
	t = t.UTC().Truncate(time.Millisecond)
	return Cron{expr: "@at " + t.Format(time.RFC3339Nano), kind: once, start: t}
}

// Once returns the time of a single run.
func (c Cron) Once() (time.Time, bool) {
	if c.kind != once {
		return time.Time{}, false
	}
	return c.start, true
}

// Every returns five fields for an interval that divides an hour or a day. Any other one counts from the start of 1970.
func Every(interval time.Duration) (Cron, error) {
	switch {
	case interval == time.Minute:
		return ParseFields("* * * * *")
	case interval == time.Hour:
		return ParseFields("@hourly")
	case interval == text.Day:
		return ParseFields("@daily")
	case interval > 0 && interval%time.Minute == 0 && time.Hour%interval == 0:
		return ParseFields(fmt.Sprintf("*/%d * * * *", interval/time.Minute))
	case interval > 0 && interval%time.Hour == 0 && text.Day%interval == 0:
		return ParseFields(fmt.Sprintf("0 */%d * * *", interval/time.Hour))
	}
	return EveryFrom(interval, time.Time{})
}

// EveryFrom is an interval whose first slot is from. With the zero time, it counts from the start of 1970.
func EveryFrom(interval time.Duration, from time.Time) (Cron, error) {
	if interval < time.Second {
		return Cron{}, errors.New("an interval is at least 1s")
	}
	c := Cron{expr: "@every " + text.Duration(interval), kind: byInterval, every: interval}
	if !from.IsZero() {
		c.start = from.UTC().Truncate(time.Millisecond)
		c.expr += " from " + c.start.Format(time.RFC3339Nano)
	}
	return c, nil
}

// Interval returns the two parts of "@every". from is the zero time if none was given.
func (c Cron) Interval() (every time.Duration, from time.Time, ok bool) {
	if c.kind != byInterval {
		return 0, time.Time{}, false
	}
	return c.every, c.start, true
}

// parseInterval reads the words after "@every".
func parseInterval(words []string) (Cron, error) {
	length, start, hasStart := strings.Join(words, " "), "", false
	if last := len(words) - 1; last > 1 && strings.EqualFold(words[last-1], "from") {
		length, start, hasStart = strings.Join(words[:last-1], " "), words[last], true
	}
	interval, err := text.ParseDuration(length)
	if err != nil {
		return Cron{}, err
	}
	if !hasStart {
		return EveryFrom(interval, time.Time{})
	}
	from, err := parseInstant(start)
	if err != nil {
		return Cron{}, err
	}
	return EveryFrom(interval, from)
}

func parseInstant(word string) (time.Time, error) {
	word = strings.ToUpper(word)
	t, err := time.Parse(time.RFC3339, word)
	if err != nil {
		return time.Time{}, fmt.Errorf("%q is not a time in the form 2026-04-16T09:00:00Z", text.Shorten(word, 60))
	}
	return t, nil
}

// firstOfInterval returns an interval's first slot later than after.
func (s Schedule) firstOfInterval(after time.Time) time.Time {
	every, start := s.Cron.every, s.Cron.start
	switch {
	case start.After(after):
		return start
	case every%text.Day != 0:
		return nextStep(cmp.Or(start, time.Unix(0, 0)), every, after)
	}
	// Whole days are counted on the wall clock, so that they keep their time of day when the clocks change.
	walls := func(yield func(time.Time) bool) {
		wall := nextStep(s.startOnClock(), every, earliestWall(after, s.Zone))
		for yield(wall) {
			wall = wall.Add(every)
		}
	}
	return firstOnClock(walls, after, s.Zone, false)
}

// startOnClock returns the wall-clock time at which an interval starts.
func (s Schedule) startOnClock() time.Time {
	if s.Cron.start.IsZero() {
		return time.Unix(0, 0).UTC()
	}
	return wallClock(s.Cron.start.In(s.Zone))
}

// nextStep returns the first of start, start+every, start+2*every and so on that is later than after.
func nextStep(start time.Time, every time.Duration, after time.Time) time.Time {
	if start.After(after) {
		return start
	}
	step := every.Milliseconds() // a Duration holds less than 300 years
	passed := (after.UnixMilli() - start.UnixMilli()) / step
	return time.UnixMilli(start.UnixMilli() + (passed+1)*step).UTC()
}
