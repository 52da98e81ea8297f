package sentence

import (
	"slices"
	"strings"

	"github.com/xrash/smetrics"

	"keeptime/internal/base/text"
	"keeptime/internal/schedule/spoken"
)

// Words that speak of the calendar or the clock, and that the grammar cannot place.

const monthPattern = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?`

var (
	// feasts name a day with no "on" before them.
	feasts = []string{"christmas", "xmas", "easter", "thanksgiving", "nye", "payday"}
	// occasions name one after "on" or "in". So does any word that ends in "day" or "days".
	occasions = []string{"night", "nights", "eve", "anniversary", "year", "year's", "valentine's", "spring", "summer", "autumn", "winter", "lent", "ramadan"}
	terms     = []string{"sprint", "semester", "term", "quarter"}

	// These are long enough that a word which nearly spells one is a slip of the finger.
	longDayWords = []string{
		"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday", "tomorrow", "tonight", "everyday", "weekday", "weekend",
		"weekly", "monthly", "january", "february", "august", "september", "october", "november", "december",
	}
	longDayParts = []string{"morning", "afternoon", "evening"}
	longUnits    = []string{"minutes", "hours", "weeks", "months"}

	// dayLike matches Q2, CW12, 5jan, jan5, 14-02-2026, 20260214, 14.02 and mid-month.
	dayLike = text.Pattern(`^(q[1-4]|[ck]w\d\d?|wk\d\d?|\d\d?(st|nd|rd|th)?[-./]?` + monthPattern + `([-./]?\d+)?|` + monthPattern + `[-./]?\d\d?(st|nd|rd|th)?` +
		`|\d\d?[-.]\d\d?[-.](20)?[2-9]\d|20[2-9]\d\.?[01]\d\.?[0-3]\d|[0-3]\d[0-3]\d20[2-9]\d|[0-3]?\d[-.]0[1-9]|mid-?(week|month|` + monthPattern + `))$`)
	shortDateLike = text.Pattern(`^[0-3]?\d[-.][0-3]?\d$`)
	daysLike      = text.Pattern(`^\d\d?(st|nd|rd|th)?([-–]\d\d?(st|nd|rd|th)?)?$`)
	timesLike     = text.Pattern(`^(x\d+|\d+x)$`)
	rhythmLike    = text.Pattern(`^((bi|semi|tri|twice)-?(daily|weekly|monthly|annually|yearly)|\dx?/(day|d|week|wk|month|mo)|qd|q\d+h)$`)
	hourLike      = text.Pattern(`^\d\d?([:.;,]\d\d)?([ap][a-z]?)?$`)
	// oddClockLike matches 4-5pm, 1500Z, at4 and a lone "p.m".
	oddClockLike = text.Pattern(`^(\d[\d:]*([ap]m)?[-–/]\d[\d:]*[ap]m|\d\d?:\d\d[-–]\d[\d:]*|\d\d:?\d\dz|:\d\d|at\d[\d:]*([ap]m)?|[ap]\.m)$`)
)

// isUnknownDay reports whether one word names a day. The months that are also people's names do not.
func isUnknownDay(word string) bool {
	isName := slices.Contains([]string{"jan", "mar", "april", "may", "jun", "june", "august"}, word)
	return dayLike().MatchString(word) || slices.Contains(feasts, word) || spoken.IsMonth(word) && !isName || word == "th" || word == "tu"
}

func isOccasion(word string) bool {
	return slices.Contains(occasions, word) || slices.Contains(feasts, word) || strings.HasSuffix(strings.TrimSuffix(word, "s"), "day")
}

// isCalendarWord reports whether a word names some days or a length of them.
func isCalendarWord(word string) bool {
	return isUnknownDay(word) || isOccasion(word) || spoken.IsWeekday(word) || slices.Contains(terms, word) ||
		slices.Contains([]string{"week", "weeks", "weekend", "month", "months", "daytime"}, word)
}

// isDate reports whether the words are "feb 14-16", "mid March", "week 42", "Christmas morning" or "1st of month".
func isDate(words []string) bool {
	first, last := words[0], words[len(words)-1]
	switch {
	case len(words) == 1:
		return daysLike().MatchString(first) && first[len(first)-1] > '9' && !strings.Contains(first, "-")
	case len(words) == 3:
		return daysLike().MatchString(first) && words[1] == "of" && last == "month"
	case first == "mid" || first == "early" || first == "late":
		return spoken.IsMonth(last) || last == "month" || last == "week"
	case slices.Contains(feasts, first):
		return slices.Contains(periodWords, last)
	}
	return (spoken.IsMonth(first) || first == "week") && daysLike().MatchString(last) || daysLike().MatchString(first) && spoken.IsMonth(last)
}

func endsInDate(words []string) bool { return len(words) > 2 && isDate(words[len(words)-2:]) }

// isMisspelt reports whether a word is one of those known with a letter wrong inside it, or with its letters out of order.
func isMisspelt(word string, known []string) bool {
	letters := func(s string) []byte { return slices.Sorted(slices.Values([]byte(s))) }
	return word != "" && slices.ContainsFunc(known, func(right string) bool {
		oneWrong := smetrics.WagnerFischer(word, right, 1, 1, 1) == 1 && word[len(word)-1] == right[len(right)-1]
		return (oneWrong || slices.Equal(letters(word), letters(right))) && word[0] == right[0] && !strings.HasPrefix(word, right)
	})
}
