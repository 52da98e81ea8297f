package english

import (
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/text"
)

// rhythm is what was said of repeating.
type rhythm struct {
	repeats   bool
	unit      span // zero if the days imply it, as in "every Monday"
	quarterly bool // by the quarters of the calendar
	biweekly  bool
	perUnit   int // the 2 of "twice a day"
	except    weekdaySet
	window    []clock // the two ends of "from 9 to 5"
	onTheHour bool
}

var adverbs = table[span]{
	{"hourly", span{exact: time.Hour}}, {"half-hourly", span{exact: 30 * time.Minute}}, {"daily everyday nightly", span{days: 1}}, {"weekly", span{days: 7}},
	{"fortnightly biweekly bi-weekly", span{days: 14}}, {"monthly", span{months: 1}}, {"quarterly", span{months: 3}}, {"yearly annually", span{months: 12}},
}

// Period is about how long it is from one firing to the next, or 0 if no rhythm was read.
func (p *Parts) Period() time.Duration {
	switch {
	case !p.repeats || !p.unit.isZero():
		return p.unit.roughly()
	case len(p.dates)+len(p.places) > 0:
		return 30 * text.Day
	case p.weekdays != 0 && p.weekdays != workweek:
		return 7 * text.Day
	}
	return text.Day
}

// readRhythm reads "daily", "every 2 hours", "every other Friday" or "twice a day".
func (r *reader) readRhythm() bool {
	r.repeats = true
	if r.first((*reader).readRepeatIt) {
		return true
	}
	word := r.peek(0)
	if unit, ok := adverbs.find(word); ok {
		r.quarterly = word == "quarterly"
		r.biweekly = strings.HasPrefix(word, "bi")
		if word == "nightly" {
			r.dayParts = []dayPart{night}
		}
		return r.setUnit(unit) && r.skip(1)
	}
	if n := r.times(); n > 0 {
		r.perUnit = n
		if r.take("a", "an", "per") {
			unit, ok := r.spanUnit()
			return ok && r.setUnit(unit)
		}
		return r.readRhythm()
	}
	if r.take("recurring", "repeating") {
		return true
	}
	if r.take("at the end of each day", "at the end of every day") {
		r.clocks = []clock{{minutes: 17 * hour, sure: true}}
		return r.setUnit(span{days: 1})
	}
	if r.take("on alternate", "alternate") {
		return r.readEveryOther()
	}
	if !r.take("every single", "each and every", "every", "each") {
		return false
	}
	if r.take("other") {
		return r.readEveryOther()
	}
	if r.first((*reader).readWeekdays, (*reader).readPlacedWeekday) {
		return true
	}
	if r.take("weeknight") {
		r.weekdays = workweek
		r.dayParts = []dayPart{night}
		return true
	}
	return r.first((*reader).readUnit, (*reader).readDigitDate, (*reader).readMonthDate, (*reader).readDates, (*reader).readMonthEveryYear, (*reader).readEdge) ||
		len(r.dayParts) == 0 && r.dayPartList()
}

// readRepeatIt reads a rhythm that is added as an afterthought: "and repeat that weekly".
func (r *reader) readRepeatIt() bool {
	r.take("and then", "and", "then")
	if !r.take("repeat it", "repeat that", "repeat this", "repeat", "repeats", "make it", "make that", "same again") {
		return false
	}
	return r.readRhythm()
}

func (r *reader) readMonthEveryYear() bool { return r.readMonth() && r.setUnit(span{months: 12}) }

func (r *reader) readUnit() bool {
	if r.take("quarter hour", "quarter-hour") {
		return r.setUnit(span{exact: 15 * time.Minute})
	}
	if r.take("half-hour") {
		return r.setUnit(span{exact: 30 * time.Minute})
	}
	if unit, ok := r.span(); ok {
		return r.setUnit(unit)
	}
	r.quarterly = r.sees("quarter")
	n, counted := r.ordinal() // "every third day"
	unit, ok := r.spanUnit()
	if counted {
		return ok && n > 1 && !r.sees("of") && r.setUnit(span{}.plus(float64(n), unit))
	}
	return ok && r.setUnit(unit)
}

func (r *reader) readEveryOther() bool {
	if r.first((*reader).readWeekdays) {
		if r.weekdays == workweek {
			r.doubt("is not the same days each week", "every Monday, Wednesday and Friday")
		}
		return r.setUnit(span{days: 14})
	}
	if r.first((*reader).dayPartList) {
		return r.setUnit(span{days: 2})
	}
	unit, ok := r.spanUnit()
	return ok && r.setUnit(span{}.plus(2, unit))
}

// setUnit notes the unit. "Every day" adds nothing to a shorter one, as in "every hour from 9 to 5 every day".
func (r *reader) setUnit(unit span) bool {
	daily := span{days: 1}
	switch {
	case unit == daily && r.unit.exact != 0:
		return true
	case r.unit.isZero() || r.unit == unit || r.unit == daily && unit.exact != 0:
		r.unit = unit
		return true
	}
	return false
}

// times takes "once", "twice" or "3 times", or returns 0.
func (r *reader) times() int {
	if n := slices.Index([]string{"once", "twice", "thrice"}, r.peek(0)); n >= 0 {
		r.skip(1)
		return n + 1
	}
	ahead := *r
	if n, ok := ahead.number(); ok && ahead.take("times", "more times", "x") {
		*r = ahead
		return n
	}
	return 0
}

