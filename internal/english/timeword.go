package english

import (
	"slices"
	"strings"
	"unicode"

	"github.com/xrash/smetrics"

	"keeptime/internal/base/text"
	"keeptime/internal/english/grammar"
)

// This file tells which words may be about time, though the grammar cannot read them.

// vagueWords are about time, but name none by themselves.
const vagueWords = "today|tomorrow|tonight|yesterday|noon|midday|midnight|weekends?|weekdays?|times|later|earlier|soon|next|pm|a.m|p.m|o'clock|" +
	"eod|tu|th|holidays|christmas|xmas|easter|thanksgiving|nye"

// digitTime matches 9:30, 3/4, 14-16, 5pm, 17h30, 15th, x5, 2027 and Q2.
var digitTime = text.Pattern(`^[@~]?(\d\d?[:.h]\d\d|\d\d?[/-]\d\d?(\D|$)|\d{4}-\d\d-|x\d+$|\d+(am|pm|st|nd|rd|th|ish)\b|20[2-9]\d$|(q|c?wk?)\d\d?$)`)

// IsTimeWord reports whether a word, or a part of it, is about time or is a slip for a day's name: "friday's", "5jan",
// "week", "thrusday". It is for text that should have no time in it, and so errs towards yes.
func IsTimeWord(word string) bool {
	if _, isZone := grammar.Find(zoneWords, word); isZone || digitTime().MatchString(word) || strings.HasSuffix(word, "time") || is(vagueWords, word) {
		return true
	}
	for _, part := range strings.FieldsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) {
		part = grammar.Split(part).Plain()
		isOrdinary := len(part) < 3 || part == word && is("may|sun|sat|second", part)
		if !isOrdinary && (is("<month name>|<part name>|"+vagueWords, part) || IsPeriod(part) || IsWeekday(strings.TrimSuffix(part, "s")) || isSlip(part)) {
			return true
		}
	}
	return false
}

// IsPeriod reports whether a word is a unit of time, or says once in each: "week", "hours", "daily".
func IsPeriod(word string) bool { return is("<unit>|<adverb>", strings.TrimSuffix(word, "'s")) }

// IsWeekday reports whether a word names days of the week, as "fri", "sundays" and "sat/sun" do.
func IsWeekday(word string) bool { return is("<weekday>", word) }

func is(pattern, word string) bool {
	return timeGrammar().Read(pattern, grammar.Words{{Plain: word}}, &reader{}) > 0
}

// isSlip reports whether a word is a day's name with a letter added, lost, changed or moved.
func isSlip(word string) bool {
	names := "monday tuesday wednesday thursday friday saturday sunday tomorrow tonight"
	return slices.ContainsFunc(strings.Fields(names), func(name string) bool {
		return word[0] == name[0] && len(word) >= 5 && smetrics.WagnerFischer(word, name, 1, 1, 2) <= 2
	})
}
