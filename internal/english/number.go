package english

import (
	"slices"
	"strconv"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/english/grammar"
)

// In these lists, a word's value is its position.
var (
	smallNumbers = []string{
		"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve", "thirteen", "fourteen",
		"fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
	}
	smallOrdinals = []string{
		"zeroth", "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh", "twelfth",
		"thirteenth", "fourteenth", "fifteenth", "sixteenth", "seventeenth", "eighteenth", "nineteenth", "twentieth",
	}
	tens = []string{"zero", "ten", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"}
)

var (
	digits       = text.Pattern(`^\d{1,4}$`)
	digitOrdinal = text.Pattern(`^(\d\d?)(?:st|nd|rd|th)$`)
)

func addNumbers(g rules) {
	g.Rule("number", "<digits>|<number in words>")
	g.Word("digits", func(r *reader, word string) bool {
		return digits().MatchString(word) && grammar.Set(&r.number, atoi(word))
	})
	g.Scan("number in words", scanCompound(smallNumbers))
	g.Word("number in words", func(r *reader, word string) bool {
		return grammar.Set(&r.number, 10*slices.Index(tens, word)) && r.number > 0
	})

	g.Rule("ordinal", "<digit ordinal>")
	g.Rule("ordinal", "thirtieth", func(r *reader) bool { return grammar.Set(&r.number, 30) })
	g.Scan("ordinal", scanCompound(smallOrdinals))
	g.Word("digit ordinal", func(r *reader, word string) bool {
		match := digitOrdinal().FindStringSubmatch(word)
		return match != nil && grammar.Set(&r.number, atoi(match[1]))
	})
}

// scanCompound reads one of the names, alone or as in "forty-five" and "twenty first".
func scanCompound(names []string) func(*reader, grammar.Words) int {
	return func(r *reader, words grammar.Words) int {
		r.number = slices.Index(names, words.At(0).Plain)
		if r.number > 0 {
			return 1
		}
		n := 1
		first, second, joined := strings.Cut(words.At(0).Plain, "-")
		if !joined {
			n, second = 2, words.At(1).Plain
		}
		ten, one := slices.Index(tens, first), slices.Index(names[:10], second)
		if ten < 2 || one < 1 {
			return 0
		}
		r.number = 10*ten + one
		return n
	}
}

// atoi reads digits. Anything else is 0.
func atoi(s string) int {
	n, _ := strconv.Atoi(s)
	return n
}
