package schedule

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// field is one of the five fields. A spelling that its errors offer means the same as what was written.
type field struct {
	name     string
	min, max int
	names    []string // names of the values, starting at min
}

var (
	minuteField  = field{name: "minute", max: 59}
	hourField    = field{name: "hour", max: 23}
	dayField     = field{name: "day of month", min: 1, max: 31}
	monthField   = field{name: "month", min: 1, max: 12, names: []string{"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"}}
	weekdayField = field{name: "day of week", max: 7, names: []string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}}
)

// parse returns the values that one field allows, sorted. Sunday is always 0, even if written as 7.
func (f field) parse(word string) ([]int, error) {
	return f.parseExcept(word, func(string) (bool, error) { return false, nil })
}

// parseExcept is parse, but first offers each item of the list to take, which reports whether it has dealt with it.
func (f field) parseExcept(word string, take func(part string) (bool, error)) ([]int, error) {
	if word == "?" && f.isDay() {
		return nil, errors.New("cron has no ?; write *")
	}
	var values []int
	for part := range strings.SplitSeq(word, ",") {
		if part == "*" && word != "*" {
			if f.isDay() { // a plain * would also change how the two day fields combine
				return nil, errors.New("* cannot be part of a list")
			}
			return nil, errors.New("* in a list covers the rest of it; write * alone")
		}
		taken, err := take(part)
		if err != nil {
			return nil, err
		}
		if taken {
			continue
		}
		first, last, step, err := f.parsePart(part)
		if err != nil {
			return nil, err
		}
		values = slices.Grow(values, (last-first)/step+1)
		for v := first; v <= last; v += step {
			if f.name == weekdayField.name {
				values = append(values, v%7)
			} else {
				values = append(values, v)
			}
		}
	}
	slices.Sort(values)
	return slices.Compact(values), nil
}

// parsePart reads one item of a comma-separated list, such as 5, 1-5 or */10.
func (f field) parsePart(part string) (first, last, step int, err error) {
	span, stepText, stepped := strings.Cut(part, "/")
	step, top := 1, f.top()
	if stepped {
		step = number(stepText)
		if step < 1 || step > top-f.min+1 {
			return 0, 0, 0, fmt.Errorf("the step in %q must be from 1 to %d; for a longer interval use `every:`", part, top-f.min+1)
		}
	}
	if span == "*" {
		return f.min, top, step, nil
	}
	from, to, ranged := strings.Cut(span, "-")
	first, err = f.value(from)
	if err != nil {
		return 0, 0, 0, err
	}
	if !ranged {
		if stepped && f.name == weekdayField.name && first > 0 && (7-first)%step == 0 {
			return 0, 0, 0, errors.New("cron rejects a step with no range, and this one may or may not reach Sunday; list the days")
		}
		if stepped {
			return 0, 0, 0, fmt.Errorf("cron rejects a step with no range; write %d-%d/%d", first, top, step)
		}
		return first, first, 1, nil
	}
	last, err = f.value(to)
	if err != nil {
		return 0, 0, 0, err
	}
	if first > last {
		return 0, 0, 0, fmt.Errorf("the range %s is reversed, and cron would misfire; write %s", span, f.wrapAround(first, last, step, top))
	}
	return first, last, step, nil
}

// wrapAround spells a range that runs past top, the field's last value, and goes on from the field's start.
func (f field) wrapAround(first, last, step, top int) string {
	size := top - f.min + 1
	var values []int
	for v := first; v <= last+size; v += step {
		values = append(values, f.min+(v-f.min)%size)
	}
	switch {
	case step > 1:
		return List(values)
	case first > top: // Sunday, written as 7
		return spanOf(f.min, last)
	}
	return spanOf(first, top) + "," + spanOf(f.min, last)
}

// top is the last value of a *. It leaves out 7, the second way to write Sunday.
func (f field) top() int {
	if f.name == weekdayField.name {
		return 6
	}
	return f.max
}

func (f field) isDay() bool { return f.name == dayField.name || f.name == weekdayField.name }

func (f field) value(word string) (int, error) {
	if i := slices.Index(f.names, word); i >= 0 {
		return f.min + i, nil
	}
	switch n := number(word); {
	case n >= f.min && n <= f.max:
		return n, nil
	case f.isLongName(word):
		return 0, fmt.Errorf("cron knows names by three letters; write %s", word[:3])
	case f.name == dayField.name && (word == "lw" || number(strings.TrimSuffix(word, "w")) > 0 && n < 0):
		return 0, errors.New("there is no W for the nearest weekday")
	}
	return 0, fmt.Errorf("%q is not a value from %d to %d", word, f.min, f.max)
}

// isLongName reports whether word is more than three letters of the English name of one of the field's values.
func (f field) isLongName(word string) bool {
	if len(word) <= 3 {
		return false
	}
	i := slices.Index(f.names, word[:3])
	if i < 0 {
		return false
	}
	full := time.Month(i + 1).String()
	if f.name == weekdayField.name {
		full = time.Weekday(i).String()
	}
	return strings.HasPrefix(strings.ToLower(full), word)
}

// number parses plain digits, and returns -1 for anything else.
func number(word string) int {
	n, err := strconv.ParseUint(word, 10, 16)
	if err != nil {
		return -1
	}
	return int(n)
}

func spanOf(first, last int) string {
	if first == last {
		return strconv.Itoa(first)
	}
	return fmt.Sprintf("%d-%d", first, last)
}

// List writes values as one cron field.
func List(values []int) string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = strconv.Itoa(value)
	}
	return strings.Join(words, ",")
}
