package english

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/teambition/rrule-go"

	"keeptime/internal/base/text"
	"keeptime/internal/schedule"
)

// InWords writes a moment as "Monday 18 January at 09:00", in its own zone. It adds the year if now has another.
func InWords(t, now time.Time) string {
	if t.Year() != now.In(t.Location()).Year() {
		return t.Format("Monday 2 January 2006 at 15:04")
	}
	return t.Format("Monday 2 January at 15:04")
}

// ZoneInWords names a zone.
func ZoneInWords(zone *time.Location) string {
	if zone == time.Local {
		return "local time"
	}
	return zone.String()
}

// SeriesInWords gives a pattern in words, such as "every other Monday at 09:00, Europe/Berlin". It leaves out the end.
func SeriesInWords(s *schedule.Series) string {
	return strings.Join(each(s.Rules(), ruleInWords), " and ") + ", " + ZoneInWords(s.First().Location())
}

func ruleInWords(o rrule.ROption) string {
	if o.Count == 1 {
		return "once"
	}
	period := map[rrule.Frequency]string{rrule.YEARLY: "year", rrule.MONTHLY: "month", rrule.WEEKLY: "week", rrule.DAILY: "day"}[o.Freq]
	words := everyNth(o.Interval, period)
	weekdays, positions := weekdaysInWords(o.Byweekday), each(o.Bysetpos, placeInWords)
	onlyWeekdays := len(o.Bymonthday)+len(o.Byyearday)+len(o.Byweekno) == 0 && len(o.Byhour)*len(o.Byminute) == 1
	switch {
	case o.Freq >= rrule.HOURLY:
		step := map[rrule.Frequency]time.Duration{rrule.HOURLY: time.Hour, rrule.MINUTELY: time.Minute, rrule.SECONDLY: time.Second}[o.Freq]
		words = intervalInWords(time.Duration(o.Interval) * step)
	case weekdays == "weekdays" && len(positions) > 0 && onlyWeekdays && o.Freq != rrule.DAILY:
		weekdays, positions = joinWords(positions)+" weekday", nil
	case o.Freq == rrule.WEEKLY && weekdays != "" && (o.Interval <= 1 || o.Interval == 2 && len(o.Byweekday) == 1):
		words, weekdays = everyNth(o.Interval, strings.TrimSuffix(weekdays, "s")), ""
	}
	add := func(format string, items ...string) {
		if joined := joinWords(items); joined != "" {
			words += fmt.Sprintf(format, joined)
		}
	}
	on, in := " on", " in"
	if len(o.Byweekday) > 0 {
		on = " if that is"
	}
	if len(o.Bymonthday) > 0 {
		in = " of"
	}
	add(" on %s", weekdays)
	add(on+" %s", each(o.Bymonthday, dateInWords)...)
	add(in+" %s", each(o.Bymonth, func(month int) string { return time.Month(month).String() })...)
	add(on+" %s day of the year", each(o.Byyearday, placeInWords)...)
	add(" in %s week", each(o.Byweekno, placeInWords)...)
	if len(o.Byhour) > 0 && len(o.Byminute) > 0 && (o.Freq < rrule.HOURLY || o.Interval == 1) {
		add(" %s", timesInWords(o.Byhour, o.Byminute))
	} else {
		add(" at %s", each(o.Byminute, func(minute int) string { return fmt.Sprintf(":%02d", minute) })...)
		add(" in the hours from %s", each(o.Byhour, func(hour int) string { return fmt.Sprintf("%02d:00", hour) })...)
	}
	add(", but only %s of these in each "+period, positions...)
	return words
}

func intervalInWords(interval time.Duration) string {
	switch {
	case interval == time.Hour:
		return "every hour"
	case interval%time.Hour == 0:
		return "every " + text.Count(int(interval/time.Hour), "hour")
	case interval%time.Minute == 0:
		return "every " + text.Count(int(interval/time.Minute), "minute")
	}
	return "every " + text.Duration(interval)
}

// timesInWords lists the times of day, or gives their range if they are many and evenly spaced.
func timesInWords(hours, minutes []int) string {
	var times []schedule.TimeOfDay
	for _, h := range hours {
		times = append(times, each(minutes, func(m int) schedule.TimeOfDay { return schedule.TimeOfDay(h*60 + m) })...)
	}
	even := len(times) > 4
	for i := 2; i < len(times); i++ {
		even = even && times[i]-times[i-1] == times[1]-times[0]
	}
	if !even {
		return "at " + joinWords(each(times, schedule.TimeOfDay.String))
	}
	return fmt.Sprintf("from %s to %s, %s", times[0], times[len(times)-1], intervalInWords(time.Duration(times[1]-times[0])*time.Minute))
}

func weekdaysInWords(days []rrule.Weekday) string {
	workdays := []rrule.Weekday{rrule.MO, rrule.TU, rrule.WE, rrule.TH, rrule.FR}
	if len(days) == len(workdays) && !slices.ContainsFunc(workdays, func(day rrule.Weekday) bool { return !slices.Contains(days, day) }) {
		return "weekdays"
	}
	return joinWords(each(days, func(day rrule.Weekday) string {
		return strings.TrimSpace(placeInWords(day.N()) + " " + time.Weekday((day.Day()+1)%7).String())
	}))
}

func dateInWords(n int) string {
	if n < 0 {
		return placeInWords(n) + " day"
	}
	return placeInWords(n)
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

func everyNth(n int, unit string) string {
	switch {
	case n <= 1:
		return "every " + unit
	case n == 2:
		return "every other " + unit
	}
	return "every " + ordinalOf(n) + " " + unit
}

func ordinalOf(n int) string {
	suffix := "th"
	if last := n % 10; last >= 1 && last <= 3 && n%100/10 != 1 {
		suffix = []string{"st", "nd", "rd"}[last-1]
	}
	return fmt.Sprint(n, suffix)
}

func joinWords(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}

// each converts every item of a list.
func each[From, To any](items []From, convert func(From) To) []To {
	var converted []To
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}
