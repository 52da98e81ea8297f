package english

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/text"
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
	from, to time.Time // "next week" or "in March": its first day, and the day after its last
}

// last is the last day, or the last such weekday, of a month.
const last = -1

type weekdaySet uint8

const (
	weekend  weekdaySet = 1<<time.Saturday | 1<<time.Sunday
	allWeek  weekdaySet = 1<<7 - 1
	workweek            = allWeek &^ weekend
)

func (s weekdaySet) has(day time.Weekday) bool { return s&(1<<day) != 0 }

func (s weekdaySet) count() int { return bits.OnesCount8(uint8(s)) }

// String names the days, as in "Monday and Thursday".
func (s weekdaySet) String() string {
	var names []string
	for i := range 7 {
		if day := time.Weekday((i + 1) % 7); s.has(day) {
			names = append(names, day.String())
		}
	}
	return strings.Replace(strings.Join(names, " and "), " and ", ", ", max(0, len(names)-2))
}

var (
	weekdayNames = table[time.Weekday]{
		{"sunday sun", 0}, {"monday mon", 1}, {"tuesday tue tues", 2}, {"wednesday wed weds", 3}, {"thursday thu thur thurs", 4}, {"friday fri", 5}, {"saturday sat", 6},
	}
	monthNames = table[time.Month]{
		{"january jan", 1}, {"february feb", 2}, {"march mar", 3}, {"april apr", 4}, {"may", 5}, {"june jun", 6}, {"july jul", 7}, {"august aug", 8},
		{"september sep sept", 9}, {"october oct", 10}, {"november nov", 11}, {"december dec", 12},
	}
	holidays = []struct{ name, date string }{
		{"christmas eve", "dec 24"}, {"christmas day", "dec 25"}, {"new year's eve", "dec 31"},
		{"new year's day", "jan 1"}, {"halloween", "oct 31"}, {"valentine's day", "feb 14"},
	}
	isoDate   = text.Pattern(`^(\d{4})[-/](\d\d?)[-/](\d\d?)(?:t(\d\d:\d\d)(?::00)?)?$`)
	slashDate = text.Pattern(`^(\d\d?)/(\d\d?)(?:/(\d{4}|\d\d))?$`)
	dotDate   = text.Pattern(`^(\d\d?)\.(\d\d?)\.(\d{4})$`)
	yearWord  = text.Pattern(`^20[2-9]\d$`)
)

