package english

import (
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/english/grammar"
)

// rhythm is what was said of repeating.
type rhythm struct {
	repeats   bool
	unit      span // zero if the days imply it, as in "every Monday"
	quarterly bool // by the quarters of the calendar
	biweekly  bool
	perUnit   int // the 2 of "twice a day"
}

// period is about how long it is from one firing of a rhythm to the next.
func (w When) period() time.Duration {
	switch {
	case !w.unit.isZero():
		return w.unit.roughly()
	case len(w.dates)+len(w.places) > 0:
		return 30 * text.Day
	case w.weekdays != 0 && w.weekdays != workweek:
		return 7 * text.Day
	}
	return text.Day
}

// PlainInterval returns the length of a rhythm that is a number of days with no day or time said, such as "daily".
// For any other it returns 0.
func (w When) PlainInterval() time.Duration {
	if w.unit.days == 0 || w.hasMoment() || w.except != 0 || w.start != nil && (w.start.HasClock() || w.start.hasTimeOfDay()) {
		return 0
	}
	return w.period()
}

var (
	adverbs = []grammar.Entry[span]{
		{"hourly", span{exact: time.Hour}}, {"half-hourly", span{exact: 30 * time.Minute}}, {"daily|everyday", span{days: 1}},
		{"weekly", span{days: 7}}, {"fortnightly", span{days: 14}}, {"monthly", span{months: 1}}, {"yearly|annually", span{months: 12}},
	}
	howManyTimes = []grammar.Entry[int]{{"once", 1}, {"twice", 2}, {"thrice", 3}}
)

func addRhythms(g rules) {
	byQuarters := func(r *reader) bool { return grammar.Set(&r.quarterly, true) }
	everySpan := func(r *reader) bool { return r.setUnit(r.span) }
	g.Rule("rhythm", "<repeats> {[and] [then] (repeats?|(repeat|make) (it|that|this)|same again)} [<times per>] <how often>")
	g.Rule("repeats", "", repeats)
	g.Rule("times per", "<times>", func(r *reader) bool { return grammar.Set(&r.perUnit, r.number) })
	grammar.AddTable(g, "times", howManyTimes, func(r *reader, n int) bool { return grammar.Set(&r.number, n) })
	g.Rule("times", "<number> ([more] times|x)", func(r *reader) bool { return r.number > 0 })

	g.Rule("how often", "<adverb>|recurring|repeating|<every> <each>|([on] alternate|<every> other) <every other>")
	g.Rule("how often", "(a|an|per) <one unit>", func(r *reader) bool { return r.perUnit > 0 }, everySpan)
	g.Rule("how often", "at the end of (each|every) day", every(span{days: 1}), atTime(endOfWork))
	grammar.AddTable(g, "adverb", adverbs, (*reader).setUnit)
	g.Rule("adverb", "nightly", every(span{days: 1}), inPart(night))
	g.Rule("adverb", "quarterly", every(span{months: 3}), byQuarters)
	g.Rule("adverb", "biweekly|bi-weekly", every(span{days: 14}), func(r *reader) bool { return grammar.Set(&r.biweekly, true) })

	g.Rule("every", "every [single]|each [and every]")
	g.Rule("each", "<weekdays>|<placed weekday>")
	g.Rule("each", "weeknight", inPart(night), func(r *reader) bool { return grammar.Set(&r.weekdays, workweek) })
	g.Rule("each", "quarter", every(span{months: 3}), byQuarters)
	g.Rule("each", "quarter hour|quarter-hour", every(span{exact: 15 * time.Minute}))
	g.Rule("each", "half-hour", every(span{exact: 30 * time.Minute}))
	g.Rule("each", "<span>|<one unit>", everySpan)
	g.Rule("each", "<ordinal> <unit> !of", func(r *reader) bool { return r.number > 1 && r.setUnit(span{}.plus(float64(r.number), r.measure)) })
	g.Rule("each", "<digit date>|<month date>|<dates>|<edge>|<if no part> <parts>")
	g.Rule("each", "<month>", every(span{months: 12}))

	g.Rule("every other", "<weekdays>", every(span{days: 14}), func(r *reader) bool {
		return r.weekdays != workweek || doubt("is not the same days each week", "every Monday, Wednesday and Friday")(r)
	})
	g.Rule("every other", "<parts>", every(span{days: 2}))
	g.Rule("every other", "<unit>", func(r *reader) bool { return r.setUnit(span{}.plus(2, r.measure)) })
}

func repeats(r *reader) bool { return grammar.Set(&r.repeats, true) }

func every(unit span) action {
	return func(r *reader) bool { return r.setUnit(unit) }
}

// setUnit notes the unit. "Every day" adds nothing to a shorter one, as in "every hour from 9 to 5 every day".
func (r *reader) setUnit(unit span) bool {
	daily := span{days: 1}
	if unit == daily && r.unit.exact != 0 {
		return true
	}
	return (r.unit.isZero() || r.unit == unit || r.unit == daily && unit.exact != 0) && grammar.Set(&r.unit, unit)
}
