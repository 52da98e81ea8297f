package english

import (
	"cmp"
	"slices"
	"time"
)

// BareDay is the time of day that a day means when it is said with none.
type BareDay int

// The meanings of a bare day.
const (
	DayStart   BareDay = 0
	DayMorning BareDay = defaultTime
	DayEnd     BareDay = midnight
)

// Times is what the pieces mean together. What was not said is zero.
type Times struct {
	After    time.Time     // the one time, or the start of a rhythm
	Pattern  Pattern       // a rhythm that follows the calendar
	Cadence  time.Duration // a rhythm that does not
	Lifetime time.Duration
	Until    time.Time
	Count    int
}

// Resolve works out what the pieces mean, and refuses a single time that has passed.
func (p *Parts) Resolve(now time.Time, bare BareDay) (Times, error) {
	if p.fault != nil {
		return Times{}, p.refuse(p.fault.Why, p.fault.Try)
	}
	t := Times{Count: p.count}
	var err error
	switch {
	case p.repeats:
		t, err = p.resolveRhythm(now)
	case p.except != 0 || len(p.window) > 0 || p.onTheHour || p.start != nil && p.hasMoment():
		err = p.refuse("does not say how often", "every hour from 9am to 5pm")
	case p.start != nil:
		t.After, err = p.start.future(now, bare)
	case p.hasMoment():
		t.After, err = p.future(now, bare)
	}
	if err != nil {
		return Times{}, err
	}
	return p.withEnd(t, now)
}

func (p *Parts) hasMoment() bool {
	return p.hasDay() || p.HasClock() || p.now || len(p.dayParts) > 0 || !p.distance.isZero() || !p.from.IsZero() || p.month != 0
}

// withEnd adds "until Friday", which includes that day, or "for 2 weeks".
func (p *Parts) withEnd(t Times, now time.Time) (Times, error) {
	start := now
	if t.After.After(now) {
		start = t.After
	}
	switch {
	case p.end != nil:
		if !t.Pattern.isZero() && p.end.isClockOnly() {
			return Times{}, p.refuse("could end each day or for good", "every hour from 9am to 5pm")
		}
		end := *p.end
		end.zone = cmp.Or(end.zone, p.zone)
		bare := DayEnd
		if from, to := end.stretch(date(start.Date())); !from.IsZero() && !end.hasDay() {
			// "Until March" stops when March begins, and "through March" when it ends.
			if p.through {
				end.days = days{date: to.AddDate(0, 0, -1)}
			} else {
				bare = DayStart
			}
		}
		if !end.distance.isZero() {
			start = now
		}
		var err error
		t.Until, err = end.future(start, bare)
		return t, err
	case p.lifetime.months != 0 || p.lifetime.workdays != 0:
		t.Until = p.lifetime.after(start)
	default:
		t.Lifetime = p.lifetime.roughly()
	}
	return t, nil
}

func (p *Parts) isClockOnly() bool {
	return len(p.clocks) > 0 && !p.hasDay() && p.distance.isZero() && p.from.IsZero()
}

func (p *Parts) future(now time.Time, bare BareDay) (time.Time, error) {
	t, err := p.Moment(now, bare)
	switch {
	case err != nil || t.After(now) || p.now:
		return t, err
	case len(p.clocks) == 0 && t.After(now.AddDate(0, 0, -1)):
		return t, p.refuse("needs a time, because "+t.Format("15:04")+" has passed", "in 2 hours")
	}
	return t, p.refuse("has already passed", "tomorrow at 9am")
}

