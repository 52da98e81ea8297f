package schedule

import (
	"errors"
	"fmt"
	"math/bits"
	"strconv"
	"strings"
	"time"
)

// This file reads the five fields, because gronx accepts much that the hosts reject or misread. A spelling that an
// error offers means the same as what was written.

// field is one of the five fields.
type field struct {
	name     string
	position int // among the segments of gronx, which start with the seconds
	min, max int
}

var (
	minuteField  = field{"minute", 1, 0, 59}
	hourField    = field{"hour", 2, 0, 23}
	dayField     = field{"day of month", 3, 1, 31}
	monthField   = field{"month", 4, 1, 12}
	weekdayField = field{"day of week", 5, 0, 7}
)

// valueSet has one bit for each value of a field.
type valueSet uint64

// list returns the values in order.
func (s valueSet) list() []int {
	values := make([]int, 0, bits.OnesCount64(uint64(s)))
	for ; s != 0; s &= s - 1 {
		values = append(values, bits.TrailingZeros64(uint64(s)))
	}
	return values
}

// values lists what a valid field, or one item of its list, allows.
func (f field) values(word string) []int {
	allowed, _ := f.parse(word)
	return allowed.list()
}

// parse reads a whole field, which is a list of items. Sunday is always 0. Items with L or # add no value, since what
// they match depends on the month.
func (f field) parse(word string) (allowed valueSet, err error) {
	isDay := f == dayField || f == weekdayField
	for item := range strings.SplitSeq(word, ",") {
		weekday, nth, isNth := strings.Cut(item, "#")
		var inRange valueSet
		switch {
		case word == "*":
			inRange = f.steps(f.min, f.top(), 1)
		case f == dayField && item == "l":
		case word == "?" && isDay:
			err = errors.New("cron has no ?; write *")
		case item == "*" && isDay: // a plain * would also change how the two day fields combine
			err = errors.New("* cannot be part of a list")
		case item == "*":
			err = errors.New("* in a list covers the rest of it; write * alone")
		case f == weekdayField && isNth && (number(nth) < 1 || number(nth) > 5):
			err = fmt.Errorf("the number after # in %q must be from 1 to 5", item)
		case f == weekdayField && isNth:
			_, err = f.value(weekday)
		case f == weekdayField && len(item) > 1 && strings.HasSuffix(item, "l"):
			_, err = f.value(strings.TrimSuffix(item, "l"))
		default:
			inRange, err = f.parseRange(item)
		}
		if err != nil {
			return 0, err
		}
		allowed |= inRange
	}
	return allowed, nil
}

// parseRange reads an item such as 5, 1-5 or */10.
func (f field) parseRange(item string) (valueSet, error) {
	span, stepText, stepped := strings.Cut(item, "/")
	step, size := 1, f.top()-f.min+1
	if stepped {
		step = number(stepText)
	}
	if step < 1 || step > size {
		return 0, fmt.Errorf("the step in %q must be from 1 to %d; for a longer interval use `every:`", item, size)
	}
	if span == "*" {
		return f.steps(f.min, f.top(), step), nil
	}
	from, to, ranged := strings.Cut(span, "-")
	first, err := f.value(from)
	switch {
	case err != nil:
		return 0, err
	case !ranged && !stepped:
		return f.steps(first, first, 1), nil
	case !ranged && f == weekdayField && first > 0 && (7-first)%step == 0:
		return 0, errors.New("cron rejects a step with no range, and this one may or may not reach Sunday; list the days")
	case !ranged:
		return 0, fmt.Errorf("cron rejects a step with no range; write %d-%d/%d", first, f.top(), step)
	}
	last, err := f.value(to)
	switch {
	case err != nil:
		return 0, err
	case first > last:
		return 0, fmt.Errorf("the range %s is reversed, and cron would misfire; write %s", span, f.wrapAround(first, last, step))
	}
	return f.steps(first, last, step), nil
}

// steps returns first, first+step and so on, up to last.
func (f field) steps(first, last, step int) (values valueSet) {
	end := f.top() + 1 // only Sunday, written as 7, reaches it
	for value := first; value <= last; value += step {
		values |= 1 << (value % end)
	}
	return values
}

// wrapAround spells a range that runs past the field's last value, and goes on from its first.
func (f field) wrapAround(first, last, step int) string {
	top := f.top()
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
	if f == weekdayField {
		return 6
	}
	return f.max
}

// value reads a number, or the three letters that name a month or a day of the week.
func (f field) value(word string) (int, error) {
	if n := number(word); n >= f.min && n <= f.max {
		return n, nil
	}
	for value := f.min; value <= f.top(); value++ {
		switch name := f.nameOf(value); {
		case len(word) < 3 || !strings.HasPrefix(name, word):
		case len(word) == 3:
			return value, nil
		default:
			return 0, fmt.Errorf("cron knows names by three letters; write %s", word[:3])
		}
	}
	if day, hasW := strings.CutSuffix(word, "w"); f == dayField && hasW && (day == "l" || number(day) > 0) {
		return 0, errors.New("there is no W for the nearest weekday")
	}
	return 0, fmt.Errorf("%q is not a value from %d to %d", word, f.min, f.max)
}

func (f field) nameOf(value int) string {
	switch f {
	case monthField:
		return strings.ToLower(time.Month(value).String())
	case weekdayField:
		return strings.ToLower(time.Weekday(value).String())
	}
	return ""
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
