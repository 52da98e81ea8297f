package english

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"keeptime/internal/base/text"
	"keeptime/internal/english/grammar"
	"keeptime/internal/schedule"
)

// This file reads the values of flags. They take the words that a sentence does, but cannot ask which reading is meant.

// longestValue is the number of characters of --every that are read.
const longestValue = 1000

// ParseDistance reads a duration that stands for a time, such as +3d or 3d. If isDistance is false, s may be a time that
// is written in another way.
func ParseDistance(s string) (d time.Duration, isDistance bool, err error) {
	length, hasPlus := strings.CutPrefix(strings.TrimSpace(s), "+")
	d, err = text.ParseDuration(length)
	return d, hasPlus || err == nil || errors.Is(err, text.ErrMonths), err
}

// precision is what a value says of the time of day.
type precision int

const (
	wholeDay   precision = iota // "Friday"
	sameTime                    // "in 3 days"
	chosenTime                  // "Friday at 3pm", "in 2 hours"
)

// clockWritten finds a time of day in what ParseTime has read.
var clockWritten = text.Pattern(`(?i):|\dT\d|\d ?[AP]M`)

// parseValue reads a distance, a date in digits or a phrase. A whole day gives its start.
func parseValue(s string, now time.Time) (time.Time, precision, error) {
	byLength := func(exact time.Duration) precision {
		if exact%text.Day == 0 {
			return sameTime
		}
		return chosenTime
	}
	if d, isDistance, err := ParseDistance(s); isDistance {
		return schedule.Add(now, d), byLength(d), err
	}
	t, digitsErr := ParseTime(s, now.Location())
	switch {
	case digitsErr == nil && clockWritten().MatchString(s):
		return t, chosenTime, nil
	case digitsErr == nil:
		return t, wholeDay, nil
	}
	words := grammar.Split(s)
	w := ReadWhen(words, now)
	t, err := w.moment(now, DayStart)
	switch {
	case len(w.said) < len(words) || !w.IsComplete() || w.repeats || !w.hasMoment(),
		err != nil && !strings.ContainsFunc(s, unicode.IsLetter): // ParseTime has the better error for digits alone
		return time.Time{}, chosenTime, digitsErr
	case w.hasTimeOfDay():
		return t, chosenTime, err
	case w.onCalendar():
		return t, wholeDay, err
	}
	return t, byLength(w.distance.exact), err
}

// ParseWhen reads a time, a distance such as +3d, or a phrase. A day with no time means its start. now carries the zone.
func ParseWhen(s string, now time.Time) (time.Time, error) {
	t, _, err := parseValue(s, now)
	return t, err
}

// ParseReminderTime is ParseWhen for a time at which a person is to be told something. A day with no time means its
// morning.
func ParseReminderTime(s string, now time.Time) (time.Time, error) {
	t, said, err := parseValue(s, now)
	if err == nil && said == wholeDay {
		t = at(date(t.Date()), defaultTime, t.Location())
	}
	return t, err
}

// IsBareDay reports whether s, which ParseWhen reads, is a day with no time.
func IsBareDay(s string, now time.Time) bool {
	_, said, _ := parseValue(s, now)
	return said == wholeDay
}

// StatesTimeOfDay reports whether s, which ParseWhen reads, chooses a time of day. "Friday" and "in 3 days" do not.
func StatesTimeOfDay(s string, now time.Time) bool {
	_, said, _ := parseValue(s, now)
	return said == chosenTime
}

// CheckHour refuses a time or a rhythm with a bare hour from 4 to 6, which would be moved to the afternoon by a guess.
func CheckHour(s string, now time.Time) error {
	w := ReadWhen(grammar.Split(s), now)
	if w.openHours() > 0 && slices.ContainsFunc(w.clocks, func(c clock) bool { return c.minutes >= 4*hour && c.usual() != c.minutes }) {
		return fmt.Errorf("%q needs am or pm", s)
	}
	return nil
}

// CheckOneReading refuses a phrase that can mean several times, as "tomorrow at 6" does.
func CheckOneReading(s string, now time.Time) error {
	var times []string
	for _, reading := range ReadWhen(grammar.Split(s), now).Readings() {
		if t, err := reading.moment(now, DayMorning); err == nil && !t.Before(now) {
			times = append(times, t.Format("2006-01-02T15:04"))
		}
	}
	if _, notDigits := ParseTime(s, now.Location()); notDigits != nil && len(times) > 1 {
		return fmt.Errorf("%q can be read in more than one way; write %s", s, strings.Join(times, " or "))
	}
	return nil
}

// ParseEvery reads the value of --every, such as "monday at 9" or "2h": a Repeat or a Cadence, and whatever the value
// says of a start and an end. A day or a time of day that the value leaves open is that of start, which may be zero.
func ParseEvery(value string, start, now time.Time) (Request, error) {
	if cadence, err := text.ParseDuration(value); err == nil && cadence%text.Day != 0 {
		return Request{Cadence: cadence}, nil
	}
	for _, lead := range []string{"every ", ""} { // the value may also be a whole phrase, such as "daily at 9"
		words := grammar.Split(lead + text.Shorten(value, longestValue))
		if w := ReadWhen(words, now); len(w.said) == len(words) && w.repeats {
			return w.resolveFrom(start.In(now.Location()))
		}
	}
	return Request{}, fmt.Errorf(`%q does not say how often; write it like 2h, "monday at 9" or "month on the 1st"`, text.Shorten(strings.TrimSpace(value), 60))
}

// resolveFrom is Resolve for a rhythm that begins at start, unless it has a start of its own.
func (w When) resolveFrom(start time.Time) (Request, error) {
	r, err := w.Resolve(DayMorning)
	if err != nil || start.IsZero() || r.Repeat.IsZero() || w.hasStretch() || w.start != nil {
		return r, err
	}
	w.start = &When{days: days{date: date(start.Date())}, clocks: []clock{exactly(start.Hour()*hour + start.Minute())}}
	// This fails for a rhythm with hours of its own, such as "hour from 9 to 5", which takes none from its start.
	if started, err := w.Resolve(DayMorning); err == nil {
		r = started
		r.After = start.Truncate(time.Minute)
	}
	return r, nil
}
