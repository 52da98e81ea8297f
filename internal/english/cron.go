package english

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"keeptime/internal/schedule"
)

// crons writes the days, at those times of day, as cron expressions.
func (w When) crons(times []int) ([]string, error) {
	weekdays := cmp.Or(w.weekdays, allWeek) &^ w.except
	byDate := len(w.dates) > 0
	byMonth := byDate || len(w.places) > 0
	switch {
	case weekdays == 0, byDate && weekdays != allWeek, w.unit.months > 0 && !byMonth, byMonth && (w.unit.days > 0 || w.year != 0):
		return nil, w.refuse("does not say on which days", "on the first Monday of every month")
	case byDate && (slices.Max(w.dates) > 31 || w.month != 0 && date(2028, w.month, max(1, slices.Max(w.dates))).Month() != w.month):
		return nil, w.refuse("is not a date", "on the 15th of every month")
	case byMonth && slices.Max(times) >= midnight:
		return nil, w.refuse("could be on either of two dates", "on the 1st of every month at 11pm")
	}
	// A line holds the hours that share their minutes and their days.
	type line struct {
		weekdays weekdaySet
		minutes  string
	}
	minutes := map[int][]int{}
	for _, t := range times {
		minutes[t/hour] = append(minutes[t/hour], t%hour)
	}
	var lines []line
	hours := map[line][]int{}
	for _, h := range slices.Sorted(maps.Keys(minutes)) {
		l := line{weekdays, list(minutes[h])}
		if h >= 24 { // in the night after each day
			l.weekdays = (weekdays<<1 | weekdays>>6) & allWeek
		}
		if hours[l] == nil {
			lines = append(lines, l)
		}
		hours[l] = append(hours[l], h%24)
	}
	var crons []string
	for _, l := range lines {
		for _, days := range w.dayFields(l.weekdays) {
			crons = append(crons, l.minutes+" "+list(hours[l])+" "+days)
		}
	}
	return crons, nil
}

// dayFields returns the last three fields of a cron expression. A month that is too short for a date uses its last day.
func (w When) dayFields(weekdays weekdaySet) []string {
	month := "*"
	switch {
	case w.month != 0:
		month = strconv.Itoa(int(w.month))
	case w.quarterly && (slices.Contains(w.dates, last) || slices.Contains(w.places, last)):
		month = "3,6,9,12"
	case w.quarterly:
		month = "1,4,7,10"
	}
	if len(w.dates) > 0 {
		var dates []string
		for _, n := range w.dates {
			if n == last || n == 31 && w.month == 0 {
				dates = append(dates, "L")
			} else {
				dates = append(dates, strconv.Itoa(n))
			}
		}
		fields := []string{strings.Join(dates, ",") + " " + month + " *"}
		if (month == "*" || month == "2") && (slices.Contains(w.dates, 29) || slices.Contains(w.dates, 30)) {
			fields = append(fields, "L 2 *")
		}
		return fields
	}
	var numbers []int
	var placed []string
	for day := range 7 {
		if !weekdays.has(time.Weekday(day)) {
			continue
		}
		numbers = append(numbers, day)
		for _, place := range w.places {
			if place == last {
				placed = append(placed, fmt.Sprintf("%dL", day))
			} else {
				placed = append(placed, fmt.Sprintf("%d#%d", day, place))
			}
		}
	}
	if weekdays == allWeek {
		return []string{"* " + month + " *"}
	}
	return []string{"* " + month + " " + cmp.Or(strings.Join(placed, ","), list(numbers))}
}

// list writes a cron field: a range if the values are three or more in a row.
func list(values []int) string {
	values = slices.Compact(slices.Sorted(slices.Values(values)))
	if n := len(values); n > 2 && values[n-1]-values[0] == n-1 {
		return fmt.Sprintf("%d-%d", values[0], values[n-1])
	}
	return schedule.List(values)
}
