package english

import "time"

// readStretch reads a stretch of days: "next week", "this weekend", "next month" or "in March".
func (r *reader) readStretch() bool {
	if !r.from.IsZero() || !r.date.IsZero() {
		return false
	}
	today := r.today()
	monday := mondayOf(today)
	set := func(from time.Time, length span) bool {
		r.from = from
		r.to = length.after(from)
		return true
	}
	if r.weekdays != 0 {
		r.take("of")
	}
	switch {
	case r.take("this week"):
		return set(monday, span{days: 7})
	case r.take("next week", "early next week"):
		return set(monday.AddDate(0, 0, 7), span{days: 7})
	case r.take("the week after next"):
		return set(monday.AddDate(0, 0, 14), span{days: 7})
	case r.take("this weekend", "this coming weekend") || !r.repeats && r.take("on the weekend", "at the weekend", "over the weekend"):
		return set(monday.AddDate(0, 0, 5), span{days: 2})
	case r.take("next weekend"):
		if workweek.has(today.Weekday()) {
			r.doubt("could be this week's or next week's", "on Saturday next week")
		}
		return set(monday.AddDate(0, 0, 12), span{days: 2})
	case r.take("this month"):
		return set(date(today.Year(), today.Month(), 1), span{months: 1})
	case r.take("next month"):
		return set(date(today.Year(), today.Month()+1, 1), span{months: 1})
	case r.take("next year"):
		return set(date(today.Year()+1, 1, 1), span{months: 12})
	}
	return r.take("in", "during", "throughout", "next") && !r.seesDate() && r.readMonth()
}

func (r *reader) seesDate() bool {
	ahead := reader{Setting: r.Setting, words: r.words}
	return ahead.readMonthDate()
}

// readEdge reads "the end of the month" or "the start of next week". A week ends on Friday.
func (r *reader) readEdge() bool {
	if r.hasDay() {
		return false
	}
	r.take("at", "on")
	r.take("the")
	day, weekday := last, time.Friday
	switch {
	case r.take("eom", "month end", "month-end"):
		r.dates = []int{last}
		return true
	case r.take("eow"):
		r.weekdays = 1 << weekday
		return true
	case r.take("start of", "beginning of"):
		day = 1
		weekday = time.Monday
	case !r.take("end of"):
		return false
	}
	switch {
	case r.take("the week", "week"):
		r.weekdays = 1 << weekday
	case r.sees("this week", "next week", "every week", "each week"):
		r.weekdays = 1 << weekday
		return r.first((*reader).readStretch, (*reader).readRhythm)
	case r.take("the year", "this year", "year"):
		r.dates = []int{day}
		r.month = map[int]time.Month{1: time.January, last: time.December}[day]
	case r.take("the quarter", "this quarter", "quarter"):
		r.dates = []int{day}
		r.month = (r.Now.Month() + 2) / 3 * 3
		return day == last
	default:
		r.dates = []int{day}
		return !r.sees("next year") && (r.take("month") || r.readOfMonth())
	}
	return true
}

// stretch returns the days to which the time is confined, or zero times. A month with no date is such a stretch.
func (d days) stretch(today time.Time) (from, to time.Time) {
	if d.month == 0 || len(d.dates)+len(d.places) > 0 {
		return d.from, d.to
	}
	year := d.year
	if year == 0 {
		year = today.Year()
		if d.month < today.Month() {
			year++
		}
	}
	return date(year, d.month, 1), date(year, d.month+1, 1)
}
