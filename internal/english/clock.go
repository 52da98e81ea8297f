package english

import (
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/english/grammar"
)

// Times of day are minutes since midnight. One of 24 hours or more is in the night after the day that was named.
const (
	hour        = 60
	noon        = 12 * hour
	midnight    = 24 * hour
	defaultTime = 9 * hour
	endOfWork   = 17 * hour
)

// mostClocks bounds a list of times, and with it the work of looking ahead for its "and".
const mostClocks = 24

// clock is a time of day as it was said.
type clock struct {
	minutes int  // from 1:00 to 12:59, unless it is sure
	less    int  // the 15 of "quarter to"
	sure    bool // it is known to be before or after noon
	evident bool // it can only be a time, unlike a plain number
}

func exactly(minutes int) clock { return clock{minutes: minutes, sure: true, evident: true} }

var (
	namedTimes = []grammar.Entry[int]{
		{"[12|twelve] noon|midday|lunchtime|lunch time", noon}, {"[12] midnight", midnight},
		{"eod|cob|(close|end) of business|[the] end of [the] day|the end of the workday", endOfWork},
	}
	hourFractions = []grammar.Entry[int]{{"half", 30}, {"[a] quarter", 15}}
	// digitClock matches 9, 9:30, 9.30pm, 17h, 17h30, 0900 and 930am.
	digitClock = text.Pattern(`^(\d\d?)(?:([:.h]?)(\d\d)(?::00)?)?(h|hrs|[ap]\.?m|[ap])?$`)
)

func addClocks(g rules) {
	// A plain number is a time only where one is expected.
	g.Rule("clocks", "((at|@) [about|around|roughly|approximately|exactly|like]|around|approximately) <clock list>")
	g.Rule("clocks", "<clock list>", func(r *reader) bool {
		return r.clocks[0].evident || r.deadline || r.hasDay() || r.repeats || len(r.dayParts) > 0
	})
	g.Rule("clocks", "<same time>", func(r *reader) bool { return len(r.clocks) == 0 && atTime(r.now.Hour()*hour+r.now.Minute())(r) })
	g.Rule("same time", "[at] (this|[the] same) time")

	// Commas are gone, so a plain number belongs to a list only if an "and" follows.
	g.Rule("clock list", "<if no clock> <next clock> {{[at] <next clock>} and [again] [at] <next clock>|<sure clock> {<sure clock>}}")
	g.Rule("if no clock", "", func(r *reader) bool { return len(r.clocks) == 0 })
	g.Rule("sure clock", "[again] [at] !lunch <next clock>", func(r *reader) bool { return r.clock.sure && r.clocks[0].sure })
	g.Rule("next clock", "<clock> [sharp|ish|on the dot|or so]", func(r *reader) bool {
		return len(r.clocks) < mostClocks && grammar.Push(&r.clocks, r.clock)
	})

	g.Rule("clock", "<face>")
	g.Rule("clock", "(<hour fraction> (past|after)|<minutes> past) <face>", minutesPast, evident)
	g.Rule("clock", "(<minutes> after|&half <hour fraction>) <face>", minutesPast) // "half seven" is British for 7:30
	g.Rule("clock", "!half <hour fraction> (to|till?) <face>", minutesTo, evident)
	g.Rule("clock", "<minutes> (to|till?) <face>", minutesTo)
	grammar.AddTable(g, "hour fraction", hourFractions, func(r *reader, minutes int) bool { return grammar.Set(&r.minutes, minutes) })
	g.Rule("minutes", "<number> [minutes]", func(r *reader) bool {
		return r.number%5 == 0 && r.number > 0 && r.number <= 25 && grammar.Set(&r.minutes, r.number)
	})

	grammar.AddTable(g, "face", namedTimes, func(r *reader, minutes int) bool { return grammar.Set(&r.clock, exactly(minutes)) })
	g.Rule("face", "lunch", func(r *reader) bool { return grammar.Set(&r.clock, clock{minutes: noon, sure: true}) })
	g.Rule("face", "<hour> [<o'clock>] ([in the] <am or pm>|<if am or pm>)", (*reader).settleHour)
	g.Rule("face", "<hour> [<o'clock>] [<if 24-hour> (hours|hrs)] !(<unit>|times|percent|degrees)",
		func(r *reader) bool { return !r.hour.needsHalf }, (*reader).settleHour)
	g.Word("hour", (*reader).readDigitHour)
	g.Rule("hour", "<hour in words> [<minutes in words>]")
	g.Rule("hour in words", "<number in words>", func(r *reader) bool { return r.number <= 12 && grammar.Set(&r.hour, writtenHour{hour: r.number}) })
	g.Rule("minutes in words", "oh <number>", func(r *reader) bool { return r.number < hour && grammar.Set(&r.hour.minute, r.number) })
	g.Rule("minutes in words", "<number>", func(r *reader) bool {
		return r.number >= 10 && r.number < hour && grammar.Set(&r.hour.minute, r.number)
	})
	g.Rule("o'clock", "o'clock|oclock|o clock", func(r *reader) bool { return grammar.Set(&r.hour.evident, true) })
	g.Rule("am or pm", "am|a.m", func(r *reader) bool { return grammar.SetOnce(&r.hour.half, 'a') && grammar.Set(&r.hour.evident, true) })
	g.Rule("am or pm", "pm|p.m", func(r *reader) bool { return grammar.SetOnce(&r.hour.half, 'p') && grammar.Set(&r.hour.evident, true) })
	g.Rule("if am or pm", "", func(r *reader) bool { return r.hour.half != 0 })
	g.Rule("if 24-hour", "", func(r *reader) bool { return r.hour.on24Hours })
}

