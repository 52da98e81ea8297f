// Package schedule is the calendar arithmetic: cron expressions in a zone, quiet windows and written times. It is pure.
package schedule

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"keeptime/internal/base/text"
)

// Cron is a five-field expression that means the same on every host.
type Cron struct {
	expr           string
	minutes, hours []int
	days           []string // gronx's six segments, with * for second, minute and hour
	everyHour      bool     // the hour field is *
}

type field struct {
	name     string
	min, max int
	names    []string // names of the values, starting at min
}

var (
	minuteField  = field{name: "minute", max: 59}
	hourField    = field{name: "hour", max: 23}
	dayField     = field{name: "day of month", min: 1, max: 31}
	monthField   = field{name: "month", min: 1, max: 12, names: []string{"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"}}
	weekdayField = field{name: "day of week", max: 7, names: []string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}}
)

const longestExpression = 500

// ParseCron reads five fields or a macro such as @daily. An error says what is wrong and what to write instead.
func ParseCron(expr string) (Cron, error) {
	if len(expr) > longestExpression {
		return Cron{}, fmt.Errorf("a cron expression has at most %d characters", longestExpression)
	}
	words, err := fiveFields(strings.Fields(strings.ToLower(expr)))
	if err != nil {
		return Cron{}, fmt.Errorf("%q: %w", expr, err)
	}
	var values [5][]int
	for i, f := range []field{minuteField, hourField, dayField, monthField, weekdayField} {
		values[i], err = f.parse(words[i])
		if err != nil {
			return Cron{}, fmt.Errorf("%q: %s: %w", expr, f.name, err)
		}
	}
	if err := checkDays(words, values[2], values[3]); err != nil {
		return Cron{}, fmt.Errorf("%q: %w", expr, err)
	}
	c := Cron{expr: strings.Join(words, " "), minutes: values[0], hours: values[1], everyHour: words[1] == "*"}
	c.days = []string{"*", "*", "*", "*", "*", "*"}
	for i := 2; i < 5; i++ {
		if words[i] != "*" {
			c.days[i+1] = List(values[i])
		}
	}
	return c, nil
}

// fiveFields expands a macro, and rejects any other number of fields than five.
func fiveFields(words []string) ([]string, error) {
	if len(words) == 1 && strings.HasPrefix(words[0], "@") {
		expr, ok := map[string]string{
			"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@midnight": "0 0 * * *", "@weekly": "0 0 * * 0",
			"@monthly": "0 0 1 * *", "@yearly": "0 0 1 1 *", "@annually": "0 0 1 1 *",
		}[words[0]]
		if !ok {
			return nil, errors.New("not a schedule that both hosts keep; write @hourly, @daily, @weekly, @monthly, @yearly or five fields")
		}
		return strings.Fields(expr), nil
	}
	switch len(words) {
	case 5:
		return words, nil
	case 6, 7:
		five := words[1:6]
		if len(words) == 6 && len(words[5]) == 4 && strings.HasPrefix(words[5], "20") {
			five = words[:5]
		}
		return nil, fmt.Errorf("cron has five fields, with no seconds or year; write %q", strings.ReplaceAll(strings.Join(five, " "), "?", "*"))
	}
	return nil, errors.New(`cron has five fields (minute, hour, day of month, month, day of week), as in "30 9 * * mon-fri"`)
}

// checkDays rejects day fields that hosts would read differently, and dates that do not exist.
func checkDays(words []string, days, months []int) error {
	day, weekday := words[2], words[4]
	if day != "*" && weekday != "*" && (day[0] == '*' || weekday[0] == '*') {
		either := slices.Clone(words)
		either[2], either[4] = strings.Replace(day, "*", "1-31", 1), strings.Replace(weekday, "*", "0-6", 1)
		return fmt.Errorf("when a day field starts with *, cron needs both day fields to match and OpenClaw only one; "+
			"write %q for either day, or make one of them a plain *", strings.Join(either, " "))
	}
	const leapYear = 2028
	exists := func(month int) bool {
		return time.Date(leapYear, time.Month(month), days[0], 0, 0, 0, 0, time.UTC).Day() == days[0]
	}
	if weekday == "*" && !slices.ContainsFunc(months, exists) {
		return fmt.Errorf("it never fires: month %s has no day %d; write a day that exists, such as 28", words[3], days[0])
	}
	return nil
}

// parse returns the values that one field allows, sorted. Sunday is always 0, even if written as 7.
func (f field) parse(word string) ([]int, error) {
	var values []int
	for part := range strings.SplitSeq(word, ",") {
		if part == "*" && word != "*" {
			return nil, errors.New("* in a list covers the rest of it; write * alone")
		}
		first, last, step, err := f.parsePart(part)
		if err != nil {
			return nil, err
		}
		for v := first; v <= last; v += step {
			if f.name == weekdayField.name {
				values = append(values, v%7)
			} else {
				values = append(values, v)
			}
		}
	}
	slices.Sort(values)
	return slices.Compact(values), nil
}