// Moment works out a single time. It is in the past only if the words allow no other.
func (p *Parts) Moment(now time.Time, bare BareDay) (time.Time, error) {
	times, err := p.timesOfDay()
	calendar := p.hasDay() || !p.from.IsZero() || p.month != 0
	switch {
	case p.fault != nil:
		return time.Time{}, p.refuse(p.fault.Why, p.fault.Try)
	case err != nil:
		return time.Time{}, err
	case !p.repeats && p.weekdays.count() > 1:
		return time.Time{}, p.refuse(`is more than one day; to repeat, start with "every"`, "every "+p.weekdays.String()+" at 9am")
	case p.repeats || len(times) > 1 || len(p.dates) > 1 || len(p.places) > 1 ||
		(p.now || p.distance.exact != 0) && (calendar || len(times) > 0):
		return time.Time{}, p.refuse("is more than one time", "every Monday and Thursday at 9am")
	case p.now:
		return now, nil
	case !p.distance.isZero() && !calendar && len(times) == 0:
		return p.distance.after(now), nil
	case len(times) == 0:
		times = []int{int(bare)}
	}
	zone := cmp.Or(p.zone, now.Location())
	today := date(now.Date())
	if !calendar && p.distance.isZero() {
		today = date(now.In(zone).Date())
	}
	candidates, err := p.candidates(today)
	if err != nil {
		return time.Time{}, err
	}
	var t, chosen time.Time
	for _, day := range candidates {
		chosen = day
		for _, minutes := range p.onClockFace(times[0]) {
			if t = p.shift.after(at(day, minutes, zone)); t.After(now) {
				break
			}
		}
		if t.After(now) {
			break
		}
	}
	return t.In(now.Location()), p.checkWeekday(chosen)
}

// onClockFace returns the times of day to try in turn. A bare hour with no day is the next such hour on the clock face.
func (p *Parts) onClockFace(usual int) []int {
	if len(p.clocks) != 1 || p.clocks[0].sure || len(p.dayParts) > 0 || p.hasDay() || !p.distance.isZero() || p.HasStretch() {
		return []int{usual}
	}
	return []int{usual % noon, usual%noon + noon}
}

// checkWeekday refuses "Friday the 23rd" if the 23rd is no Friday.
func (p *Parts) checkWeekday(day time.Time) error {
	if p.weekdays != 0 && !p.weekdays.has(day.Weekday()) {
		return p.refuse("disagrees with the calendar, where "+day.Format("January 2 is a Monday"), "on "+p.weekdays.String())
	}
	return nil
}

// candidates returns the first day that the words can mean, and perhaps the one to use if its time has passed.
func (p *Parts) candidates(today time.Time) ([]time.Time, error) {
	d := p.days
	from, to := d.stretch(today)
	if !p.distance.isZero() {
		day := p.distance.after(today)
		switch {
		case len(d.dates) > 0 && p.distance.months > 0:
			from = date(day.Year(), day.Month(), 1)
			to = from.AddDate(0, 1, 0)
		case d.weekdays != 0 && p.distance.days%7 == 0: // "in 2 weeks on Friday"
			from = mondayOf(day)
			to = from.AddDate(0, 0, 7)
		default:
			d.date = day
		}
	}
	if !d.date.IsZero() {
		if !d.matches(d.date) && len(d.dates) > 0 {
			return nil, p.refuse("names two days", "tomorrow at 9am")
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
		return nil, p.refuse("is not a day that is still to come", "on April 16")
	case d.next && len(d.dates) == 0 && mondayOf(found[0]).Equal(mondayOf(today)):
		// Said on a Monday, "next Friday" is this week's to some and next week's to others.
		return nil, p.refuse("could be "+found[0].Format("January 2")+" or "+found[0].AddDate(0, 0, 7).Format("January 2"), found[0].Format("on Monday next week"))
	case !d.hasDay() && !from.IsZero() && !from.After(today) && to.Sub(from) > 48*time.Hour:
		return nil, p.refuse("does not say which day", "on Friday")
	case d.anyMonth && found[0].Month() != today.Month():
		try := "on the 1st of every month"
		if len(d.places) > 0 {
			try = "on the first Monday of every month"
		}
		return nil, p.refuse("could be "+found[0].Format("January 2")+" alone or every month", try)
	case d.month != 0 && len(d.dates) > 0:
		return found[:1], nil // today's date does not mean next year's
	}
	return found, nil
}

// matches reports whether a day fits. Beside a date, a weekday is left for checkWeekday.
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

// at returns a time of day on a day. One that daylight saving skips comes an hour later.
func at(day time.Time, minutes int, zone *time.Location) time.Time {
	wall := day.Add(time.Duration(minutes) * time.Minute)
	t := time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), 0, 0, zone)
	if t.Hour() == (wall.Hour()+23)%24 {
		return t.Add(time.Hour)
	}
	return t
}