func date(year int, month time.Month, day int) time.Time {
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

func mondayOf(day time.Time) time.Time { return day.AddDate(0, 0, -(int(day.Weekday())+6)%7) }

func (s Setting) today() time.Time { return date(s.Now.Date()) }

func (d days) hasDay() bool { return !d.date.IsZero() || d.weekdays != 0 || len(d.dates) > 0 }

func (r *reader) setDate(day time.Time) bool {
	free := r.date.IsZero() && r.distance.isZero() && r.month == 0 && r.from.IsZero()
	r.date = day
	return free
}

// readDay reads a piece that names a day, or the week or month that it is in.
func (r *reader) readDay() bool {
	if r.first((*reader).readNearDay, (*reader).readEdge, (*reader).readStretch) {
		return true
	}
	led := r.take("on") || r.deadline
	if r.first((*reader).readPlacedWeekday, (*reader).readDigitDate, (*reader).readMonthDate) || led && r.first((*reader).readHoliday) {
		return true
	}
	// "The second" is a date only if more than "the" says so.
	dateLike := r.sees("the") && (digitPlace().MatchString(r.peek(1)) || slices.Contains(r.words[:min(6, len(r.words))], "of"))
	if (led || dateLike || r.weekdays != 0 || r.unit.months > 0 || !r.shift.isZero()) && r.first((*reader).readDates) {
		return true
	}
	r.next = r.take("next") || r.next
	coming := r.take("this coming", "this upcoming", "the coming", "coming", "this")
	led = coming || r.next || led
	// These are also ordinary words, unless a time or another day follows.
	if r.sees("sat", "sun", "wed") && !led && !r.repeats && len(r.clocks) == 0 {
		ahead := reader{Setting: r.Setting, words: r.words[1:]}
		ahead.weekdays = allWeek
		list := *r
		days, _ := list.weekdayList()
		if days.count() < 2 && !ahead.first((*reader).readDayPart, (*reader).readDay, (*reader).readClocks) {
			return false
		}
	}
	repeated := r.repeats
	found := r.readWeekdays()
	if coming && r.repeats && !repeated { // "this Monday to Friday"
		r.doubt("could be in one week or in each", "every "+r.weekdays.String()+" this week")
	}
	return found
}

func (r *reader) readNearDay() bool {
	switch {
	case r.take("today"):
		return !r.hasDay() && r.setDate(r.today())
	case r.take("this time", "at this time", "at the same time", "the same time", "same time"):
		// "This time next week" keeps the weekday too.
		if r.sees("next week", "next month", "next year") && !r.hasMoment() && !r.repeats {
			r.take("next")
			r.distance, _ = r.spanUnit()
			return true
		}
		free := len(r.clocks) == 0
		r.clocks = []clock{{minutes: r.Now.Hour()*hour + r.Now.Minute(), sure: true}}
		return free
	case r.take("the day after", "day after"):
		return r.take("tomorrow") && !r.hasDay() && r.setDate(r.today().AddDate(0, 0, 2))
	}
	return r.take("tomorrow") && !r.hasDay() && r.setDate(r.today().AddDate(0, 0, 1))
}

func (r *reader) readHoliday() bool {
	for _, holiday := range holidays {
		if r.take(holiday.name) {
			r.words = slices.Concat(strings.Fields(holiday.date), r.words)
			return r.readMonthDate()
		}
	}
	return false
}

// readDates reads "the 23rd", "the 1st and 15th of every month" or "the last day of March".
func (r *reader) readDates() bool {
	if len(r.dates) > 0 || len(r.places) > 0 {
		return false
	}
	r.dates = r.placeList()
	saidDay := r.take("day")
	hasMonth := r.first((*reader).readOfMonth) || r.unit.months > 0
	return len(r.dates) > 0 && (hasMonth || !saidDay && !slices.Contains(r.dates, last))
}

// readOfMonth reads "of the month", "of every month", "of next month" or "of March".
func (r *reader) readOfMonth() bool {
	r.take("of", "in")
	r.anyMonth = r.take("the month")
	return r.anyMonth || r.first((*reader).readMonth, (*reader).readStretch) || r.first((*reader).readRhythm) && r.unit.months > 0
}

// readMonth reads a month's name, and perhaps a year.
func (r *reader) readMonth() bool {
	month, ok := monthNames.find(r.peek(0))
	if !ok || r.month != 0 {
		return false
	}
	r.month = month
	r.skip(1)
	r.readYear()
	return true
}

func (r *reader) readYear() {
	if r.sees("in", "of") && yearWord().MatchString(r.peek(1)) {
		r.skip(1)
	}
	switch {
	case yearWord().MatchString(r.peek(0)):
		r.year, _ = r.number()
	case r.take("next year"):
		r.year = r.Now.Year() + 1
	case r.take("this year"):
		r.year = r.Now.Year()
	}
}

// readMonthDate reads "April 16", "April the 16th, 2027" or "16 April".
func (r *reader) readMonthDate() bool {
	if len(r.dates) > 0 {
		return false
	}
	monthFirst := r.readMonth()
	r.take("the")
	n, ok := r.ordinal()
	if !ok {
		n, ok = r.number()
	}
	r.dates = []int{n}
	if !ok || n == 0 || n > 99 {
		return false
	}
	if monthFirst {
		r.readYear()
		return !r.sees("am", "pm", "times")
	}
	r.take("of")
	// In "room 12 March 3", the 12 is no date.
	return r.readMonth() && !digitPlace().MatchString(r.peek(0)) && (!digits().MatchString(r.peek(0)) || r.peek(1) == "am" || r.peek(1) == "pm")
}

// readDigitDate reads 2026-04-16, 16.4.2026, and 4/16 or 16/4.
func (r *reader) readDigitDate() bool {
	if len(r.dates) > 0 {
		return false
	}
	var year, month, day string
	if match := isoDate().FindStringSubmatch(r.peek(0)); match != nil {
		year, month, day = match[1], match[2], match[3]
		r.isISO = true
		if match[4] != "" {
			r.clocks = []clock{{minutes: whole(match[4][:2])*hour + whole(match[4][3:]), sure: true}}
		}
	} else if match := dotDate().FindStringSubmatch(r.peek(0)); match != nil {
		day, month, year = match[1], match[2], match[3]
	} else if match := slashDate().FindStringSubmatch(r.peek(0)); match != nil && r.peek(0) != "24/7" {
		month, day, year = match[1], match[2], match[3]
		if whole(month) > 12 {
			month, day = day, month
		} else if whole(day) <= 12 && whole(day) != whole(month) {
			r.doubt("could have the day or the month first", fmt.Sprintf("on %s %d", time.Month(max(1, whole(month))), max(1, whole(day))))
		}
	} else {
		return false
	}
	if len(year) == 2 {
		year = "20" + year
	}
	r.year = whole(year)
	r.month = time.Month(whole(month))
	r.dates = []int{whole(day)}
	if r.month < 1 || r.month > 12 {
		r.doubt("is not a date", "on April 16")
	}
	return r.skip(1)
}