// parsePart reads one item of a comma-separated list, such as 5, 1-5 or */10.
func (f field) parsePart(part string) (first, last, step int, err error) {
	span, stepText, stepped := strings.Cut(part, "/")
	step, top := 1, f.max
	if f.name == weekdayField.name {
		top = 6
	}
	if stepped {
		step = number(stepText)
		if step < 1 || step > top-f.min+1 {
			return 0, 0, 0, fmt.Errorf("the step in %q must be from 1 to %d; for a longer interval use `every:`", part, top-f.min+1)
		}
	}
	if span == "*" {
		return f.min, top, step, nil
	}
	from, to, ranged := strings.Cut(span, "-")
	first, err = f.value(from)
	if err != nil {
		return 0, 0, 0, err
	}
	if !ranged {
		if stepped {
			return 0, 0, 0, fmt.Errorf("cron rejects a step with no range; write %d-%d/%d", first, max(first, top), step)
		}
		return first, first, 1, nil
	}
	last, err = f.value(to)
	if err != nil {
		return 0, 0, 0, err
	}
	if first > last {
		return 0, 0, 0, fmt.Errorf("the range %s is reversed, and cron would misfire; write %s,%s", span, spanOf(min(first, top), top), spanOf(f.min, last))
	}
	return first, last, step, nil
}

func (f field) value(word string) (int, error) {
	if i := slices.Index(f.names, word); i >= 0 {
		return f.min + i, nil
	}
	switch n := number(word); {
	case n >= f.min && n <= f.max:
		return n, nil
	case word == "?":
		return 0, errors.New("cron has no ?; write *")
	case len(word) > 3 && slices.Contains(f.names, word[:3]) && !strings.Contains(word, "#"):
		return 0, fmt.Errorf("cron knows names by three letters; write %s", word[:3])
	case strings.Contains(word, "#"):
		return 0, errors.New("cron has no # for the nth weekday; write the week's dates, such as 8-14, as the day of month and let the command test the weekday")
	case word == "l", word == "lw", number(strings.TrimRight(word, "lw")) > 0 && n < 0:
		return 0, errors.New("cron has no L or W; write 28-31 as the day of month and let the command test the date, or run on day 1")
	}
	return 0, fmt.Errorf("%q is not a value from %d to %d", word, f.min, f.max)
}

// number parses plain digits, and returns -1 for anything else.
func number(word string) int {
	n, err := strconv.ParseUint(word, 10, 16)
	if err != nil {
		return -1
	}
	return int(n)
}

func spanOf(first, last int) string {
	if first == last {
		return strconv.Itoa(first)
	}
	return fmt.Sprintf("%d-%d", first, last)
}

// List writes values as one cron field.
func List(values []int) string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = strconv.Itoa(value)
	}
	return strings.Join(words, ",")
}

// Every turns an interval into the expression that keeps it, counted from the full hour or from midnight.
func Every(interval time.Duration) (Cron, error) {
	switch {
	case interval == time.Minute:
		return ParseCron("* * * * *")
	case interval == time.Hour:
		return ParseCron("@hourly")
	case interval == text.Day:
		return ParseCron("@daily")
	case interval > 0 && interval%time.Minute == 0 && time.Hour%interval == 0:
		return ParseCron(fmt.Sprintf("*/%d * * * *", interval/time.Minute))
	case interval > 0 && interval%time.Hour == 0 && text.Day%interval == 0:
		return ParseCron(fmt.Sprintf("0 */%d * * *", interval/time.Hour))
	}
	return Cron{}, fmt.Errorf("cron cannot keep an even pace of %s; use minutes that divide an hour (1m to 6m, 10m, 12m, 15m, 20m, 30m), "+
		"hours that divide a day (1h to 4h, 6h, 8h, 12h, 1d), or `cron:`, such as \"@weekly\"", text.Duration(interval))
}

// String gives the five fields.
func (c Cron) String() string { return c.expr }

// Minutes are the minutes of the hour at which it fires, in order.
func (c Cron) Minutes() []int { return c.minutes }

// Weekdays are the days on which it fires every week, from Sunday on. They are nil if dates or months matter too.
func (c Cron) Weekdays() []time.Weekday {
	if len(c.days) == 0 || c.days[3] != "*" || c.days[4] != "*" {
		return nil
	}
	values, _ := weekdayField.parse(c.days[5])
	days := make([]time.Weekday, len(values))
	for i, value := range values {
		days[i] = time.Weekday(value)
	}
	return days
}
