package schedule

import (
	"strings"
	"time"
)

// Phrase reads a moment from the start of lower-case words: "in 2 hours", "tomorrow", "friday at 3pm",
// "at noon on april 16". It says how many words that took: 0 if they start otherwise, or are ambiguous. A day with no
// time means its start. now carries the zone.
func Phrase(words []string, now time.Time) (time.Time, int) {
	if first := wordAt(words, 0); first == "in" || first == "after" {
		if d, used := Span(words[1:]); used > 0 {
			return Add(now, d), used + 1
		}
	}
	if d, used := Span(words); used > 0 && wordAt(words, used) == "from" && wordAt(words, used+1) == "now" {
		return Add(now, d), used + 2
	}
	clock, clockWords := clockPhrase(words)
	day, dayWords := dayPhrase(words[clockWords:], now)
	if clockWords == 0 && dayWords > 0 {
		clock, clockWords = clockPhrase(words[dayWords:])
	}
	if dayWords == 0 {
		day = now
	}
	on := func(days int) time.Time {
		return time.Date(day.Year(), day.Month(), day.Day()+days, 0, int(clock), 0, 0, now.Location())
	}
	t := on(0)
	if t.Day() != day.Day() { // a midnight that daylight saving skips
		t = t.Add(time.Hour)
	}
	switch {
	case t.After(now):
	case dayWords == 0:
		t = on(1)
	case namesWeekday(words[:clockWords+dayWords]):
		t = on(7)
	}
	return t, clockWords + dayWords
}

func namesWeekday(words []string) bool {
	for _, w := range words {
		if _, err := ParseWeekday(w); err == nil {
			return true
		}
	}
	return false
}

// clockPhrase reads a time of day, such as "at 3pm" or "in the morning", and returns how many words it used.
func clockPhrase(words []string) (TimeOfDay, int) {
	parts := map[string]TimeOfDay{"morning": 9 * 60, "afternoon": 14 * 60, "evening": 18 * 60, "tonight": 20 * 60, "night": 20 * 60}
	skip := 0
	switch first := wordAt(words, 0); {
	case first == "at" || first == "this":
		skip = 1
	case first == "in" && wordAt(words, 1) == "the":
		skip = 2
	}
	first := wordAt(words, skip)
	if part, ok := parts[first]; ok {
		if wordAt(words, skip+1) != "at" {
			return part, skip + 1
		}
		if clock, used := clockPhrase(words[skip+1 : min(len(words), skip+4)]); used > 0 {
			return clock, skip + 1 + used
		}
		return 0, 0
	}
	if half := wordAt(words, skip+1); half == "am" || half == "pm" {
		first += half
		skip++
	}
	// A bare number is a time only after "at", and only if it cannot be both morning and evening.
	if number(first) >= 0 && (wordAt(words, 0) != "at" || isBareHour(first)) {
		return 0, 0
	}
	if clock, err := ParseTimeOfDay(first); err == nil {
		return clock, skip + 1
	}
	return 0, 0
}

// dayPhrase reads a day, such as "tomorrow" or "next friday", and returns how many words it used.
func dayPhrase(words []string, now time.Time) (time.Time, int) {
	first := wordAt(words, 0)
	daysUntil := func(day time.Weekday) int { return (int(day-now.Weekday()) + 7) % 7 }
	daysUntilNext := func(day time.Weekday) int { return (daysUntil(day)+6)%7 + 1 } // 7 for today's weekday
	toNextWeek := daysUntilNext(time.Monday)
	switch first {
	case "today":
		return now, 1
	case "tomorrow":
		return now.AddDate(0, 0, 1), 1
	case "on", "this":
		if day, used := dayPhrase(words[1:min(len(words), 4)], now); used > 0 {
			return day, used + 1
		}
	case "next":
		if wordAt(words, 1) == "week" {
			return now.AddDate(0, 0, toNextWeek), 2
		}
		// Said on a Monday, "next friday" is this week's to some and next week's to others.
		if day, err := ParseWeekday(wordAt(words, 1)); err == nil && daysUntilNext(day) >= toNextWeek {
			return now.AddDate(0, 0, daysUntilNext(day)), 2
		}
	}
	if day, err := ParseWeekday(first); err == nil && first != strings.ToLower(day.String())+"s" {
		return now.AddDate(0, 0, daysUntil(day)), 1
	}
	if day, err := time.Parse(time.DateOnly, first); err == nil {
		return day, 1
	}
	return datePhrase(words, now)
}

// datePhrase reads "april 16" or "16th april" as the next such day, unless a year follows.
func datePhrase(words []string, now time.Time) (time.Time, int) {
	month, date := wordAt(words, 0), wordAt(words, 1)
	if month != "" && month[0] <= '9' {
		month, date = date, month
	}
	for _, layout := range []string{"January 2", "Jan 2"} {
		day, err := time.Parse(layout, month+" "+strings.TrimRight(date, "stndrh"))
		if err != nil {
			continue
		}
		year, used := now.Year(), 2
		if given := number(wordAt(words, 2)); given >= 2000 {
			year, used = given, 3
		} else if day.Month() < now.Month() || day.Month() == now.Month() && day.Day() < now.Day() {
			year++
		}
		if dated := day.AddDate(year, 0, 0); dated.Day() == day.Day() {
			return dated, used
		}
	}
	return time.Time{}, 0
}
