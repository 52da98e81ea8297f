package crontab

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/schedule"
)

// timeField is one of the five fields of a line.
type timeField struct {
	first, last int
	count       int      // of different values; Sunday has two numbers
	names       []string // starting at first
}

var timeFields = [5]timeField{
	{last: 59, count: 60},
	{last: 23, count: 24},
	{first: 1, last: 31, count: 31},
	{first: 1, last: 12, count: 12, names: strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec")},
	{last: 7, count: 7, names: strings.Fields("sun mon tue wed thu fri sat")},
}

// convertSchedule returns a value for Job.Cron that is due exactly when cron runs a line that starts with when.
func convertSchedule(when string) (string, error) {
	switch when {
	case "@reboot":
		return when, nil
	case "@hourly", "@daily", "@midnight", "@weekly", "@monthly", "@yearly", "@annually":
		cron, err := schedule.ParseCron(when)
		return cron.String(), err
	}
	written := strings.Fields(strings.ToLower(when))
	if len(written) != len(timeFields) {
		return "", fmt.Errorf("cron does not know %s", when)
	}
	fields := make([]string, len(timeFields))
	var coversAll [len(timeFields)]bool
	for i, field := range timeFields {
		values, usual, err := field.read(written[i])
		coversAll[i] = len(values) == field.count
		switch {
		case err != nil:
			return "", err
		case usual:
			fields[i] = written[i]
		case coversAll[i]:
			fields[i] = "*"
		default:
			fields[i] = schedule.List(values)
		}
	}
	// Either day field is enough for cron, unless one of them starts with *. Then both must match.
	const day, weekday = 2, 4
	if written[day][0] == '*' || written[weekday][0] == '*' {
		switch {
		case written[day] == "*" || written[weekday] == "*":
		case coversAll[day]:
			fields[day] = "*"
		case coversAll[weekday]:
			fields[weekday] = "*"
		default:
			return "", fmt.Errorf("cron runs it only on days that match both %s and %s, which keeptime.yaml cannot say", written[day], written[weekday])
		}
	} else if coversAll[day] || coversAll[weekday] {
		fields[day], fields[weekday] = "*", "*"
	}
	cron, err := schedule.ParseCron(strings.Join(fields, " "))
	return cron.String(), err
}

var listItem = text.Pattern(`^(?:(\w+)|(?:\*|(\w+)-(\w+))(?:/0*([1-9]\d{0,3}))?)$`)

// read returns the values that cron takes a field for. usual is false for a spelling that keeptime.yaml refuses as a
// likely mistake: a * in a list, or a step longer than the field.
func (f timeField) read(word string) (values []int, usual bool, err error) {
	usual = true
	for item := range strings.SplitSeq(word, ",") {
		first, last, step, err := f.readItem(item)
		if err != nil {
			return nil, false, err
		}
		if step > f.count || item == "*" && word != "*" {
			usual = false
		}
		for value := first; value <= last; value += step {
			values = append(values, f.first+(value-f.first)%f.count)
		}
	}
	slices.Sort(values)
	return slices.Compact(values), usual, nil
}

var errNoSchedule = errors.New("its schedule is not one that every cron reads alike")

func (f timeField) readItem(item string) (first, last, step int, err error) {
	match := listItem().FindStringSubmatch(item)
	if match == nil {
		return 0, 0, 0, errNoSchedule
	}
	first, last = f.first, f.last
	if single := match[1]; single != "" {
		first, last = f.value(single), f.value(single)
	} else if match[2] != "" {
		first, last = f.value(match[2]), f.value(match[3])
	}
	switch {
	case first < 0 || last < 0:
		return 0, 0, 0, fmt.Errorf("its schedule has %s where cron takes %d to %d; correct it first", item, f.first, f.last)
	case first > last:
		return 0, 0, 0, fmt.Errorf("the range %s is reversed, which Debian's cron takes for no time at all; correct it first", item)
	}
	step, _ = strconv.Atoi(match[4]) // 0 if there is none
	return first, last, max(step, 1), nil
}

// value is -1 for a word that is no value of the field.
func (f timeField) value(word string) int {
	if i := slices.Index(f.names, word); i >= 0 {
		return f.first + i
	}
	if n, err := strconv.Atoi(word); err == nil && n >= f.first && n <= f.last {
		return n
	}
	return -1
}
