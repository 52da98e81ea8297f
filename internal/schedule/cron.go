// Package schedule is the calendar arithmetic: cron expressions and recurrence rules in a zone, and quiet windows. It is pure.
package schedule

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/adhocore/gronx"
)

// Cron says when a job runs: by five fields, once, at an interval, at boot, or after other jobs.
type Cron struct {
	expr string
	kind kind

	// These are for five fields.
	segments       []string // the fields as gronx reads them
	minutes, hours []int

	start time.Time // of a single run, or of an interval that has one
	every time.Duration
}

type kind int

const (
	byFields kind = iota
	once
	byInterval
	atBoot
	afterJobs
)

// AfterJobs is the expression of a job that follows other jobs. It has no slots.
const AfterJobs = "@after"

const longestExpression = 500

// ParseCron reads what ParseFields does, and also "@reboot", "@after", "@at TIME", "@every INTERVAL" and
// "@every INTERVAL from TIME". TIME is in the form of RFC 3339.
func ParseCron(expr string) (Cron, error) {
	if known, ok := parsed.Load(expr); ok {
		return known.(Cron), nil
	}
	c, err := parseCron(expr)
	if err == nil {
		parsed.Store(expr, c)
	}
	return c, err
}

// parsed has each Cron by its text. A job keeps its schedule as text, so one command asks for each several times.
var parsed sync.Map

func parseCron(expr string) (Cron, error) {
	words := strings.Fields(strings.ToLower(expr))
	switch {
	case len(words) == 1 && words[0] == "@reboot":
		return Cron{expr: "@reboot", kind: atBoot}, nil
	case len(words) == 1 && words[0] == AfterJobs:
		return Cron{expr: AfterJobs, kind: afterJobs}, nil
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
	var allowed [5]valueSet
	for i, f := range []field{minuteField, hourField, dayField, monthField, weekdayField} {
		allowed[i], err = f.parse(words[i])
		if err != nil {
			return Cron{}, fmt.Errorf("%s: %w", f.name, err)
		}
	}
	c := Cron{expr: strings.Join(words, " "), minutes: allowed[0].list(), hours: allowed[1].list()}
	c.segments, err = gronx.Segments(c.expr)
	if err != nil {
		return Cron{}, err
	}
	return c, checkDays(words)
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
func checkDays(words []string) error {
	day, weekday := words[2], words[4]
	if day != "*" && weekday != "*" && (day[0] == '*' || weekday[0] == '*') {
		either := slices.Clone(words)
		either[2], either[4] = strings.Replace(day, "*", "1-31", 1), strings.Replace(weekday, "*", "0-6", 1)
		return fmt.Errorf("when a day field starts with *, cron needs both day fields to match and OpenClaw only one; "+
			"write %q for either day, or make one of them a plain *", strings.Join(either, " "))
	}
	if weekday != "*" || day == "*" || strings.Contains(day, "l") {
		return nil
	}
	const leapYear = 2028
	earliest := dayField.values(day)[0]
	for _, month := range monthField.values(words[3]) {
		if time.Date(leapYear, time.Month(month), earliest, 0, 0, 0, 0, time.UTC).Day() == earliest {
			return nil
		}
	}
	return fmt.Errorf("it never fires: month %s has no day %d; the last day of a month is L", words[3], earliest)
}

// String gives the text that ParseCron reads.
func (c Cron) String() string { return c.expr }

// AtBoot reports whether the job runs when the machine starts. Such a job has no slots.
func (c Cron) AtBoot() bool { return c.kind == atBoot }

// Capitalize writes the l for a last day as the capital L that people and OpenClaw know. The l of jul stays small.
func Capitalize(expr string) string {
	if strings.HasPrefix(expr, "@") {
		return expr
	}
	return capitalL.Replace(expr)
}

var capitalL = strings.NewReplacer("jul", "jul", "Jul", "Jul", "l", "L")
