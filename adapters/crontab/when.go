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

// calendar is how a cron reads the five fields.
type calendar struct {
	fields [5]timeField
	// A line is due on the days that match either day field, unless one of them is a wildcard. Then both must match.
	isWildcard func(written string, coversAll bool) bool
}

const day, weekday = 2, 4 // among the fields

var (
	minuteField  = timeField{last: 59, count: 60}
	hourField    = timeField{last: 23, count: 24}
	dayField     = timeField{first: 1, last: 31, count: 31}
	monthField   = timeField{first: 1, last: 12, count: 12, names: strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec")}
	weekdayField = timeField{last: 7, count: 7, names: strings.Fields("sun mon tue wed thu fri sat")}

	// vixieCalendar is that of Debian's cron, cronie and macOS.
	vixieCalendar = calendar{
		fields:     [5]timeField{minuteField, hourField, dayField, monthField, weekdayField},
		isWildcard: func(written string, _ bool) bool { return written[0] == '*' },
	}
	// BusyBox counts the days of the month from 0, so */2 means the even ones. It has no weekday 7.
	busyBoxCalendar = calendar{
		fields:     [5]timeField{minuteField, hourField, {last: 31, count: 32}, monthField, {last: 6, count: 7, names: weekdayField.names}},
		isWildcard: func(_ string, coversAll bool) bool { return coversAll },
	}
)

// convert returns a value for Job.Cron that is due exactly when cron runs a line that starts with when.
func (c calendar) convert(when string) (string, error) {
	switch when {
	case "@reboot":
		return when, nil
	case "@hourly", "@daily", "@midnight", "@weekly", "@monthly", "@yearly", "@annually":
		cron, err := schedule.ParseCron(when)
		return cron.String(), err
	}
	written := strings.Fields(strings.ToLower(when))
	if len(written) != len(c.fields) {
		return "", fmt.Errorf("cron does not know %s", when)
	}
	fields := make([]string, len(c.fields))
	var coversAll, isWildcard [len(c.fields)]bool
	for i, field := range c.fields {
		values, _, err := field.read(written[i])
		if err != nil {
			return "", err
		}
		isWildcard[i] = c.isWildcard(written[i], len(values) == field.count)
		// The spelling stays if keeptime.yaml reads it the same way.
		ours := vixieCalendar.fields[i]
		values = slices.DeleteFunc(values, func(value int) bool { return value < ours.first })
		ourValues, usual, _ := ours.read(written[i])
		coversAll[i] = len(values) == ours.count
		switch {
		case len(values) == 0:
			return "", fmt.Errorf("%s matches no day of the month; correct it first", written[i])
		case usual && slices.Equal(values, ourValues):
			fields[i] = written[i]
		case coversAll[i]:
			fields[i] = "*"
		default:
			fields[i] = schedule.List(values)
		}
	}
	needsBoth := isWildcard[day] || isWildcard[weekday]
	switch {
	case written[day] == "*" || written[weekday] == "*":
	case needsBoth && coversAll[day]:
		fields[day] = "*"
	case needsBoth && coversAll[weekday]:
		fields[weekday] = "*"
	case needsBoth:
		return "", fmt.Errorf("cron runs it only on days that match both %s and %s, which keeptime.yaml cannot say", written[day], written[weekday])
	case coversAll[day] || coversAll[weekday]:
		fields[day], fields[weekday] = "*", "*"
	case written[day][0] == '*' || written[weekday][0] == '*': // keeptime.yaml refuses a * that crons read in two ways
		for _, i := range []int{day, weekday} {
			values, _, _ := vixieCalendar.fields[i].read(fields[i])
			fields[i] = schedule.List(values)
		}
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
		return 0, 0, 0, fmt.Errorf("the range %s is reversed, which crons read in different ways; correct it first", item)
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
