package text

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Day is 24 hours, whatever the calendar does.
const Day = 24 * time.Hour

const longestDuration = 100 * 365 * Day

// ErrMonths refuses a duration that is in months, or may be. 1M is a month to systemd and others, and a minute to some.
var ErrMonths = errors.New("a minute is `1m`; for a month, write `30d`, or give a job `cron: \"@monthly\"`")

var errNotADuration = errors.New("write a number and a unit, such as 90m, 2h or 1d")

var (
	durationTerm = Pattern(`^(\d+(?:\.\d+)?|\.\d+) ?([A-Za-z]+) ?`)
	storedTerm   = Pattern(`^([\d.]+)([a-z]+)`)
	// isoDuration has the months, the days and the time of ISO 8601.
	isoDuration = Pattern(`^p([\d.]+m)?((?:[\d.]+[wd])*)(?:t((?:[\d.]+[hms])+))?$`)
)

// ParseDuration reads numbers that each have a unit, largest first: 90m, 1h30m, 1.5h, "1 day 6 hours". It also reads 0,
// and ISO 8601's PT2H.
func ParseDuration(s string) (time.Duration, error) {
	d, err := parseDuration(strings.Join(strings.Fields(s), " "))
	if err != nil {
		return 0, fmt.Errorf("%q is not a duration; %w", Shorten(s, 60), err)
	}
	return d, nil
}

func parseDuration(s string) (time.Duration, error) {
	iso := isoDuration().FindStringSubmatch(strings.ToLower(s))
	switch {
	case s == "0":
		return 0, nil
	case iso == nil:
		return sumTerms(s)
	case iso[1] != "":
		return 0, ErrMonths
	}
	return sumTerms(iso[2] + iso[3])
}

func sumTerms(rest string) (time.Duration, error) {
	total, previous := 0.0, time.Duration(math.MaxInt64)
	for first := true; first || rest != ""; first = false {
		term := durationTerm().FindStringSubmatch(rest)
		if term == nil {
			return 0, errNotADuration
		}
		name := strings.ToLower(term[2])
		// After a larger unit, as in 1H30M, a capital M can only be minutes.
		if first && term[2] == "M" || name == "mo" || name == "month" || name == "months" {
			return 0, ErrMonths
		}
		number, err := strconv.ParseFloat(term[1], 64)
		unit := durationUnit(name)
		if err != nil || unit == 0 {
			return 0, errNotADuration
		}
		if unit >= previous {
			return 0, errors.New("give each unit once, and the largest first, as in 1h30m")
		}
		total += number * float64(unit)
		previous, rest = unit, rest[len(term[0]):]
	}
	if total > float64(longestDuration) || total > 0 && total < float64(time.Millisecond) {
		return 0, errors.New("it must be between 1ms and 100 years")
	}
	return time.Duration(total).Round(time.Millisecond), nil
}

// RespellDuration returns a stored duration as ParseDuration takes it, and any other text as it is. In stored data,
// letter case, spaces and the order of the units do not count, so that 30M is 30 minutes and "1 30m" is 130.
func RespellDuration(stored string) string {
	rest := strings.Join(strings.Fields(strings.ToLower(stored)), "")
	if iso, isISO := strings.CutPrefix(rest, "p"); isISO {
		date, clock, _ := strings.Cut(iso, "t")
		if strings.Contains(date, "m") { // months
			return stored
		}
		rest = date + clock
	}
	var total float64
	for first := true; first || rest != ""; first = false {
		term := storedTerm().FindStringSubmatch(rest)
		if term == nil {
			return stored
		}
		number, err := strconv.ParseFloat(term[1], 64)
		unit := durationUnit(term[2])
		total += number * float64(unit)
		if err != nil || unit == 0 || total > float64(longestDuration) {
			return stored
		}
		rest = rest[len(term[0]):]
	}
	return Duration(time.Duration(total).Round(time.Millisecond))
}

// durationUnit returns the length of a unit, or 0.
func durationUnit(name string) time.Duration {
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
