package english

import (
	"cmp"
	"slices"
	"time"
)

// Pattern is a rhythm in the calendar. Its fields are those of schedule.Repeat.
type Pattern struct {
	Crons  []string
	Zone   string
	Every  int
	Period string
}

func (p Pattern) isZero() bool { return len(p.Crons) == 0 }

func (p *Parts) resolveRhythm(now time.Time) (Times, error) {
	u := p.unit
	switch {
	case u.workdays != 0 || u.months != 0 && (u.days != 0 || u.exact != 0) || u.months > 12 && u.months%12 != 0:
		return Times{}, p.refuse("is not a rhythm of the calendar", "every weekday at 9am")
	case p.biweekly && p.weekdays.count() != 1:
		return Times{}, p.refuse("could be twice a week or every two weeks", "every 2 weeks on Friday")
	case u.isZero() && !p.hasDay() && len(p.dayParts) == 0:
		return Times{}, p.refuse("does not say how often", "every day at 9am")
	case p.next || p.now:
		return Times{}, p.refuse("is both one time and a rhythm", "every day starting Monday")
	case u.exact != 0 && u.roughly() < time.Minute:
		return Times{}, p.refuse("is more often than once a minute", "every 5 minutes")
	case u.exact != 0 && p.perUnit > 1:
		return Times{}, p.refuse("does not say at which times", "every 30 minutes")
	case u.exact != 0 && !p.keepsToHours():
		return p.resolveCadence(now)
	case !p.date.IsZero() || !p.distance.isZero():
		return Times{}, p.refuse("is both one time and a rhythm", "every day starting tomorrow")
	}
	return p.resolvePattern(now)
}

// keepsToHours reports whether a rhythm shorter than a day is tied to the calendar.
func (p *Parts) keepsToHours() bool {
	return p.date.IsZero() && (len(p.window) > 0 || p.weekdays != 0 || p.except != 0 || p.onTheHour)
}

// resolveCadence is for "every 2 hours". A day that is said with it, as in "every hour tomorrow", is its only day.
func (p *Parts) resolveCadence(now time.Time) (Times, error) {
	t := Times{Cadence: p.unit.roughly(), Count: p.count}
	if len(p.dayParts) > 0 && len(p.clocks) == 0 || p.onTheHour || !p.from.IsZero() || p.month != 0 && !p.hasDay() || p.start != nil && p.HasClock() {
		return Times{}, p.refuse("does not say between which hours", "every hour from 9am to 5pm")
	}
	first := *p
	first.repeats = false
	if p.start != nil {
		first = *p.start
		if p.hasDay() && !first.hasDay() {
			first.days = p.days
		}
	}
	if !first.hasMoment() {
		return t, nil
	}
	to := midnight
	if len(p.window) > 0 {
		var from int
		from, to = p.windowEnds()
		first.clocks = []clock{{minutes: from, sure: true}}
	}
	start, err := first.Moment(now, DayMorning)
	// "From 9 to 5 today" keeps to its hours though 9 has passed.
	if len(p.window) > 0 && err == nil && start.Before(now) {
		t.After = start.Add(now.Sub(start).Truncate(t.Cadence) + t.Cadence)
	}
	if start.After(now) || first.now {
		t.After = start
	}
	if p.hasDay() && p.end == nil && p.lifetime.isZero() && p.count == 0 {
		zone := cmp.Or(p.zone, now.Location())
		t.Until = at(date(start.In(zone).Date()), to, zone)
		if err == nil && !t.Until.After(now) {
			err = p.refuse("has already passed", "every hour tomorrow")
		}
	}
	return t, err
}

func (p *Parts) windowEnds() (from, to int) {
	from, to = p.window[0].usual(), p.window[1].usual()
	if !p.window[0].sure && from >= to && from > noon { // "from 6 to 10am"
		from -= noon
	}
	if !p.window[1].sure && to <= from {
		to += noon
	}
	if to <= from {
		to += midnight
	}
	return from, to
}

