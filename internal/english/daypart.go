package english

import "keeptime/internal/english/grammar"

// dayPart is a part of the day. Its value is the time that it means if none is said.
type dayPart int

const (
	morning   dayPart = 9 * hour
	afternoon dayPart = 14 * hour
	evening   dayPart = 18 * hour
	night     dayPart = 20 * hour
)

var dayParts = []grammar.Entry[dayPart]{{"mornings?", morning}, {"afternoons?|arvo", afternoon}, {"evenings?|eve", evening}, {"nights?", night}}

func addDayParts(g rules) {
	g.Rule("day part", "<if no part> [later] <said part>")
	g.Rule("if no part", "", func(r *reader) bool { return len(r.dayParts) == 0 })
	g.Rule("said part", "tonight", inPart(night), func(r *reader) bool { return r.date.Equal(r.today()) || daysAhead(0)(r) })
	g.Rule("said part", "first thing [in the morning]", inPart(morning))
	g.Rule("said part", "this <parts>", daysAhead(0))
	g.Rule("said part", "(in the|at &night|<if day>|<if repeating>|&((mornings|afternoons|evenings) at)) <parts>")
	g.Rule("said part", "on the <parts> of <day>")

	g.Rule("parts", "<part> {and [every|in the|at] <part>}")
	g.Rule("part", "&<plural part> <part name>", repeats)
	g.Rule("part", "<part name>")
	g.Rule("plural part", "mornings|afternoons|evenings|nights")
	grammar.AddTable(g, "part name", dayParts, func(r *reader, part dayPart) bool { return grammar.Push(&r.dayParts, part) })
}

func inPart(part dayPart) action {
	return func(r *reader) bool { return grammar.Set(&r.dayParts, []dayPart{part}) }
}

// timesOfDay settles each clock time as before or after noon. With no clock, it gives the times of the parts of the day.
func (w When) timesOfDay() ([]int, error) {
	var times []int
	if len(w.clocks) == 0 {
		for _, part := range w.dayParts {
			times = append(times, int(part))
		}
		return times, nil
	}
	if len(w.dayParts) > 1 && len(w.dayParts) != len(w.clocks) {
		return nil, w.refuse("needs a time for each part of the day", "every day at 8am and 8pm")
	}
	for i, c := range w.clocks {
		t := c.usual()
		switch {
		case len(w.dayParts) > 0:
			var fits bool
			t, fits = c.in(w.dayParts[min(i, len(w.dayParts)-1)])
			if !fits {
				return nil, w.refuse("has a time that is not in that part of the day", "tomorrow at 7pm")
			}
		case i > 0 && !c.sure && t <= times[i-1] && t < noon: // "at 8, 2 and 8"
			t += noon
		}
		if i > 0 && t <= times[i-1] && !w.clocks[i-1].sure {
			return nil, w.refuse("needs am or pm with each time", "every day at 6am and 6pm")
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
	case part == morning: // "tomorrow morning at 12" may be either end of it
		return t, t <= noon && (c.sure || t != 0)
	case part == night && t < 5*hour, part == evening && t < hour:
		return t + midnight, true
	case !c.sure:
		return t + noon, true
	}
	return t, t >= noon
}