// readCount reads "5 times".
func (r *reader) readCount() bool {
	if r.count != 0 {
		return false
	}
	r.take("but only", "only", "up to", "at most", "a total of", "for a total of", "max", "for", "stop after", "and stop after")
	r.count = r.times()
	r.take("in total", "total", "max", "at most", "only", "in all")
	_, adverb := adverbs.find(r.peek(0))
	return r.count > 1 && !adverb && !r.sees("a", "an", "per") && (r.repeats || !r.sees("every day", "each day", "every week"))
}

// readLifetime reads "for 2 weeks" or "for the next hour".
func (r *reader) readLifetime() bool {
	if !r.lifetime.isZero() || r.end != nil || !r.take("for", "over") {
		return false
	}
	next := r.take("the next", "the coming", "next")
	var ok bool
	r.lifetime, ok = r.span()
	if !ok && next {
		r.lifetime, ok = r.spanUnit()
	}
	return ok
}

// inner takes the whole time that follows a word such as "until".
func (r *reader) inner() *Parts {
	in := reader{Setting: r.Setting, words: r.words}
	if !in.first((*reader).readMoment, (*reader).readLedClocks, (*reader).readMonth) {
		return nil
	}
	// A clock time after the day belongs to the rhythm, if that still lacks one: "daily until Friday at 9".
	sharesClock := len(r.clocks)+len(r.dayParts) == 0 && r.repeats && r.unit.exact == 0
	for {
		ahead := in
		if !ahead.first((*reader).readMoment) || ahead.repeats || sharesClock && len(ahead.clocks) > len(in.clocks) {
			break
		}
		in = ahead
	}
	if in.repeats {
		return nil
	}
	in.said = r.words[:len(r.words)-len(in.words)]
	r.words = in.words
	return &in.Parts
}

func (r *reader) readStart() bool {
	if r.start != nil || !r.take("starting from", "starting", "beginning", "from", "as of", "commencing") {
		return false
	}
	r.start = r.inner()
	if r.start == nil {
		return false
	}
	r.take("onwards", "onward")
	if r.peek(0) == "on" && (r.peek(1) == "" || r.peek(1) == "to" || r.peek(1) == "remind") {
		r.skip(1)
	}
	r.first(func(r *reader) bool {
		if !r.take("to") {
			return false
		}
		r.end = r.inner()
		r.through = true
		return r.end != nil
	})
	return true
}

func (r *reader) readEnd() bool {
	if r.end != nil || !r.lifetime.isZero() {
		return false
	}
	if r.take("forever", "indefinitely", "from now on", "until further notice", "going forward") {
		return true
	}
	if r.take("for the rest of the day", "for the rest of today") {
		r.end = &Parts{days: days{date: r.today()}}
		return true
	}
	if r.take("for the rest of") {
		in := reader{Setting: r.Setting, words: []string{"this", r.peek(1)}}
		r.end = &Parts{}
		if !r.sees("the", "this") || !in.readStretch() {
			return false
		}
		r.end.date = in.to.AddDate(0, 0, -1)
		return r.skip(2)
	}
	through := r.take("through", "thru", "ending")
	if !through && !r.take("up until", "until", "till", "til") {
		return false
	}
	r.end = r.inner()
	r.through = r.take("inclusive") || through
	return r.end != nil
}

func (r *reader) readExcept() bool {
	leads := []string{
		"except for", "except", "but not", "but never", "excluding", "apart from", "aside from", "other than", "besides", "not", "but skip",
		"skipping", "skip", "but",
	}
	if r.except != 0 || !r.take(leads...) {
		return false
	}
	r.take("on", "at")
	in := reader{words: r.words}
	in.repeats = true
	r.except, _ = in.weekdayList()
	r.words = in.words
	return r.except != 0
}

// readWindow reads the hours to which a rhythm keeps: "between 9 and 5", "9am-5pm" or "on the hour".
func (r *reader) readWindow() bool {
	if r.take("on the hour") {
		r.onTheHour = true
		return true
	}
	if len(r.window) > 0 {
		return false
	}
	if r.take("during work hours", "during working hours", "during business hours", "during office hours", "during the workday", "during the work day") {
		r.window = []clock{{minutes: 9 * hour, sure: true}, {minutes: 17 * hour, sure: true}}
		r.except |= weekend
		return true
	}
	between := r.take("between")
	if !between && !r.take("from") && r.unit.exact == 0 {
		return false
	}
	if from, to, ok := strings.Cut(strings.ReplaceAll(r.peek(0), "–", "-"), "-"); ok {
		r.words = slices.Concat([]string{from, "to", to}, r.words[1:])
	}
	from, ok := r.plainClock(true)
	if !ok || !r.take("to", "until", "till", "til", "through", "-") && (!between || !r.take("and")) {
		return false
	}
	to, ok := r.plainClock(true)
	r.window = []clock{from, to}
	return ok
}

// IsPlainInterval reports whether the rhythm is a number of days, such as "daily", with no day or time said.
func (p *Parts) IsPlainInterval() bool {
	return p.unit.days > 0 && !p.hasMoment() && p.except == 0 && (p.start == nil || !p.start.HasClock() && len(p.start.dayParts) == 0)
}
