package english

import (
	"slices"
	"strings"

	"keeptime/internal/base/text"
)

// Times of day are minutes since midnight. One of 24 hours or more is in the night after the day that was named.
const (
	hour        = 60
	noon        = 12 * hour
	midnight    = 24 * hour
	defaultTime = 9 * hour
)

// clock is a time of day as it was said.
type clock struct {
	minutes int  // from 1:00 to 12:59, unless it is sure
	sure    bool // it is known to be before or after noon
	less    int  // the 15 of "quarter to"
}

// dayPart is a part of the day. Its value is the time that it means if none is said.
type dayPart int

const (
	morning   dayPart = 9 * hour
	afternoon dayPart = 14 * hour
	evening   dayPart = 18 * hour
	night     dayPart = 20 * hour
)

var (
	dayParts = table[dayPart]{{"morning mornings", morning}, {"afternoon afternoons arvo", afternoon}, {"evening evenings eve", evening}, {"night nights", night}}
	// digitClock matches 9, 9:30, 9.30pm, 17h, 17h30, 0900 and 930am.
	digitClock = text.Pattern(`^(\d\d?)(?:([:.h]?)(\d\d)(?::00)?)?(h|hrs|[ap]\.?m|[ap])?$`)
)

// readClocks reads "at 3", "5pm" or "at 9, 12 and 3".
func (r *reader) readClocks() bool {
	led := r.take("at", "@")
	if r.take("around", "approximately") || led && r.take("about", "roughly", "exactly", "like") {
		led = true
	}
	// A plain number is a time only where one is expected.
	return r.clockList(led || r.deadline || r.hasDay() || r.repeats || len(r.dayParts) > 0)
}

// readLedClocks is readClocks after a word that announces a time, such as "until".
func (r *reader) readLedClocks() bool { return r.clockList(true) }

func (r *reader) clockList(expected bool) bool {
	if len(r.clocks) > 0 {
		return false
	}
	c, ok := r.clock(expected)
	if !ok {
		return false
	}
	r.clocks = []clock{c}
	// Commas are gone, so the middle of a list counts only once its "and" is found.
	for ahead := *r; ; {
		joined := ahead.take("and", "&")
		ahead.take("again")
		ahead.take("at")
		isMeal := ahead.sees("lunch") // "13:05 lunch order"
		next, more := ahead.clock(true)
		if !more {
			return true
		}
		ahead.clocks = append(slices.Clip(ahead.clocks), next)
		if joined || next.sure && c.sure && !isMeal {
			*r = ahead
		}
	}
}

// clock takes one time of day.
func (r *reader) clock(expected bool) (clock, bool) {
	past, less := r.minutesAround(expected)
	c, ok := r.plainClock(expected || past+less > 0)
	c.minutes += past
	c.less = less
	r.take("sharp", "ish", "on the dot", "or so")
	return c, ok
}

// minutesAround takes the start of "half past 3" or "ten to five".
func (r *reader) minutesAround(expected bool) (past, less int) {
	ahead := *r
	n := 15
	switch {
	case ahead.take("half"):
		n = 30
	case ahead.take("a quarter", "quarter"):
	default:
		n, _ = ahead.number()
		ahead.take("minutes")
		if n%5 != 0 || n > 25 || !expected && !ahead.sees("past") {
			return 0, 0
		}
	}
	switch {
	case ahead.take("past", "after"):
		past = n
	case n != 30 && ahead.take("to", "till", "til"):
		less = n
	case n == 30 && expected: // the British "half seven"
		past = n
	}
	hourAhead := ahead
	if _, ok := hourAhead.plainClock(true); !ok || past+less == 0 {
		return 0, 0
	}
	*r = ahead
	return past, less
}

