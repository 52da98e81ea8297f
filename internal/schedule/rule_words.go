package schedule

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/teambition/rrule-go"
)

// String gives the rule in words, such as "every month on the last weekday at 17:00". It leaves out the end.
func (r *rule) String() string {
	o := r.options
	unit := map[rrule.Frequency]string{rrule.YEARLY: "year", rrule.MONTHLY: "month", rrule.WEEKLY: "week", rrule.DAILY: "day"}[o.Freq]
	words := everyNth(o.Interval, unit)
	if o.Freq >= rrule.HOURLY {
		words = intervalInWords(time.Duration(o.Interval)*ruleSteps[o.Freq], o.Dtstart)
	}
	add := func(format string, items []string) {
		if len(items) > 0 {
			words += fmt.Sprintf(format, joinWords(items))
		}
	}
	weekdays, positions := weekdaysOfRule(o.Byweekday), each(o.Bysetpos, placeInWords)
	onlyWeekdays := len(o.Bymonthday)+len(o.Byyearday)+len(o.Byweekno) == 0 && len(o.Byhour)*len(o.Byminute) == 1
	if slices.Equal(weekdays, []string{"weekdays"}) && len(positions) > 0 && onlyWeekdays && o.Freq != rrule.DAILY {
		weekdays, positions = []string{joinWords(positions) + " weekday"}, nil
	}
	add(" on %s", weekdays)
	on := " on"
	if len(weekdays) > 0 {
		on = " if that is"
	}
	add(on+" %s day", each(o.Bymonthday, placeInWords))
	add(on+" %s day of the year", each(o.Byyearday, placeInWords))
	add(" in %s week", each(o.Byweekno, placeInWords))
	add(" in %s", each(o.Bymonth, func(month int) string { return time.Month(month).String() }))
	if len(o.Byhour) > 0 && len(o.Byminute) > 0 && (o.Freq < rrule.HOURLY || o.Interval == 1) {
		words += " " + Cron{hours: o.Byhour, minutes: o.Byminute}.timesInWords()
	} else {
		add(" at %s", each(o.Byminute, func(minute int) string { return fmt.Sprintf(":%02d", minute) }))
		add(" in the hours from %s", each(o.Byhour, func(hour int) string { return fmt.Sprintf("%02d:00", hour) }))
	}
	add(", but only %s of these in each "+unit, positions)
	return words
}

func weekdaysOfRule(days []rrule.Weekday) []string {
	workweek := ruleWeekdays[time.Monday:time.Saturday]
	if len(days) == len(workweek) && !slices.ContainsFunc(workweek, func(day rrule.Weekday) bool { return !slices.Contains(days, day) }) {
		return []string{"weekdays"}
	}
	return each(days, func(day rrule.Weekday) string {
		return strings.TrimSpace(placeInWords(day.N()) + " " + time.Weekday((day.Day()+1)%7).String())
	})
}

// placeInWords names a place in a list. A negative one counts from the end, and 0 is none.
func placeInWords(n int) string {
	switch {
	case n == 0:
		return ""
	case n == -1:
		return "the last"
	case n < 0:
		return "the " + ordinalOf(-n) + " to last"
	}
	return "the " + ordinalOf(n)
}

func each[T any](items []T, inWords func(T) string) []string {
	var words []string
	for _, item := range items {
		words = append(words, inWords(item))
	}
	return words
}
