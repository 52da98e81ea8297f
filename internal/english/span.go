package english

import (
	"math"
	"strconv"
	"time"

	"keeptime/internal/base/text"
)

// span is a length of time. Months and days follow the calendar, so they keep the time of day when the clocks change.
type span struct {
	months, days, workdays int
	exact                  time.Duration
}

var (
	units = table[span]{
		{"s sec secs second seconds", span{exact: time.Second}}, {"m min mins minute minutes", span{exact: time.Minute}}, {"h hr hrs hour hours", span{exact: time.Hour}},
		{"d day days", span{days: 1}}, {"w wks week weeks", span{days: 7}}, {"fortnight fortnights", span{days: 14}}, {"workday workdays weekdays", span{workdays: 1}},
		{"mo month months", span{months: 1}}, {"quarter quarters", span{months: 3}}, {"yr yrs year years", span{months: 12}},
	}
	decimal     = text.Pattern(`^\d{0,3}\.\d+$`)
	capitalM    = text.Pattern(`^[\d.]*M$`)
	compactSpan = text.Pattern(`^(\d{1,4}(\.\d+)?[a-z]+)+$`)
)

func (s span) isZero() bool { return s == span{} }

// roughly is for comparing spans. It stops growing at 100 years, well before a Duration would overflow.
func (s span) roughly() time.Duration {
	return time.Duration(min(s.months*30+s.days+s.workdays, 36500))*text.Day + s.exact
}

// plus adds n times a unit. A fraction of a month counts in days, and a fraction of a day in hours.
func (s span) plus(n float64, unit span) span {
	months, restOfMonth := math.Modf(n * float64(unit.months))
	days, restOfDay := math.Modf(n*float64(unit.days) + restOfMonth*30)
	s.months += int(months)
	s.days += int(days)
	s.workdays += int(n) * unit.workdays
	s.exact += time.Duration(n*float64(unit.exact) + restOfDay*float64(text.Day)).Round(time.Second)
	return s
}

// after adds the span to t. A month after January 31 is the end of February.
func (s span) after(t time.Time) time.Time {
	month := date(t.Year(), t.Month()+time.Month(s.months), 1)
	if s.months != 0 || s.days != 0 {
		day := min(t.Day(), month.AddDate(0, 1, -1).Day()) + s.days
		t = time.Date(month.Year(), month.Month(), day, t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), t.Location())
	}
	for left := s.workdays; left != 0; {
		step := max(-1, min(1, left))
		t = t.AddDate(0, 0, step)
		if workweek.has(t.Weekday()) {
			left -= step
		}
	}
	return t.Add(s.exact)
}

// span takes "2 hours 30 minutes", "an hour and a half" or "1h30m".
func (r *reader) span() (span, bool) {
	total, ok := r.spanTerm()
	for ok {
		ahead := *r
		ahead.take("and")
		next, more := ahead.spanTerm()
		if !more || next.roughly() >= total.roughly() {
			break
		}
		total = total.plus(1, next)
		*r = ahead
	}
	return total, ok && total.roughly() > 0
}

// spanTerm takes one amount with its unit.
func (r *reader) spanTerm() (span, bool) {
	if word := r.peek(0); word != "M" && capitalM().MatchString(word) {
		return r.doubtfulM(), r.skip(1)
	}
	if word := r.peek(0); compactSpan().MatchString(word) {
		d, err := text.ParseDuration(word)
		if d%text.Day == 0 {
			return span{days: int(d / text.Day)}, err == nil && r.skip(1)
		}
		return span{exact: d}, err == nil && r.skip(1)
	}
	ahead := *r
	n, ok := ahead.amount()
	if ahead.take("and a half") {
		n += 0.5
	}
	unit, isUnit := ahead.spanUnit()
	if !ok || !isUnit {
		return span{}, false
	}
	if ahead.take("and a half") {
		n += 0.5
	} else if ahead.take("and a quarter") {
		n += 0.25
	}
	*r = ahead
	return span{}.plus(n, unit), true
}

func (r *reader) spanUnit() (span, bool) {
	if r.take("business days", "business day", "working days", "working day", "work days") {
		return span{workdays: 1}, true
	}
	if r.take("M") {
		return r.doubtfulM(), true
	}
	unit, ok := units.find(r.peek(0))
	return unit, ok && r.skip(1)
}

// doubtfulM refuses the unit M. It returns a stand-in, so that the rest of the piece is still read.
func (r *reader) doubtfulM() span {
	r.doubt("may mean minutes or months: a minute is `1m`; for a month, use the word", "1 month")
	return span{exact: time.Minute}
}

func (r *reader) amount() (float64, bool) {
	switch {
	case r.take("half an", "half a", "a half", "half"):
		return 0.5, true
	case r.take("a quarter of an", "quarter of an", "a quarter"):
		return 0.25, true
	case r.take("three quarters of an"):
		return 0.75, true
	case r.take("a couple of", "a couple", "couple of"):
		return 2, true
	case r.take("a", "an"):
		return 1, true
	case decimal().MatchString(r.peek(0)):
		n, err := strconv.ParseFloat(r.peek(0), 64)
		return n, err == nil && r.skip(1)
	}
	n, ok := r.number()
	return float64(n), ok
}

// readDistance reads "in 2 hours", "3 days from now" or "now".
func (r *reader) readDistance() bool {
	if !r.distance.isZero() || r.now || !r.date.IsZero() {
		return false
	}
	if r.take("right now", "now", "right away", "immediately") {
		r.now = true
		return true
	}
	led := r.take("in", "after", "within")
	r.take("about", "around", "like", "roughly", "exactly", "another", "approximately")
	distance, ok := r.span()
	r.distance = distance
	if r.take("from now") {
		return ok
	}
	if r.sees("from", "before", "after") {
		return false
	}
	r.take("time", "or so")
	return ok && led
}

// readShift reads "10 minutes before 3pm", "a week from Friday" or "the day before the 5th".
func (r *reader) readShift() bool {
	if !r.shift.isZero() || r.sees("the day after tomorrow") {
		return false
	}
	r.take("in")
	shift, ok := span{days: 1}, true
	if !r.take("the day") {
		shift, ok = r.span()
	}
	switch {
	case !ok:
		return false
	case r.take("before", "ahead of", "prior to"):
		r.shift = span{}.plus(-1, shift)
	case r.take("after", "from") || shift.days%7 == 0 && shift.days > 0 && r.sees("today", "tomorrow"):
		r.shift = shift
	default:
		return false
	}
	if r.first((*reader).readDay) {
		return true
	}
	return shift.exact != 0 && r.first((*reader).readClocks, (*reader).readLedClocks)
}
