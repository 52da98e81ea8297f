package english

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/xrash/smetrics"

	"keeptime/internal/base/text"
)

// This file tells where words can be read in two ways, and which words may be about time at all.

// Readings returns each thing that the words of a whole time can mean, as "tomorrow at 6" is 6am or 6pm. There is at
// least one. A reading may still be refused when it is resolved, because it has passed or does not exist.
func Readings(words []string, in Setting) []Parts {
	var p Parts
	p.TakeAll(words, in)
	var readings []Parts
	for _, reworded := range p.rewordings(words, in) {
		readings = append(readings, Readings(reworded, in)...)
	}
	if len(readings) > 0 {
		return readings
	}
	if p.openHours() > 0 && p.fault == nil {
		p.fault = &Refusal{Why: "needs am or pm with each time", Try: "every day at 6am and 6pm"}
	}
	return []Parts{p}
}

// rewordings settles one doubt in each of the ways that it can be. It returns none if there is no doubt that it can settle.
func (p *Parts) rewordings(words []string, in Setting) [][]string {
	for i, word := range words {
		with := func(n int, phrases ...string) (all [][]string) {
			for _, phrase := range phrases {
				all = append(all, slices.Concat(words[:i], strings.Fields(phrase), words[i+n:]))
			}
			return all
		}
		if word == "next" && i+1 < len(words) && !p.repeats {
			if day, ok := weekdayNames.find(words[i+1]); ok && (day+6)%7 > (in.Now.Weekday()+6)%7 {
				return with(2, words[i+1], words[i+1]+" next week")
			}
		}
		if day, ok := weekdayNames.find(word); ok && day == in.Now.Weekday() && p.isWeekdayOnly() && !slices.Contains(words[:i], "this") && !slices.Contains(words, "coming") {
			return with(1, "this "+word, word+" next week")
		}
		if date := slashDate().FindStringSubmatch(word); date != nil && p.fault != nil {
			if a, b := whole(date[1]), whole(date[2]); a != b && min(a, b) > 0 && max(a, b) <= 12 && len(date[3]) != 2 {
				month := func(n int) string { return strings.ToLower(time.Month(n).String()) }
				return with(1, month(a)+" "+date[2]+" "+date[3], month(b)+" "+date[1]+" "+date[3])
			}
		}
		if word == "12am" && p.hasDay() && len(p.dayParts) == 0 {
			return with(1, "00:00", "midnight")
		}
		if open := p.openHours(); open > 0 {
			halves := with(1, word+" am", word+" pm")
			var settled Parts
			if settled.TakeAll(halves[0], in) == len(halves[0]) && settled.openHours() < open {
				return halves
			}
		}
	}
	return nil
}

func (p *Parts) isWeekdayOnly() bool {
	return p.weekdays.count() == 1 && !p.repeats && !p.next && p.date.IsZero() && len(p.dates)+len(p.places) == 0 && !p.HasStretch() &&
		p.distance.isZero() && p.shift.isZero()
}

// GuessesAfternoon reports whether an hour that may be in the morning, as it is written, would be taken for a later one.
func (p *Parts) GuessesAfternoon() bool {
	return p.openHours() > 0 && slices.ContainsFunc(p.clocks, func(c clock) bool { return c.minutes >= 4*hour && c.usual() != c.minutes })
}

// openHours counts the clock times that may as well be before noon as after it.
//
// With no day, a bare hour is the next one on the clock face. On a day, 12 to 3 is the afternoon, and in a rhythm of
// working days 9 to 11 is the morning. A list or a stretch that passes 12, such as "from 9 to 5", settles itself.
func (p *Parts) openHours() int {
	open := 0
	atWork := p.repeats && p.weekdays != 0 && p.weekdays&weekend == 0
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
	hasDay := p.repeats || p.hasDay() || !p.distance.isZero() || p.HasStretch()
	if hasDay && len(p.dayParts) == 0 {
		count(slices.Concat(p.clocks, p.window))
	}
	for _, limit := range []*Parts{p.start, p.end} {
		if limit != nil {
			open += limit.openHours()
		}
	}
	return open
}

var (
	// vagueWords are about time, though they name none that can be read.
	vagueWords = []string{
		"today", "tomorrow", "tonight", "yesterday", "noon", "midday", "midnight", "weekend", "weekends", "weekday", "weekdays", "times",
		"later", "earlier", "soon", "next", "pm", "a.m", "p.m", "o'clock", "eod", "tu", "th", "holidays", "christmas", "xmas", "easter", "thanksgiving", "nye",
	}
	// digitTime matches 9:30, 3/4, 14-16, 5pm, 17h30, 15th, x5, 2027 and Q2.
	digitTime = text.Pattern(`^[@~]?(\d\d?[:.h]\d\d|\d\d?[/-]\d\d?(\D|$)|\d{4}-\d\d-|x\d+$|\d+(am|pm|st|nd|rd|th|ish)\b|20[2-9]\d$|(q|c?wk?)\d\d?$)`)
)

// IsTimeWord reports whether a word, or a part of it, is about time or is a slip for a day's name: "friday's", "5jan",
// "week", "thrusday". It is for text that should have no time in it, and so errs towards yes.
func IsTimeWord(word string) bool {
	if digitTime().MatchString(word) || slices.Contains(vagueWords, word) || strings.HasSuffix(word, "time") {
		return true
	}
	if _, isZone := zoneWords.find(word); isZone {
		return true
	}
	for _, part := range strings.FieldsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) {
		part = Respell(part)
		_, isDay := weekdayNames.find(strings.TrimSuffix(part, "s"))
		_, isMonth := monthNames.find(part)
		_, isUnit := units.find(part)
		_, isDayPart := dayParts.find(part)
		_, isAdverb := adverbs.find(part)
		isOrdinary := len(part) < 3 || part == word && slices.Contains([]string{"may", "sun", "sat", "second"}, part)
		if !isOrdinary && (isDay || isMonth || isUnit || isDayPart || isAdverb || slices.Contains(vagueWords, part) || isSlip(part)) {
			return true
		}
	}
	return false
}

// IsPeriod reports whether a word is a unit of time, or says once in each: "week", "hours", "daily".
func IsPeriod(word string) bool {
	_, isUnit := units.find(strings.TrimSuffix(word, "'s"))
	_, isAdverb := adverbs.find(word)
	return isUnit || isAdverb
}

// IsWeekday reports whether a word names days of the week, as "fri", "sundays" and "sat/sun" do.
func IsWeekday(word string) bool {
	r := reader{words: []string{word}}
	set, _ := r.weekdayItem()
	return set != 0
}

// isSlip reports whether a word is a day's name with a letter added, lost, changed or moved.
func isSlip(word string) bool {
	names := "monday tuesday wednesday thursday friday saturday sunday tomorrow tonight"
	return slices.ContainsFunc(strings.Fields(names), func(name string) bool {
		return word[0] == name[0] && len(word) >= 5 && smetrics.WagnerFischer(word, name, 1, 1, 2) <= 2
	})
}
