package schedule

import (
	"iter"
	"strings"
	"time"

	"keeptime/internal/base/text"

	"github.com/adhocore/gronx"
)

// This file asks gronx which days five fields match. It only ever passes wall-clock times, because gronx knows no daylight
// saving. Each call makes its own checker, because one is not safe for concurrent use.

func (c Cron) field(f field) string { return c.segments[f.position] }

// firesOn reports whether the day fields match a date. If both are restricted, one is enough, as in cron.
func (c Cron) firesOn(date time.Time) bool {
	matcher := gronx.New()
	matcher.C.SetRef(date)
	due, _ := matcher.SegmentsDue([]string{"*", "*", "*", c.field(dayField), c.field(monthField), c.field(weekdayField)})
	return due
}

// wallTimes yields the wall-clock times that the fields match, from from on, and ends with the day of to.
func (c Cron) wallTimes(from, to time.Time) iter.Seq[time.Time] {
	return func(yield func(time.Time) bool) {
		for date := from.Truncate(text.Day); !date.After(to); date = date.Add(text.Day) {
			if !c.firesOn(date) {
				continue
			}
			passed := from.Sub(date)
			for _, hour := range c.hours {
				for _, minute := range c.minutes {
					if at := time.Duration(hour*60+minute) * time.Minute; at >= passed && !yield(date.Add(at)) {
						return
					}
				}
			}
		}
	}
}

// Times are the times of day at which the expression fires, in order.
func (c Cron) Times() []TimeOfDay {
	var times []TimeOfDay
	for _, hour := range c.hours {
		for _, minute := range c.minutes {
			times = append(times, TimeOfDay(hour*60+minute))
		}
	}
	return times
}

// Weekdays are the days on which it fires every week, from Sunday on. They are nil if dates or months matter too.
func (c Cron) Weekdays() []time.Weekday {
	if c.kind != byFields || c.field(dayField) != "*" || c.field(monthField) != "*" || strings.ContainsAny(c.field(weekdayField), "#L") {
		return nil
	}
	var weekdays []time.Weekday
	for _, value := range weekdayField.values(c.field(weekdayField)) {
		weekdays = append(weekdays, time.Weekday(value))
	}
	return weekdays
}
