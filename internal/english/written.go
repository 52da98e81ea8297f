package english

import (
	"fmt"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/schedule"
)

// ParseTime reads a date, with or without a time and an offset. With no offset it is in zone.
func ParseTime(s string, zone *time.Location) (time.Time, error) {
	if t, err := time.ParseInLocation(time.RFC3339, s, zone); err == nil {
		return t, nil
	}
	readIn := zone
	plain := strings.ToUpper(strings.Join(strings.Fields(strings.ReplaceAll(s, ",", " ")), " "))
	if bare, ok := strings.CutSuffix(plain, "UTC"); ok {
		plain, zone = strings.TrimSpace(bare), time.UTC
	}
	if t, ok := parseLayouts(plain, zone, "2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2.1.2006",
		"Jan 2 2006", "January 2 2006", "2 Jan 2006", "2 January 2006", "2-Jan-2006"); ok {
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