func atTime(minutes int) action {
	return func(r *reader) bool { return grammar.Set(&r.clocks, []clock{exactly(minutes)}) }
}

func minutesPast(r *reader) bool { return grammar.Set(&r.clock.minutes, r.clock.minutes+r.minutes) }

func minutesTo(r *reader) bool { return grammar.Set(&r.clock.less, r.minutes) }

func evident(r *reader) bool { return grammar.Set(&r.clock.evident, true) }

// writtenHour is an hour and a minute, with what their spelling shows.
type writtenHour struct {
	hour, minute int
	half         byte // 'a' for am, 'p' for pm, or 0
	on24Hours    bool
	evident      bool
	needsHalf    bool // without am or pm it is more likely a number, as 482 is
}

func (r *reader) readDigitHour(word string) bool {
	bare := strings.TrimSuffix(strings.TrimSuffix(strings.TrimLeft(word, "@~"), "ish"), "-")
	match := digitClock().FindStringSubmatch(bare)
	if match == nil {
		return false
	}
	h := writtenHour{hour: atoi(match[1]), minute: atoi(match[3])}
	separator, suffix := match[2], match[4]
	if suffix != "" && suffix[0] != 'h' {
		h.half = suffix[0]
	}
	isJoined := separator == "" && match[3] != "" // 930 or 1730
	h.on24Hours = bare[0] == '0' || strings.Contains(bare, "h") || r.isISO && len(bare) == len("10:00") && separator == ":" || isJoined && h.hour > 12
	h.evident = bare != word || separator == ":" || separator == "h" || strings.HasSuffix(suffix, "m")
	h.needsHalf = isJoined && suffix == "" && (h.minute%5 != 0 || h.hour > 23)
	return grammar.Set(&r.hour, h)
}

// settleHour makes a clock of the hour that was read.
func (r *reader) settleHour() bool {
	h := r.hour
	r.clock = clock{minutes: h.hour*hour + h.minute, sure: h.half != 0 || h.on24Hours || h.hour > 12, evident: h.evident}
	switch {
	case h.minute > 59 || r.clock.minutes > midnight || h.half == 'a' && h.hour > 12 || h.half == 'p' && h.hour == 0:
		return doubt("is not a time of day", "at 3:30pm")(r)
	case h.half == 'a':
		r.clock.minutes %= noon
	case h.half == 'p' && h.hour < 12:
		r.clock.minutes += noon
	}
	return true
}
