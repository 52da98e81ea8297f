package english

import (
	"math"
	"strconv"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/english/grammar"
	"keeptime/internal/schedule"
)

// span is a length of time. Months and days follow the calendar, so they keep the time of day when the clocks change.
type span struct {
	months, days, workdays int
	exact                  time.Duration
}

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
		wall := time.Date(month.Year(), month.Month(), day, t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), time.UTC)
		t = schedule.SameClockIn(wall, t.Location())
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

var (
	units = []grammar.Entry[span]{
		{"s|secs?|seconds?", span{exact: time.Second}}, {"m|mins?|minutes?", span{exact: time.Minute}}, {"h|hrs?|hours?", span{exact: time.Hour}},
		{"d|days?", span{days: 1}}, {"w|wks|weeks?", span{days: 7}}, {"fortnights?", span{days: 14}},
		{"workdays?|weekdays|(business|working) days?|work days", span{workdays: 1}},
		{"mo|months?", span{months: 1}}, {"quarters?", span{months: 3}}, {"yrs?|years?", span{months: 12}},
	}
	amounts = []grammar.Entry[float64]{
		{"a|an", 1}, {"a couple [of]|couple of", 2}, {"half [a|an]|a half", 0.5}, {"[a] quarter of an|a quarter", 0.25}, {"three quarters of an", 0.75},
	}
	fractions = []grammar.Entry[float64]{{"and a half", 0.5}, {"and a quarter", 0.25}}

	decimal     = text.Pattern(`^\d{0,3}\.\d+$`)
	capitalM    = text.Pattern(`^[\d.]*M$`)
	compactSpan = text.Pattern(`^(\d{1,4}(\.\d+)?[a-z]+)+$`)
)

// addSpans adds lengths of time, such as "an hour and a half" or "1h30m", and the pieces that move a time by one.
func addSpans(g rules) {
	grammar.AddTable(g, "amount", amounts, func(r *reader, n float64) bool { return grammar.Set(&r.amount, n) })
	g.Rule("amount", "<number>", func(r *reader) bool { return grammar.Set(&r.amount, float64(r.number)) })
	g.Word("amount", func(r *reader, word string) bool {
		if !decimal().MatchString(word) {
			return false
		}
		r.amount, _ = strconv.ParseFloat(word, 64)
		return true
	})
	grammar.AddTable(g, "fraction", fractions, func(r *reader, n float64) bool { return grammar.Set(&r.amount, r.amount+n) })
	grammar.AddTable(g, "unit", units, func(r *reader, unit span) bool { return grammar.Set(&r.measure, unit) })
	g.Rule("unit", "&M <capital M>")
	g.Word("capital M", func(r *reader, word string) bool {
		r.measure, r.term = span{exact: time.Minute}, span{exact: time.Minute} // so that the rest of the piece is still read
		return capitalM().MatchString(word) && doubt("may mean minutes or months: a minute is `1m`; for a month, use the word", "1 month")(r)
	})

	g.Rule("term", "<amount> [<fraction>] <unit> [<fraction>]", func(r *reader) bool { return grammar.Set(&r.term, span{}.plus(r.amount, r.measure)) })
	g.Rule("term", "!M <capital M>")
	g.Word("term", (*reader).readCompactSpan)
	g.Rule("span", "<first term> {[and] <smaller term>}")
	g.Rule("first term", "<term>", func(r *reader) bool { return r.term.roughly() > 0 && grammar.Set(&r.span, r.term) })
	g.Rule("smaller term", "<term>", func(r *reader) bool {
		return r.term.roughly() < r.span.roughly() && grammar.Set(&r.span, r.span.plus(1, r.term))
	})
	g.Rule("one unit", "<unit>", func(r *reader) bool { return grammar.Set(&r.span, r.measure) })

	const about = "[about|around|like|roughly|exactly|another|approximately]"
	isFree := func(r *reader) bool { return !r.IsDistance() && !r.atOnce && r.date.IsZero() }
	setDistance := func(r *reader) bool { return grammar.Set(&r.distance, r.span) }
	g.Rule("distance", "[right] now|right away|immediately", isFree, func(r *reader) bool { return grammar.Set(&r.atOnce, true) })
	g.Rule("distance", "(in|after|within) "+about+" <span> !(from|before|after) [time|or so]", isFree, setDistance)
	g.Rule("distance", "[in|after|within] "+about+" <span> from now", isFree, setDistance)
	g.Rule("distance", "<same time> next &(week|month|year) <one unit>", func(r *reader) bool { return !r.hasMoment() && !r.repeats }, setDistance)

	// "10 minutes before 3pm", "a week from Friday", "the day before the 5th" and "a week tomorrow".
	g.Rule("shift", "[in] <shifted by> <day>")
	g.Rule("shift", "[in] <shifted by> (<clocks>|<clock list>)", func(r *reader) bool { return r.shift.exact != 0 })
	forward := func(r *reader) bool { return grammar.SetOnce(&r.shift, r.span) }
	g.Rule("shifted by", "(<the day>|<span>) (before|ahead of|prior to)",
		func(r *reader) bool { return grammar.SetOnce(&r.shift, span{}.plus(-1, r.span)) })
	g.Rule("shifted by", "(<the day>|<span>) (after|from)", forward)
	g.Rule("shifted by", "<span> &(today|tomorrow)", func(r *reader) bool { return r.span.days > 0 && r.span.days%7 == 0 }, forward)
	g.Rule("the day", "the day", func(r *reader) bool { return grammar.Set(&r.span, span{days: 1}) })
}

func (r *reader) readCompactSpan(word string) bool {
	if !compactSpan().MatchString(word) {
		return false
	}
	d, err := text.ParseDuration(word)
	r.term = span{exact: d}
	if d%text.Day == 0 {
		r.term = span{days: int(d / text.Day)}
	}
	return err == nil
}
