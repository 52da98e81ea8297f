package english

import (
	"cmp"
	"slices"
	"time"

	"keeptime/internal/schedule"
)

// This file works out the rhythm that the pieces of a When mean.

func (w When) resolveRhythm() (Request, error) {
	u := w.unit
	switch {
	case u.workdays != 0 || u.months != 0 && (u.days != 0 || u.exact != 0) || u.months > 12 && u.months%12 != 0:
		return Request{}, w.refuse("is not a rhythm of the calendar", "every weekday at 9am")
	case w.biweekly && w.weekdays.count() != 1:
		return Request{}, w.refuse("could be twice a week or every two weeks", "every 2 weeks on Friday")
	case u.isZero() && !w.hasDay() && len(w.dayParts) == 0:
		return Request{}, w.refuse("does not say how often", "every day at 9am")
	case w.next || w.atOnce:
		return Request{}, w.refuse("is both one time and a rhythm", "every day starting Monday")
	case u.exact != 0 && u.roughly() < time.Minute:
		return Request{}, w.refuse("is more often than once a minute", "every 5 minutes")
	case u.exact != 0 && w.perUnit > 1:
		return Request{}, w.refuse("does not say at which times", "every 30 minutes")
	case u.exact != 0 && (!w.date.IsZero() || w.weekdays == 0 && !w.picksSlots()): // it is not tied to the calendar
		return w.resolveCadence()
	case !w.date.IsZero() || w.IsDistance():
		return Request{}, w.refuse("is both one time and a rhythm", "every day starting tomorrow")
	}
	return w.resolvePattern()
}

// resolveCadence is for "every 2 hours". A day that is said with it, as in "every hour tomorrow", is its only day.
func (w When) resolveCadence() (Request, error) {
	r := Request{Cadence: w.unit.roughly()}
	if len(w.dayParts) > 0 && len(w.clocks) == 0 || w.onTheHour || !w.from.IsZero() || w.month != 0 && !w.hasDay() || w.start != nil && w.HasClock() {
		return Request{}, w.refuse("does not say between which hours", "every hour from 9am to 5pm")
	}
	first := w
	first.repeats = false
	if w.start != nil {
		first = *w.start
		if w.hasDay() && !first.hasDay() {
			first.days = w.days
		}
	}
	if !first.hasMoment() {
		return r, nil
	}
	to := midnight
	if len(w.window) > 0 {
		var from int
		from, to = w.windowEnds()
		first.clocks = []clock{{minutes: from, sure: true}}
	}
	start, err := first.moment(w.now, DayMorning)
	// "From 9 to 5 today" keeps to its hours though 9 has passed.
	if len(w.window) > 0 && err == nil && start.Before(w.now) {
		r.After = start.Add(w.now.Sub(start).Truncate(r.Cadence) + r.Cadence)
	}
	if start.After(w.now) || first.atOnce {
		r.After = start
	}
	if w.hasDay() && w.end == nil && w.lifetime.isZero() && w.count == 0 {
		zone := cmp.Or(w.zone, w.now.Location())
		r.Until = at(date(start.In(zone).Date()), to, zone)
		if err == nil && !r.Until.After(w.now) {
			err = w.refuse("has already passed", "every hour tomorrow")
		}
	}
	return r, err
}

// windowEnds settles the two ends of "from 9 to 5", so that the second is the later.
func (w When) windowEnds() (from, to int) {
	from, to = w.window[0].usual(), w.window[1].usual()
	if !w.window[0].sure && from >= to && from > noon { // "from 6 to 10am"
		from -= noon
	}
	if !w.window[1].sure && to <= from {
		to += noon
	}
	if to <= from {
		to += midnight
	}
	return from, to
}

