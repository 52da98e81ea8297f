package english

import (
	"cmp"
	"time"

	"keeptime/internal/english/grammar"
)

// days is what was said of the day. A date is held as its midnight in UTC.
type days struct {
	date     time.Time // "tomorrow"
	weekdays weekdaySet
	next     bool  // "next Friday"
	places   []int // the 1 of "first Monday", or last
	dates    []int // days of the month, or last
	month    time.Month
	year     int
	isISO    bool      // the date is written as 2027-06-03, which goes with the 24-hour clock
	anyMonth bool      // "of the month", which may be this one or each
	from, to time.Time // a stretch such as "next week": its first day, and the day after its last
}

// last is the last day, or the last such weekday, of a month.
const last = -1

func date(year int, month time.Month, day int) time.Time {
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

func mondayOf(day time.Time) time.Time { return day.AddDate(0, 0, -(int(day.Weekday())+6)%7) }

func (w When) today() time.Time { return date(w.now.Date()) }

func (d days) hasDay() bool { return !d.date.IsZero() || d.weekdays != 0 || len(d.dates) > 0 }

// onCalendar reports whether anything was said of the day, the week or the month.
func (d days) onCalendar() bool { return d.hasDay() || !d.from.IsZero() || d.month != 0 }

// addDays adds the pieces that name a day, or the week or month that it is in.
func addDays(g rules) {
	g.Rule("day", "today", daysAhead(0))
	g.Rule("day", "tomorrow", daysAhead(1))
	g.Rule("day", "[the] day after tomorrow", daysAhead(2))
	g.Rule("day", "<edge>|[<if weekday> of] <stretch>")
	g.Rule("day", "[on] (<placed weekday>|<digit date>|<month date>)|(on|<if deadline>) <holiday>")
	// "The second" is a date only if more than "the" says so.
	g.Rule("day", "(on|<if date expected>|&(the <digit ordinal>)|&(the <places> [day] of)) <dates>")
	g.Rule("if date expected", "", func(r *reader) bool { return r.deadline || r.weekdays != 0 || r.unit.months > 0 || !r.shift.isZero() })
	g.Rule("if weekday", "", func(r *reader) bool { return r.weekdays != 0 })

	g.Rule("day", "[on] next <weekdays>", func(r *reader) bool { return grammar.Set(&r.next, true) })
	g.Rule("day", "[on] (this [coming|upcoming]|[the] coming) <weekdays>", func(r *reader) bool {
		return !r.dayList.repeats() || doubt("could be in one week or in each", "every "+r.weekdays.String()+" this week")(r)
	})
	// These three are also ordinary words, unless they come with a time or another day.
	g.Rule("day", "(on|!(sat|sun|wed)|<if deadline>|<if repeating>|!<if no clock>) <weekdays>")
	g.Rule("day", "<weekdays> (&(<day part>|<day>|<clocks>)|<if several weekdays>)")
	g.Rule("if several weekdays", "", func(r *reader) bool { return r.weekdays.count() > 1 })
}

func daysAhead(n int) action {
	return func(r *reader) bool {
		return !r.onCalendar() && !r.IsDistance() && grammar.Set(&r.date, r.today().AddDate(0, 0, n))
	}
}

// addStretches adds stretches of days, such as "next week", and their first and last days.
func addStretches(g rules) {
	week, weekend := span{days: 7}, span{days: 2}
	g.Rule("stretch", "this week", fromMonday(0, week))
	g.Rule("stretch", "[early] next week", fromMonday(7, week))
	g.Rule("stretch", "the week after next", fromMonday(14, week))
	g.Rule("stretch", "this [coming] weekend|!<if repeating> (on|at|over) the weekend", fromMonday(5, weekend))
	g.Rule("stretch", "next weekend", fromMonday(12, weekend), func(r *reader) bool {
		return !workweek.has(r.now.Weekday()) || doubt("could be this week's or next week's", "on Saturday next week")(r)
	})
	g.Rule("stretch", "this month", func(r *reader) bool { return r.setStretch(date(r.now.Year(), r.now.Month(), 1), span{months: 1}) })
	g.Rule("stretch", "next month", func(r *reader) bool { return r.setStretch(date(r.now.Year(), r.now.Month()+1, 1), span{months: 1}) })
	g.Rule("stretch", "next year", func(r *reader) bool { return r.setStretch(date(r.now.Year()+1, 1, 1), span{months: 12}) })
	g.Rule("stretch", "(in|during|throughout|next) !<month date> <month>", func(r *reader) bool { return r.from.IsZero() && r.date.IsZero() })

	g.Rule("edge", "!<if day> [at|on] [the] <edge of>")
	g.Rule("edge of", "eow", onWeekday(time.Friday))
	g.Rule("edge of", "eom|month end|month-end", onDate(last))
	g.Rule("edge of", "<week edge> ([the] week|&((this|next|every|each) week) (<stretch>|<rhythm>))")
	g.Rule("edge of", "<month edge> !(next year) (month|<of month>)")
	g.Rule("edge of", "end of [the|this] quarter", onDate(last), func(r *reader) bool { return grammar.Set(&r.month, (r.now.Month()+2)/3*3) })
	g.Rule("edge of", "end of [the|this] year", onDate(last), inMonth(time.December))
	g.Rule("edge of", "(start|beginning) of [the|this] year", onDate(1), inMonth(time.January))
	g.Rule("week edge", "(start|beginning) of", onWeekday(time.Monday))
	g.Rule("week edge", "end of", onWeekday(time.Friday))
	g.Rule("month edge", "(start|beginning) of", onDate(1))
	g.Rule("month edge", "end of", onDate(last))
}

// fromMonday is the action for a stretch that starts some days after this week's Monday.
func fromMonday(days int, length span) action {
	return func(r *reader) bool { return r.setStretch(mondayOf(r.today()).AddDate(0, 0, days), length) }
}

func (r *reader) setStretch(from time.Time, length span) bool {
	return r.date.IsZero() && grammar.SetOnce(&r.from, from) && grammar.Set(&r.to, length.after(from))
}

// stretch returns the days to which the time is confined, or zero times. A month with no date is such a stretch.
func (d days) stretch(today time.Time) (from, to time.Time) {
	if d.month == 0 || len(d.dates)+len(d.places) > 0 {
		return d.from, d.to
	}
	year := cmp.Or(d.year, today.Year())
	if d.year == 0 && d.month < today.Month() {
		year++
	}
	return date(year, d.month, 1), date(year, d.month+1, 1)
}
