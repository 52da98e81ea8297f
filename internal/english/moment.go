package english

import (
	"cmp"
	"slices"
	"time"

	"keeptime/internal/schedule"
)

// This file works out the single time that the pieces of a When mean.

// BareDay is the time of day that a day means when it is said with none.
type BareDay int

// The meanings of a bare day.
const (
	DayStart   BareDay = 0
	DayMorning BareDay = defaultTime
	DayEnd     BareDay = midnight
)

// future is moment, but refuses a time that has passed.
func (w When) future(now time.Time, bare BareDay) (time.Time, error) {
	t, err := w.moment(now, bare)
	switch {
	case err != nil || t.After(now) || w.atOnce:
		return t, err
	case len(w.clocks) == 0 && t.After(now.AddDate(0, 0, -1)):
		return t, w.refuse("needs a time, because "+t.Format("15:04")+" has passed", "in 2 hours")
	}
	return t, w.refuse("has already passed", "tomorrow at 9am")
}

// moment works out a single time. It is before now only if the words allow no other.
func (w When) moment(now time.Time, bare BareDay) (time.Time, error) {
	times, err := w.timesOfDay()
	calendar := w.onCalendar()
	switch {
	case w.fault != nil:
		return time.Time{}, w.refuse(w.fault.why, w.fault.try)
	case err != nil:
		return time.Time{}, err
	case !w.repeats && w.weekdays.count() > 1:
		return time.Time{}, w.refuse(`is more than one day; to repeat, start with "every"`, "every "+w.weekdays.String()+" at 9am")
	case w.repeats || len(times) > 1 || len(w.dates) > 1 || len(w.places) > 1 ||
		(w.atOnce || w.distance.exact != 0) && (calendar || len(times) > 0):
		return time.Time{}, w.refuse("is more than one time", "every Monday and Thursday at 9am")
	case w.atOnce:
		return now, nil
	case w.IsDistance() && !calendar && len(times) == 0:
		return w.distance.after(now), nil
	case len(times) == 0:
		times = []int{int(bare)}
	}
	zone := cmp.Or(w.zone, now.Location())
	today := date(now.Date())
	if !calendar && w.distance.isZero() {
		today = date(now.In(zone).Date())
	}
	candidates, err := w.candidates(today)
	if err != nil {
		return time.Time{}, err
	}
	var t, day time.Time
search:
	for _, day = range candidates {
		for _, minutes := range w.onClockFace(times[0]) {
			t = w.shift.after(at(day, minutes, zone))
			if t.After(now) {
				break search
			}
		}
	}
	if w.weekdays != 0 && !w.weekdays.has(day.Weekday()) { // "Friday the 23rd", if the 23rd is no Friday
		return time.Time{}, w.refuse("disagrees with the calendar, where "+day.Format("January 2 is a Monday"), "on "+w.weekdays.String())
	}
	return t.In(now.Location()), nil
}

// onClockFace returns the times of day to try in turn. A bare hour with no day is the next such hour on the clock face.
func (w When) onClockFace(usual int) []int {
	if len(w.clocks) != 1 || w.clocks[0].sure || len(w.dayParts) > 0 || w.HasDays() || w.IsDistance() {
		return []int{usual}
	}
	return []int{usual % noon, usual%noon + noon}
}

// candidates returns the first day that the words can mean, and perhaps the one to use if its time has passed.
func (w When) candidates(today time.Time) ([]time.Time, error) {
	d := w.days
	from, to := d.stretch(today)
	if w.IsDistance() {
		day := w.distance.after(today)
		switch {
		case len(d.dates) > 0 && w.distance.months > 0:
			from = date(day.Year(), day.Month(), 1)
			to = from.AddDate(0, 1, 0)
		case d.weekdays != 0 && w.distance.days%7 == 0: // "in 2 weeks on Friday"
			from = mondayOf(day)
			to = from.AddDate(0, 0, 7)
		default:
			d.date = day
		}
	}
	if !d.date.IsZero() {
		if !d.matches(d.date) && len(d.dates) > 0 {
			return nil, w.refuse("names two days", "tomorrow at 9am")
		}
		return []time.Time{d.date}, nil
	}
	day := today
	if d.year != 0 {
		day = date(d.year, 1, 1)
	} else if from.After(today) {
		day = from
	}
	if d.next {
		day = day.AddDate(0, 0, 1)
	}
	if to.IsZero() {
		to = day.AddDate(8, 0, 0) // far enough for a February 29
	}
	var found []time.Time
	for ; day.Before(to) && len(found) < 2; day = day.AddDate(0, 0, 1) {
		if d.matches(day) {
			found = append(found, day)
		}
	}
	switch {
	case len(found) == 0:
		return nil, w.refuse("is not a day that is still to come", "on April 16")
	case d.next && len(d.dates) == 0 && mondayOf(found[0]).Equal(mondayOf(today)):
		// Said on a Monday, "next Friday" is this week's to some and next week's to others.
		return nil, w.refuse("could be "+found[0].Format("January 2")+" or "+found[0].AddDate(0, 0, 7).Format("January 2"), found[0].Format("on Monday next week"))
	case !d.hasDay() && !from.IsZero() && !from.After(today) && to.Sub(from) > 48*time.Hour:
		return nil, w.refuse("does not say which day", "on Friday")
	case d.anyMonth && found[0].Month() != today.Month():
		try := "on the 1st of every month"
		if len(d.places) > 0 {
			try = "on the first Monday of every month"
		}
		return nil, w.refuse("could be "+found[0].Format("January 2")+" alone or every month", try)
	case d.month != 0 && len(d.dates) > 0:
		return found[:1], nil // today's date does not mean next year's
	}
	return found, nil
}

// matches reports whether a day fits. Beside a date, a weekday is left for moment to check.
func (d days) matches(day time.Time) bool {
	isLast := func(step int) bool { return day.AddDate(0, 0, step).Month() != day.Month() }
	switch {
	case d.month != 0 && day.Month() != d.month, d.year != 0 && day.Year() != d.year:
		return false
	case len(d.dates) > 0:
		return slices.Contains(d.dates, day.Day()) || slices.Contains(d.dates, last) && isLast(1)
	case len(d.places) > 0 && !slices.Contains(d.places, (day.Day()+6)/7) && (!slices.Contains(d.places, last) || !isLast(7)):
		return false
	}
	return d.weekdays == 0 || d.weekdays.has(day.Weekday())
}

// at returns the instant of a time of day on a day.
func at(day time.Time, minutes int, zone *time.Location) time.Time {
	return schedule.SameClockIn(day.Add(time.Duration(minutes)*time.Minute), zone)
}