// resolvePattern is for a rhythm that follows the calendar.
func (w When) resolvePattern() (Request, error) {
	r := Request{TimeOpen: !w.hasTimeOfDay() && w.unit.exact == 0}
	zone := cmp.Or(w.zone, w.now.Location())
	if zone != w.now.Location() {
		r.Repeat.Zone = zone.String()
		if r.Repeat.Zone == "" {
			return Request{}, w.refuse("needs a zone with a name", "every day at 9am India time")
		}
	}
	filled := w // with what the words leave implied
	firstDay := date(w.now.In(zone).Date())
	if from, to := w.stretch(firstDay); !from.IsZero() && w.unit.months != 12 {
		r.After = at(from, 0, zone)
		r.Until = at(to, 0, zone)
		filled.month = 0
	}
	if w.start != nil {
		start, err := w.start.moment(w.now, DayMorning)
		if err != nil {
			return Request{}, err
		}
		if !w.start.isClockOnly() {
			firstDay = date(start.Date())
			r.After = at(firstDay, 0, zone)
		}
		if !filled.hasTimeOfDay() {
			filled.clocks = w.start.clocks
			filled.dayParts = w.start.dayParts
		}
	}
	times, err := filled.slotTimes()
	if err != nil {
		return Request{}, err
	}
	implied := !filled.hasDay()
	r.Repeat.Every, r.Repeat.Period = filled.fillDays(firstDay)
	r.Repeat.Crons, err = filled.crons(times)
	// "Every 3 months" counts from today, even if today's time has passed.
	if implied && r.Repeat.Every > 1 && filled.hasDay() && !at(firstDay, slices.Max(times), zone).After(w.now) {
		r.After = at(w.unit.after(firstDay), 0, zone)
	}
	if !r.After.After(w.now) {
		r.After = time.Time{}
	}
	return r, err
}

// slotTimes returns the times of day at which the rhythm fires.
func (w When) slotTimes() ([]int, error) {
	times, err := w.timesOfDay()
	if err != nil {
		return nil, err
	}
	if step := int(w.unit.exact / time.Minute); step > 0 {
		if len(times) > 0 || w.unit.days != 0 || len(w.window) == 0 && midnight%step != 0 {
			return nil, w.refuse("does not say between which hours", "every hour from 9am to 5pm on weekdays")
		}
		from, to := 0, midnight-1
		if len(w.window) > 0 {
			from, to = w.windowEnds()
		}
		for t := from; t <= to; t += step {
			times = append(times, t)
		}
		return times, nil
	}
	if len(times) == 0 {
		times = []int{defaultTime}
	}
	perUnit := len(times) * max(1, len(w.dates), w.weekdays.count())
	if w.unit.days == 1 {
		perUnit = len(times)
	}
	switch {
	case w.perUnit > 1 && w.perUnit != perUnit && w.unit.days >= 7:
		return nil, w.refuse("does not say on which days", "every Monday and Thursday at 9am")
	case w.perUnit > 1 && w.perUnit != perUnit || len(w.window) > 0 || w.onTheHour:
		return nil, w.refuse("does not say at which times", "every day at 9am and 9pm")
	}
	for i := range times {
		times[i] += int(w.shift.exact / time.Minute)
		if times[i] < 0 || w.shift != (span{exact: w.shift.exact}) {
			return nil, w.refuse("moves the rhythm to another day", "on the 28th of every month")
		}
	}
	return times, nil
}

// fillDays takes the days that were not said from the first day, and returns how many periods lie between slots.
func (w *When) fillDays(first time.Time) (every int, period schedule.Period) {
	switch u := w.unit; {
	case u.months > 0:
		if !w.hasDay() && (w.quarterly && w.start == nil || w.month != 0) {
			w.dates = []int{1}
		} else if !w.hasDay() {
			w.dates = []int{first.Day()}
			w.quarterly = false
		}
		if u.months%12 == 0 {
			w.month = cmp.Or(w.month, first.Month())
		}
		if u.months != 12 && !w.quarterly {
			every, period = u.months, schedule.Months
		}
	case u.days > 0 && u.days%7 == 0:
		w.weekdays = cmp.Or(w.weekdays, 1<<first.Weekday())
		every, period = u.days/7, schedule.Weeks
	default:
		every, period = u.days, schedule.Days
	}
	if every <= 1 {
		return 0, ""
	}
	return every, period
}
