// Package schedule is the calendar arithmetic: cron expressions in a zone, quiet windows and written times. It is pure.
package schedule

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Cron says when a job runs: by five fields, once, at an interval, or at boot.
type Cron struct {
	expr string
	kind kind

	// These are for five fields.
	minutes, hours []int
	days           days
	everyHour      bool // the hour field is *

	start time.Time // of a single run, or of an interval that has one
	every time.Duration
}

type kind int

const (
	byFields kind = iota
	once
	byInterval
	atBoot
)

const longestExpression = 500

// ParseCron reads what ParseFields does, and also "@reboot", "@at TIME", "@every INTERVAL" and
// "@every INTERVAL from TIME". TIME is in the form of RFC 3339.
func ParseCron(expr string) (Cron, error) {
	words := strings.Fields(strings.ToLower(expr))
	switch {
	case len(words) == 1 && words[0] == "@reboot":
		return Cron{expr: "@reboot", kind: atBoot}, nil
	case len(words) == 2 && words[0] == "@at":
		at, err := parseInstant(words[1])
		if err != nil {
			return Cron{}, err
		}
		return At(at), nil
	case len(words) > 1 && words[0] == "@every":
		return parseInterval(strings.Fields(expr)[1:]) // letter case matters in a duration
	}
	return ParseFields(expr)
}

// ParseFields reads five fields or a macro such as @daily. An error says what is wrong, and what to write instead if
// there is a spelling that means the same.
func ParseFields(expr string) (Cron, error) {
	if len(expr) > longestExpression {
		return Cron{}, fmt.Errorf("a cron expression has at most %d characters", longestExpression)
	}
	c, err := parseFields(strings.Fields(strings.ToLower(expr)))
	if err != nil {
		return Cron{}, fmt.Errorf("%q: %w", expr, err)
	}
	return c, nil
}

func parseFields(written []string) (Cron, error) {
	words, err := fiveFields(written)
	if err != nil {
		return Cron{}, err
	}
	c := Cron{expr: strings.Join(words, " "), everyHour: words[1] == "*"}
	c.minutes, err = minuteField.parse(words[0])
	if err != nil {
		return Cron{}, fmt.Errorf("%s: %w", minuteField.name, err)
	}
	c.hours, err = hourField.parse(words[1])
	if err != nil {
		return Cron{}, fmt.Errorf("%s: %w", hourField.name, err)
	}
	c.days, err = parseDays(words[2], words[3], words[4])
	if err != nil {
		return Cron{}, err
	}
	return c, checkDays(words, c.days)
}

// fiveFields expands a macro, and rejects any other number of fields than five.
func fiveFields(words []string) ([]string, error) {
	if len(words) == 1 && strings.HasPrefix(words[0], "@") {
		expr, ok := map[string]string{
			"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@midnight": "0 0 * * *", "@weekly": "0 0 * * 0",
			"@monthly": "0 0 1 * *", "@yearly": "0 0 1 1 *", "@annually": "0 0 1 1 *",
		}[words[0]]
		if !ok {
			return nil, errors.New("not a schedule that can be used here; choose from @hourly, @daily, @weekly, @monthly, @yearly or five fields")
		}
		return strings.Fields(expr), nil
	}
	switch len(words) {
	case 5:
		return words, nil
	case 6, 7:
		if five, ok := withoutSecondsAndYear(words); ok {
			return nil, fmt.Errorf("cron has five fields, with no seconds or year; write %q", five)
		}
		return nil, errors.New("cron has five fields, with no seconds or year")
	}
	return nil, errors.New(`cron has five fields (minute, hour, day of month, month, day of week), as in "30 9 * * mon-fri"`)
}

// withoutSecondsAndYear returns the five fields that mean the same as six or seven, if there are any.
func withoutSecondsAndYear(words []string) (string, bool) {
	if number(words[0]) != 0 || len(words) == 7 && words[6] != "*" {
		return "", false
	}
	five := slices.Clone(words[1:6])
	// The schedulers that use ? or a year do not agree on whether Sunday is 0 or 1.
	if (five[2] == "?" || len(words) == 7) && strings.ContainsAny(five[4], "0123456789") {
		return "", false
	}
	for _, day := range []int{2, 4} {
		if five[day] == "?" {
			five[day] = "*"
		}
	}
	c, err := parseFields(five)
	return c.expr, err == nil
}

// checkDays rejects day fields that hosts would read differently, and dates that do not exist.
func checkDays(words []string, d days) error {
	day, weekday := words[2], words[4]
	if day != "*" && weekday != "*" && (day[0] == '*' || weekday[0] == '*') {
		either := slices.Clone(words)
		either[2], either[4] = strings.Replace(day, "*", "1-31", 1), strings.Replace(weekday, "*", "0-6", 1)
		return fmt.Errorf("when a day field starts with *, cron needs both day fields to match and OpenClaw only one; "+
			"write %q for either day, or make one of them a plain *", strings.Join(either, " "))
	}
	const leapYear = 2028
	exists := func(month int) bool {
		return time.Date(leapYear, time.Month(month), d.dates[0], 0, 0, 0, 0, time.UTC).Day() == d.dates[0]
	}
	if weekday == "*" && !d.lastDate && !slices.ContainsFunc(d.months, exists) {
		return fmt.Errorf("it never fires: month %s has no day %d; the last day of a month is L", words[3], d.dates[0])
	}
	return nil
}

// String gives the text that ParseCron reads.
func (c Cron) String() string { return c.expr }

// AtBoot reports whether the job runs when the machine starts. Such a job has no slots.
func (c Cron) AtBoot() bool { return c.kind == atBoot }

// Minutes are the minutes of the hour at which five fields fire, in order.
func (c Cron) Minutes() []int { return c.minutes }

// Weekdays are the days on which it fires every week, from Sunday on. They are nil if dates or months matter too.
func (c Cron) Weekdays() []time.Weekday {
	if c.kind != byFields || !c.days.anyDate || !c.days.anyMonth || len(c.days.nth) > 0 {
		return nil
	}
	weekdays := make([]time.Weekday, len(c.days.weekdays))
	for i, value := range c.days.weekdays {
		weekdays[i] = time.Weekday(value)
	}
	return weekdays
}
