package schedule

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/text"
)

// days says on which dates a schedule fires.
type days struct {
	dates, months, weekdays       []int
	anyDate, anyMonth, anyWeekday bool // the field is a plain *
	lastDate                      bool
	nth                           []nthWeekday

	// If step is set, the dates are instead first and every step after it. first is a midnight in UTC.
	first time.Time
	step  time.Duration
}

// nthWeekday is a day such as the second Monday of a month.
type nthWeekday struct{ weekday, n int }

// lastInMonth is the n of the last such weekday.
const lastInMonth = -1

func parseDays(date, month, weekday string) (days, error) {
	d := days{anyDate: date == "*", anyMonth: month == "*", anyWeekday: weekday == "*"}
	var err error
	d.dates, err = dayField.parseExcept(date, func(part string) (bool, error) {
		d.lastDate = d.lastDate || part == "l"
		return part == "l", nil
	})
	if err != nil {
		return days{}, fmt.Errorf("%s: %w", dayField.name, err)
	}
	d.months, err = monthField.parse(month)
	if err != nil {
		return days{}, fmt.Errorf("%s: %w", monthField.name, err)
	}
	d.weekdays, err = weekdayField.parseExcept(weekday, d.takeNth)
	if err != nil {
		return days{}, fmt.Errorf("%s: %w", weekdayField.name, err)
	}
	return d, nil
}

// takeNth adds a part such as mon#2 or 5l, and reports whether the part was of that kind.
func (d *days) takeNth(part string) (bool, error) {
	name, count, counted := strings.Cut(part, "#")
	n := number(count)
	switch {
	case counted && (n < 1 || n > 5):
		return false, fmt.Errorf("the number after # in %q must be from 1 to 5", part)
	case !counted && len(part) > 1 && strings.HasSuffix(part, "l"):
		name, n = strings.TrimSuffix(part, "l"), lastInMonth
	case !counted:
		return false, nil
	}
	weekday, err := weekdayField.value(name)
	d.nth = append(d.nth, nthWeekday{weekday: weekday % 7, n: n})
	return true, err
}

// match reports whether the schedule fires on a day, given as its midnight in UTC. If both day fields are restricted,
// one of them is enough, as in cron.
func (d days) match(day time.Time) bool {
	if d.step > 0 {
		return !day.Before(d.first) && (day.Unix()-d.first.Unix())%int64(d.step/time.Second) == 0
	}
	if !slices.Contains(d.months, int(day.Month())) {
		return false
	}
	onDate := slices.Contains(d.dates, day.Day()) || d.lastDate && day.Add(text.Day).Day() == 1
	onWeekday := slices.Contains(d.weekdays, int(day.Weekday())) || slices.ContainsFunc(d.nth, func(w nthWeekday) bool { return w.match(day) })
	if d.anyDate || d.anyWeekday {
		return onDate && onWeekday
	}
	return onDate || onWeekday
}

func (w nthWeekday) match(day time.Time) bool {
	if int(day.Weekday()) != w.weekday {
		return false
	}
	if w.n == lastInMonth {
		return day.AddDate(0, 0, 7).Month() != day.Month()
	}
	return (day.Day()+6)/7 == w.n
}

// Capitalize writes the l for a last day as the capital L that people and OpenClaw know. The month jul keeps its own.
func Capitalize(expr string) string {
	if strings.HasPrefix(expr, "@") || !strings.Contains(expr, "l") {
		return expr
	}
	return strings.NewReplacer("jul", "jul", "Jul", "Jul", "l", "L").Replace(expr)
}
