package english

import (
	"slices"
	"strconv"
	"strings"

	"keeptime/internal/base/text"
)

var (
	smallNumbers = []string{
		"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve", "thirteen", "fourteen",
		"fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
	}
	smallPlaces = []string{
		"zeroth", "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh", "twelfth",
		"thirteenth", "fourteenth", "fifteenth", "sixteenth", "seventeenth", "eighteenth", "nineteenth", "twentieth",
	}
	tens       = table[int]{{"twenty", 20}, {"thirty", 30}, {"forty", 40}, {"fifty", 50}, {"sixty", 60}, {"seventy", 70}, {"eighty", 80}, {"ninety", 90}}
	digits     = text.Pattern(`^\d{1,4}$`)
	digitPlace = text.Pattern(`^(\d\d?)(?:st|nd|rd|th)$`)
)

// whole reads digits that a pattern has already checked. "" is 0.
func whole(s string) int {
	n, _ := strconv.Atoi(s)
	return n
}

// number takes "45", "forty-five" or "forty five".
func (r *reader) number() (int, bool) {
	word := r.peek(0)
	if digits().MatchString(word) {
		return whole(word), r.skip(1)
	}
	if n, ok := r.compound(smallNumbers); ok {
		return n, true
	}
	if n, ok := tens.find(word); ok {
		return n, r.skip(1)
	}
	return 0, false
}

// ordinal takes "21st", "twenty-first" or "twenty first".
func (r *reader) ordinal() (int, bool) {
	if match := digitPlace().FindStringSubmatch(r.peek(0)); match != nil {
		return whole(match[1]), r.skip(1)
	}
	if r.take("thirtieth") {
		return 30, true
	}
	return r.compound(smallPlaces)
}

// compound takes one of names, whose value is its index, perhaps after a word such as "twenty".
func (r *reader) compound(names []string) (int, bool) {
	if n := slices.Index(names, r.peek(0)); n > 0 {
		return n, r.skip(1)
	}
	used := 1
	ten, one, joined := strings.Cut(r.peek(0), "-")
	if !joined {
		one = r.peek(1)
		used = 2
	}
	base, isTen := tens.find(ten)
	if n := slices.Index(names[:10], one); isTen && n > 0 {
		return base + n, r.skip(used)
	}
	return 0, false
}