func (p *Parts) resolvePattern(now time.Time) (Times, error) {
	t := Times{Count: p.count}
	zone := cmp.Or(p.zone, now.Location())
	if zone != now.Location() {
		t.Pattern.Zone = zone.String()
		if t.Pattern.Zone == "" {
			return Times{}, p.refuse("needs a zone with a name", "every day at 9am India time")
		}
	}
	q := *p // with what the words leave implied
	firstDay := date(now.In(zone).Date())
	if from, to := p.stretch(firstDay); !from.IsZero() && p.unit.months != 12 {
		t.After = at(from, 0, zone)
		t.Until = at(to, 0, zone)
		q.month = 0
	}
	if p.start != nil {
		start, err := p.start.Moment(now, DayMorning)
		if err != nil {
			return Times{}, err
		}
		if !p.start.isClockOnly() {
			firstDay = date(start.Date())
			t.After = at(firstDay, 0, zone)
		}
		if len(q.clocks)+len(q.dayParts) == 0 {
			q.clocks = p.start.clocks
			q.dayParts = p.start.dayParts
		}
	}
	times, err := q.slotTimes()
	if err != nil {
		return Times{}, err
	}
	implied := !q.hasDay()
	t.Pattern.Every, t.Pattern.Period = q.fillDays(firstDay)
	t.Pattern.Crons, err = q.crons(times)
	// "Every 3 months" counts from today, even if today's time has passed.
	if implied && t.Pattern.Every > 1 && q.hasDay() && !at(firstDay, slices.Max(times), zone).After(now) {
		t.After = at(p.unit.after(firstDay), 0, zone)
	}
	if !t.After.After(now) {
		t.After = time.Time{}
	}
	return t, err
}

// slotTimes returns the times of day at which the rhythm fires.
func (p *Parts) slotTimes() ([]int, error) {
	times, err := p.timesOfDay()
	if err != nil {
		return nil, err
	}
	if step := int(p.unit.exact / time.Minute); step > 0 {
		if len(times) > 0 || p.unit.days != 0 || len(p.window) == 0 && midnight%step != 0 {
			return nil, p.refuse("does not say between which hours", "every hour from 9am to 5pm on weekdays")
		}
		from, to := 0, midnight-1
		if len(p.window) > 0 {
			from, to = p.windowEnds()
		}
		for t := from; t <= to; t += step {
			times = append(times, t)
		}
		return times, nil
	}
	if len(times) == 0 {
		times = []int{defaultTime}
	}
	perUnit := len(times) * max(1, len(p.dates), p.weekdays.count())
	if p.unit.days == 1 {
		perUnit = len(times)
	}
	switch {
	case p.perUnit > 1 && p.perUnit != perUnit && p.unit.days >= 7:
		return nil, p.refuse("does not say on which days", "every Monday and Thursday at 9am")
	case p.perUnit > 1 && p.perUnit != perUnit || len(p.window) > 0 || p.onTheHour:
		return nil, p.refuse("does not say at which times", "every day at 9am and 9pm")
	}
	for i := range times {
		times[i] += int(p.shift.exact / time.Minute)
		if times[i] < 0 || p.shift != (span{exact: p.shift.exact}) {
			return nil, p.refuse("moves the rhythm to another day", "on the 28th of every month")
		}
	}
	return times, nil
}

// fillDays takes the days that were not said from the first day, and returns how many periods lie between slots.
func (p *Parts) fillDays(first time.Time) (every int, period string) {
	switch u := p.unit; {
	case u.months > 0:
		if !p.hasDay() && (p.quarterly && p.start == nil || p.month != 0) {
			p.dates = []int{1}
		} else if !p.hasDay() {
			p.dates = []int{first.Day()}
			p.quarterly = false
		}
		if u.months%12 == 0 {
			p.month = cmp.Or(p.month, first.Month())
		}
		if u.months != 12 && !p.quarterly {
			every, period = u.months, "months"
		}
	case u.days > 0 && u.days%7 == 0:
		p.weekdays = cmp.Or(p.weekdays, 1<<first.Weekday())
		every, period = u.days/7, "weeks"
	default:
		every, period = u.days, "days"
	}
	if every <= 1 {
		return 0, ""
	}
	return every, period
}
