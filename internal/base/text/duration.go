package text

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Day is 24 hours, whatever the calendar does.
const Day = 24 * time.Hour

const longestDuration = 100 * 365 * Day

// DurationUnit returns the length of a unit such as "m", "hours" or "week", or 0.
func DurationUnit(name string) time.Duration {
	switch name {
	case "ms":
		return time.Millisecond
	case "s", "sec", "secs", "second", "seconds":
		return time.Second
	case "m", "min", "mins", "minute", "minutes":
		return time.Minute
	case "h", "hr", "hrs", "hour", "hours":
		return time.Hour
	case "d", "day", "days":
		return Day
	case "w", "wk", "wks", "week", "weeks":
		return 7 * Day
	}
	return 0
}

// ParseDuration reads 90m, 1h30m, 1.5h, 1d, 2w, "2 hours" and PT2H. A number with no unit is ambiguous, except 0.
func ParseDuration(s string) (time.Duration, error) {
	rest := strings.Join(strings.Fields(strings.ToLower(s)), "")
	if rest == "0" {
		return 0, nil
	}
	if iso, ok := strings.CutPrefix(rest, "p"); ok {
		date, clock, _ := strings.Cut(iso, "t")
		if strings.Contains(date, "m") { // months, which have no one length
			return 0, notADuration(s)
		}
		rest = date + clock
	}
	var total float64
	for first := true; first || rest != ""; first = false {
		afterNumber := strings.TrimLeft(rest, "0123456789.")
		afterUnit := strings.TrimLeftFunc(afterNumber, unicode.IsLetter)
		number, err := strconv.ParseFloat(rest[:len(rest)-len(afterNumber)], 64)
		unit := DurationUnit(afterNumber[:len(afterNumber)-len(afterUnit)])
		total += number * float64(unit)
		if err != nil || unit == 0 || total > float64(longestDuration) {
			return 0, notADuration(s)
		}
		rest = afterUnit
	}
	return time.Duration(total).Round(time.Millisecond), nil
}

func notADuration(s string) error {
	return fmt.Errorf("%q is not a duration; write a number and a unit, such as 90m, 2h or 1d", Shorten(s, 60))
}

// Duration writes d without its zero parts: 10m, 1h30m, 24h.
func Duration(d time.Duration) string {
	s := d.String()
	if strings.HasSuffix(s, "m0s") {
		s = strings.TrimSuffix(s, "0s")
	}
	if strings.HasSuffix(s, "h0m") {
		s = strings.TrimSuffix(s, "0m")
	}
	return s
}
