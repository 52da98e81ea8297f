package english

import (
	"fmt"
	"slices"
	"time"

	"keeptime/internal/english/grammar"
)

// mostOpenHours is the number of bare hours for which readings are offered. Each one doubles them.
const mostOpenHours = 4

// Readings returns each thing that the words can mean, as "tomorrow at 6" is 6am or 6pm. There is at least one, and it
// is reworded so as to have no other meaning. A reading may still be refused when it is resolved.
func (w When) Readings() []When {
	var readings []When
	for _, words := range w.rewordings() {
		readings = append(readings, ReadWhen(words, w.now).Readings()...)
	}
	if len(readings) > 0 {
		return readings
	}
	if w.openHours() > 0 && w.fault == nil {
		w.fault = &fault{"needs am or pm with each time", "every day at 6am and 6pm"}
	}
	return []When{w}
}

// rewordings finds the first word that has two meanings, and rewords the time for each. It returns none if it finds none.
func (w When) rewordings() []grammar.Words {
	for i := range w.said {
		word, following := w.said[i].Plain, w.said.At(i+1).Plain
		// either replaces n words from this one on.
		either := func(n int, a, b string) []grammar.Words {
			return []grammar.Words{slices.Concat(w.said[:i], grammar.Split(a), w.said[i+n:]), slices.Concat(w.said[:i], grammar.Split(b), w.said[i+n:])}
		}
		if day, ok := grammar.Find(weekdayNames, following); ok && word == "next" && !w.repeats && (day+6)%7 > (w.now.Weekday()+6)%7 {
			return either(2, following, following+" next week")
		}
		if day, ok := grammar.Find(weekdayNames, word); ok && day == w.now.Weekday() && w.isWeekdayOnly() && !w.said[:i].Has("this|coming") {
			return either(1, "this "+word, word+" next week")
		}
		if date := slashDate().FindStringSubmatch(word); date != nil && w.fault != nil {
			if a, b := atoi(date[1]), atoi(date[2]); a != b && min(a, b) > 0 && max(a, b) <= 12 && len(date[3]) != 2 {
				return either(1, fmt.Sprint(time.Month(a), " ", b, " ", date[3]), fmt.Sprint(time.Month(b), " ", a, " ", date[3]))
			}
		}
		if word == "12am" && w.hasDay() && len(w.dayParts) == 0 {
			return either(1, "00:00", "midnight")
		}
		if open := w.openHours(); open > 0 && open <= mostOpenHours {
			halves := either(1, word+" am", word+" pm")
			if settled := ReadWhen(halves[0], w.now); len(settled.said) == len(halves[0]) && settled.openHours() < open {
				return halves
			}
		}
	}
	return nil
}

func (w When) isWeekdayOnly() bool {
	return w.weekdays.count() == 1 && !w.repeats && !w.next && w.date.IsZero() && len(w.dates)+len(w.places) == 0 && !w.hasStretch() &&
		!w.IsDistance() && w.shift.isZero()
}

// openHours counts the clock times that may as well be before noon as after it.
//
// With no day, a bare hour is the next one on the clock face. On a day, 12 to 3 is the afternoon, and in a rhythm of
// working days 9 to 11 is the morning. A list or a stretch that passes 12, such as "from 9 to 5", settles itself.
func (w When) openHours() int {
	open := 0
	atWork := w.repeats && w.weekdays != 0 && w.weekdays&weekend == 0
	count := func(clocks []clock) {
		for i, c := range clocks {
			passesNoon := len(clocks) > 1 && i > 0 && c.minutes%noon <= clocks[i-1].minutes%noon
			if passesNoon && clocks[0].usual() < noon {
				open = 0
				return
			}
			if h := c.minutes / hour; !c.sure && h >= 4 && h < 12 && (!atWork || h < 9) {
				open++
			}
		}
	}
	hasDay := w.repeats || w.HasDays() || w.IsDistance()
	if hasDay && len(w.dayParts) == 0 {
		count(slices.Concat(w.clocks, w.window))
	}
	for _, limit := range []*When{w.start, w.end} {
		if limit != nil {
			open += limit.openHours()
		}
	}
	return open
}
