package schedule

import (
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

// firstOfInterval returns an interval's first slot after a time. It need not look beyond until.
func (s Schedule) firstOfInterval(after, until time.Time) time.Time {
	every, start := s.Cron.every, s.Cron.start
	if every%text.Day == 0 {
		return s.firstOfDays(after, until)
	}
	if start.IsZero() {
		start = time.Unix(0, 0)
	}
	if start.After(after) {
		return start
	}
	// Milliseconds, because a Duration holds less than 300 years.
	step := every.Milliseconds()
	passed := (after.UnixMilli() - start.UnixMilli()) / step
	return time.UnixMilli(start.UnixMilli() + (passed+1)*step)
}

// firstOfDays is for an interval of whole days, which keeps its time of day when the clocks change.
func (s Schedule) firstOfDays(after, until time.Time) time.Time {
	wall := time.Unix(0, 0).UTC()
	if start := s.Cron.start; !start.IsZero() {
		if start.After(after) {
			return start
		}
		wall = start.Add(s.offset(start))
	}
	onClock := Schedule{Zone: s.Zone, Cron: Cron{
		minutes: []int{wall.Minute()},
		hours:   []int{wall.Hour()},
		days:    days{first: wall.Truncate(text.Day), step: s.Cron.every},
	}}
	seconds := wall.Sub(wall.Truncate(time.Minute))
	return onClock.Delayed(seconds).first(after, until)
}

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
	minutes := s.Cron.minutes
	if s.Cron.kind == once || s.Cron.kind == byInterval {
		for i := range Quarter {
			minutes = append(minutes, s.Cron.start.Minute()+i*int(s.Cron.every/time.Minute))
		}
	}
	for _, minute := range minutes {
		used[(minute+int(s.delay/time.Minute))%Quarter] = true
	}
	return used
}

// Quarter is a quarter of an hour, in minutes.
const Quarter = 15
