package english

import (
	"slices"
	"strings"

	"keeptime/internal/english/grammar"
)

// limits is what was said of a rhythm's start, its end, and the days and hours that it leaves out.
type limits struct {
	start, end *When
	through    bool // the end is included, even if it is a whole week or month
	endless    bool // "from now on"
	lifetime   span
	count      int
	except     weekdaySet
	window     []clock // the two ends of "from 9 to 5"
	onTheHour  bool
}

func (l limits) hasLimit() bool {
	return l.start != nil || l.end != nil || l.endless || !l.lifetime.isZero() || l.count != 0 || l.picksSlots()
}

// picksSlots reports whether the limits keep a rhythm to some days or hours.
func (l limits) picksSlots() bool { return l.except != 0 || len(l.window) > 0 || l.onTheHour }

func addLimits(g rules) {
	// In "3 times a day" and "3 times every day", the number belongs to the rhythm.
	g.Rule("count", "[[but] only|up to|at most|[for] a total of|max|for|[and] stop after] <times> [[in] total|max|at most|only|in all] "+
		"!(<adverb>|a|an|per|!<if repeating> ((every|each) day|every week))",
		func(r *reader) bool { return r.number > 1 && grammar.SetOnce(&r.count, r.number) })
	g.Rule("lifetime", "<if no end> (for|over) (<span>|([the] next|the coming) (<span>|<one unit>))",
		func(r *reader) bool { return grammar.Set(&r.lifetime, r.span) })
	g.Rule("if no end", "", func(r *reader) bool { return r.end == nil && r.lifetime.isZero() })

	g.Rule("limit", "<window>|!<window> <start>|<if no end> <end>|<exception>")
	g.Rule("start", "(starting [from]|beginning|from|as of|commencing) <start time> [onwards?|on (&(to|remind)|!<any word>)] [to <last time>]")
	g.Word("any word", func(*reader, string) bool { return true })
	g.Rule("end", "forever|indefinitely|from now on|until further notice|going forward", func(r *reader) bool { return grammar.Set(&r.endless, true) })
	g.Rule("end", "(up until|until|till?) (<end time>|<last time> inclusive)|(through|thru|ending) <last time> [inclusive]")
	g.Rule("end", "for the rest of (the day|today)", func(r *reader) bool { return grammar.Set(&r.end, &When{now: r.now, days: days{date: r.today()}}) })
	g.Scan("end", func(r *reader, words grammar.Words) int {
		n := words.Len("for the rest of (the|this) (week|weekend|month)")
		if n > 0 {
			r.end, _ = r.readBound(g, grammar.Split("this "+words[n-1].Plain))
			r.through = true
		}
		return n
	})
	g.Rule("last time", "<end time>", func(r *reader) bool { return grammar.Set(&r.through, true) })
	g.Scan("end time", func(r *reader, words grammar.Words) (n int) {
		r.end, n = r.readBound(g, words)
		return n
	})
	g.Scan("start time", func(r *reader, words grammar.Words) (n int) {
		if r.start == nil {
			r.start, n = r.readBound(g, words)
		}
		return n
	})

	g.Rule("exception", "(except [for]|but [not|never|skip]|excluding|(apart|aside) from|other than|besides|not|skipping|skip) [on|at] <weekday list>",
		func(r *reader) bool { return grammar.SetOnce(&r.except, r.dayList.set) })

	g.Rule("window", "on the hour", func(r *reader) bool { return grammar.Set(&r.onTheHour, true) })
	g.Rule("window", "<if no window> during ((work|working|business|office) hours|the (workday|work day))", func(r *reader) bool {
		r.except |= weekend
		return grammar.Set(&r.window, []clock{exactly(defaultTime), exactly(endOfWork)})
	})
	g.Rule("window", "<if no window> (between <window edge> and <window edge>|(between|from|<if hourly>) (<hours>|<joined hours>))")
	g.Rule("hours", "<window edge> (to|until|till?|through|-) <window edge>")
	g.Rule("window edge", "<face>", func(r *reader) bool { return grammar.Push(&r.window, r.clock) })
	g.Rule("if no window", "", func(r *reader) bool { return len(r.window) == 0 })
	g.Rule("if hourly", "", func(r *reader) bool { return r.unit.exact != 0 })
	g.Scan("joined hours", func(r *reader, words grammar.Words) int { // "9am-5pm", or "9-5 pm"
		from, to, ok := strings.Cut(strings.ReplaceAll(words.At(0).Plain, "–", "-"), "-")
		if !ok {
			return 0
		}
		return max(0, g.Read("<hours>", slices.Concat(grammar.Words{{Plain: from}, {Plain: "to"}, {Plain: to}}, words[1:]), r)-2)
	})
}

// readBound reads the whole time that follows a word such as "until", and says how many words that took.
func (r *reader) readBound(g rules, words grammar.Words) (*When, int) {
	bound := reader{When: NewWhen(r.now)}
	used := g.Read("<moment>|<clock list>|<month>", words, &bound)
	// A clock time after the day belongs to the rhythm, if that still lacks one: "daily until Friday at 9".
	leavesClock := !r.hasTimeOfDay() && r.repeats && r.unit.exact == 0
	for used > 0 && !bound.repeats {
		longer := reader{When: bound.When}
		n := g.Read("<moment>", words[used:], &longer)
		if n == 0 || longer.repeats || leavesClock && len(longer.clocks) > len(bound.clocks) {
			bound.said = words[:used]
			return &bound.When, used
		}
		bound, used = longer, used+n
	}
	return nil, 0
}
