package english

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"keeptime/internal/base/text"
	"keeptime/internal/schedule"
)

// ParseTime reads a date, with or without a time and an offset. With no offset it is in zone.
func ParseTime(s string, zone *time.Location) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateOnly} {
		if t, err := parseIn(layout, s, zone); err == nil {
			return t, nil
		}
	}
	readIn := zone
	plain := strings.ToUpper(strings.Join(strings.Fields(strings.ReplaceAll(s, ",", " ")), " "))
	if bare, ok := strings.CutSuffix(plain, "UTC"); ok {
		plain, zone = strings.TrimSpace(bare), time.UTC
	}
	if t, ok := parseLayouts(plain, zone, "2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2.1.2006", "Jan 2 2006", "January 2 2006", "2 Jan 2006", "2 January 2006", "2-Jan-2006"); ok {
		return t, nil
	}
	monthFirst, isMonthFirst := parseLayouts(plain, zone, "1/2/2006")
	dayFirst, isDayFirst := parseLayouts(plain, zone, "2/1/2006")
	switch {
	case isMonthFirst && isDayFirst && !monthFirst.Equal(dayFirst):
		return time.Time{}, fmt.Errorf("%q is ambiguous; write %s or %s", s, spell(monthFirst, readIn), spell(dayFirst, readIn))
	case isMonthFirst:
		return monthFirst, nil
	case isDayFirst:
		return dayFirst, nil
	}
	return time.Time{}, fmt.Errorf("%q is not a time; write it like 2026-04-16 or 2026-04-16T09:00", text.Shorten(s, 60))
}

// parseIn is time.ParseInLocation, with the choice of SameClockIn for a time that a clock change skips or repeats.
func parseIn(layout, s string, zone *time.Location) (time.Time, error) {
	if strings.Contains(layout, "Z07") {
		return time.ParseInLocation(layout, s, zone)
	}
	wall, err := time.Parse(layout, s)
	if err != nil {
		return time.Time{}, err
	}
	return schedule.SameClockIn(wall, zone), nil
}

// spell writes a time so that it reads back the same. A plain date will do for midnight in zone.
func spell(t time.Time, zone *time.Location) string {
	date := t.Format(time.DateOnly)
	if midnight, err := parseIn(time.DateOnly, date, zone); err == nil && midnight.Equal(t) {
		return date
	}
	return t.Format(time.RFC3339Nano)
}

// parseLayouts tries each date layout with every supported way to write a time and an offset.
func parseLayouts(s string, zone *time.Location, dates ...string) (time.Time, bool) {
	if len(s) > 60 {
		return time.Time{}, false
	}
	for _, date := range dates {
		for _, clock := range []string{"", "T15:04:05", " 15:04:05", "T15:04", " 15:04", "T150405", " 3:04:05 PM", " 3:04 PM", " 3:04PM", " 3PM"} {
			for _, offset := range []string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700"} {
				if t, err := parseIn(date+clock+offset, s, zone); err == nil {
					return t, true
				}
			}
		}
	}
	return time.Time{}, false
}

// ParseDistance reads a duration that stands for a time, such as +3d or 3d. If isDistance is false, s may be a time that
// is written in another way.
func ParseDistance(s string) (d time.Duration, isDistance bool, err error) {
	length, hasPlus := strings.CutPrefix(strings.TrimSpace(s), "+")
	d, err = text.ParseDuration(length)
	return d, hasPlus || err == nil || errors.Is(err, text.ErrMonths), err
}

// ParseWhen reads what people give to a flag: a time, a distance such as +3d, or a phrase. now carries the zone.
func ParseWhen(s string, now time.Time) (time.Time, error) {
	if d, isDistance, err := ParseDistance(s); isDistance {
		return schedule.Add(now, d), err
	}
	t, err := ParseTime(s, now.Location())
	if err == nil {
		return t, nil
	}
	// ParseTime has the better error for a date in digits alone.
	if said, isPhrase, refusal := parsePhrase(s, now, DayStart); isPhrase && (refusal == nil || strings.ContainsFunc(s, unicode.IsLetter)) {
		return said, refusal
	}
	return t, err
}

// ParseReminderTime is ParseWhen for a time at which a person is to be told something. A day with no time means its
// morning, not midnight.
func ParseReminderTime(s string, now time.Time) (time.Time, error) {
	t, err := ParseWhen(s, now)
	if err == nil && IsBareDay(s, now) {
		return schedule.SameClockIn(date(t.Date()).Add(defaultTime*time.Minute), t.Location()), nil
	}
	return t, err
}

// IsBareDay reports whether s, which ParseWhen reads, is a day with no time.
func IsBareDay(s string, now time.Time) bool {
	if _, isDistance, _ := ParseDistance(s); isDistance {
		return false
	}
	if t, err := ParseTime(s, time.UTC); err == nil {
		return t.Equal(t.Truncate(text.Day)) && !midnightWritten().MatchString(s)
	}
	start, _, _ := parsePhrase(s, now, DayStart)
	morning, _, _ := parsePhrase(s, now, DayMorning)
	return !start.Equal(morning)
}

var midnightWritten = text.Pattern(`(?i):|\dT\d|\d ?AM`)

// StatesTimeOfDay reports whether s, which ParseWhen reads, chooses a time of day. "Friday" and "in 3 days" do not.
func StatesTimeOfDay(s string, now time.Time) bool {
	t, _ := ParseWhen(s, now)
	aSecondOn, _ := ParseWhen(s, now.Add(time.Second))
	followsTheClock := aSecondOn.Sub(t) == time.Second && t.Format(time.TimeOnly) == now.Format(time.TimeOnly)
	return !followsTheClock && !IsBareDay(s, now)
}

// ParseWeekday reads a day's English name, or its first three letters or more.
func ParseWeekday(s string) (time.Weekday, error) {
	name := strings.ToLower(strings.TrimSpace(s))
	for day := time.Sunday; day <= time.Saturday; day++ {
		if full := strings.ToLower(day.String()); len(name) >= 3 && strings.HasPrefix(full+"s", name) {
			return day, nil
		}
	}
	return 0, fmt.Errorf("%q is not a day of the week; write it like mon or Monday", s)
}