func (r *reader) plainClock(expected bool) (clock, bool) {
	switch {
	case r.take("12 noon", "twelve noon", "noon", "midday", "lunchtime", "lunch time") || expected && r.take("lunch"):
		return clock{minutes: noon, sure: true}, true
	case r.take("12 midnight", "midnight"):
		return clock{minutes: midnight, sure: true}, true
	case r.take("eod", "cob", "close of business", "the end of the day", "the end of day", "end of the day", "end of day", "end of business", "the end of the workday"):
		return clock{minutes: 17 * hour, sure: true}, true
	}
	var h, m int
	var half string
	allDay := false // on the 24-hour clock
	word := strings.TrimSuffix(strings.TrimSuffix(strings.TrimLeft(r.peek(0), "@~"), "ish"), "-")
	expected = expected || word != r.peek(0)
	if match := digitClock().FindStringSubmatch(word); match != nil {
		r.skip(1)
		h = whole(match[1])
		m = whole(match[3])
		half = match[4]
		joined := match[2] == "" && match[3] != ""
		allDay = word[0] == '0' || r.isISO && len(word) == len("10:00") && match[2] == ":" || match[2] == "h" || strings.HasPrefix(half, "h") || joined && len(match[1]) == 2 && h > 12
		expected = expected || match[2] == ":" || match[2] == "h"
		if joined && half == "" && !r.sees("am", "pm") && (m%5 != 0 || h > 23) {
			return clock{}, false
		}
	} else {
		var ok bool
		h, ok = r.number()
		if !ok || h > 12 {
			return clock{}, false
		}
		m = r.spokenMinutes()
	}
	expected = r.take("o'clock", "oclock", "o clock") || expected
	if r.sees("in the am", "in the pm", "in the a.m", "in the p.m") {
		r.take("in the")
	}
	if half == "" && r.sees("am", "pm", "a.m", "p.m") {
		half = r.peek(0)
		r.skip(1)
	}
	if allDay && m+h > 0 {
		r.take("hours", "hrs")
	}
	_, isAmount := units.find(r.peek(0))
	hasHalf := half != "" && half[0] != 'h'
	switch {
	case !hasHalf && (!expected || isAmount || r.sees("times", "percent", "degrees")), len(half) == 1 && !expected:
		return clock{}, false
	case m > 59 || h*hour+m > midnight || hasHalf && (h > 12 && half[0] == 'a' || h == 0 && half[0] == 'p'):
		return clock{}, r.doubt("is not a time of day", "at 3:30pm")
	case hasHalf && h <= 12 && half[0] == 'a':
		return clock{minutes: h%12*hour + m, sure: true}, true
	case hasHalf && h <= 12:
		return clock{minutes: h%12*hour + noon + m, sure: true}, true
	}
	return clock{minutes: h*hour + m, sure: allDay || h > 12}, true
}

// spokenMinutes takes the end of "nine thirty" or "nine oh five".
func (r *reader) spokenMinutes() int {
	ahead := *r
	oh := ahead.take("oh")
	if m, ok := ahead.number(); ok && m < hour && (oh || m >= 10) {
		*r = ahead
		return m
	}
	return 0
}

// readDayPart reads "tonight", "in the morning", or the end of "Friday evening".
func (r *reader) readDayPart() bool {
	if len(r.dayParts) > 0 {
		return false
	}
	r.take("later")
	switch {
	case r.take("tonight"):
		r.dayParts = []dayPart{night}
		return r.date.Equal(r.today()) || !r.hasDay() && r.setDate(r.today())
	case r.take("first thing in the morning", "first thing"):
		r.dayParts = []dayPart{morning}
		return true
	case r.take("this"):
		return !r.hasDay() && r.setDate(r.today()) && r.dayPartList()
	case r.take("in the") || r.sees("at night") && r.take("at") || r.hasDay() || r.repeats, r.sees("mornings at", "afternoons at", "evenings at"):
		return r.dayPartList()
	}
	return r.take("on the") && r.dayPartList() && r.take("of") && r.readDay()
}

func (r *reader) dayPartList() bool {
	part, ok := dayParts.find(r.peek(0))
	if !ok {
		return false
	}
	r.repeats = r.repeats || strings.HasSuffix(r.peek(0), "s")
	r.dayParts = append(slices.Clip(r.dayParts), part)
	r.skip(1)
	r.first(func(r *reader) bool {
		joined := r.take("and", "&")
		r.take("every", "in the", "at")
		return joined && r.dayPartList()
	})
	return true
}

// timesOfDay settles each clock time as before or after noon. With no clock, it gives the times of the parts of the day.
func (p *Parts) timesOfDay() ([]int, error) {
	var times []int
	if len(p.clocks) == 0 {
		for _, part := range p.dayParts {
			times = append(times, int(part))
		}
		return times, nil
	}
	if len(p.dayParts) > 1 && len(p.dayParts) != len(p.clocks) {
		return nil, p.refuse("needs a time for each part of the day", "every day at 8am and 8pm")
	}
	for i, c := range p.clocks {
		t := c.usual()
		switch {
		case len(p.dayParts) > 0:
			var fits bool
			t, fits = c.in(p.dayParts[min(i, len(p.dayParts)-1)])
			if !fits {
				return nil, p.refuse("has a time that is not in that part of the day", "tomorrow at 7pm")
			}
		case i > 0 && !c.sure && t <= times[i-1] && t < noon: // "at 8, 2 and 8"
			t += noon
		}
		if i > 0 && t <= times[i-1] && !p.clocks[i-1].sure {
			return nil, p.refuse("needs am or pm with each time", "every day at 6am and 6pm")
		}
		if t < c.less { // "quarter to 12am"
			t += midnight
		}
		times = append(times, t-c.less)
	}
	return times, nil
}

// usual takes 1 to 6 for the afternoon, and 7 to 11 for the morning.
func (c clock) usual() int {
	if !c.sure && c.minutes < 7*hour {
		return c.minutes + noon
	}
	return c.minutes
}

// in returns the time in a part of the day, and reports whether there is one.
func (c clock) in(part dayPart) (int, bool) {
	t := c.minutes
	if !c.sure {
		t %= noon
	}
	switch {
	case part == morning:
		return t, t <= noon
	case part == night && t < 5*hour, part == evening && t < hour:
		return t + midnight, true
	case !c.sure:
		return t + noon, true
	}
	return t, t >= noon
}
