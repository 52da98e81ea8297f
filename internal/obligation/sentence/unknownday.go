package sentence

import (
	"slices"
	"strings"

	"github.com/xrash/smetrics"

	"keeptime/internal/schedule/spoken"
)

// A clock time alone means its next turn, today or tomorrow. This file finds a day that was said in words the grammar
// does not know, so that "call gran at 9 on her birthday" does not fire tonight.

var (
	// dayLeads come before an occasion.
	dayLeads = []string{"on", "over", "during", "in", "most", "next", "following", "evry"}
	// occasions are days that the grammar cannot place. So is any word that ends in "day" or "days".
	occasions = []string{
		"night", "nights", "eve", "anniversary", "christmas", "xmas", "easter", "thanksgiving", "year", "year's", "valentine's",
		"spring", "summer", "autumn", "winter",
	}
	// longDayWords are long enough that a word which nearly spells one is a slip of the finger.
	longDayWords = []string{
		"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday", "tomorrow", "everyday", "weekday", "weekly", "monthly",
		"january", "february", "august", "september", "october", "november", "december",
	}
)

// namesUnknownDay reports whether the words from i on name the day, which the time that was read leaves open.
func (r *reminder) namesUnknownDay(i int) bool {
	if r.when.HasDay() || r.when.IsDistance() || containsAny(r.words[:i], clauseWords) {
		return false
	}
	if isMisspeltDay(r.words[i]) {
		return true
	}
	if !slices.Contains(dayLeads, r.words[i]) {
		return false
	}
	// Only the last word counts: "work on my birthday speech" names no day.
	end := i + 1
	for end < len(r.words) && !r.used[end] && !r.pausesAfter(end-1) {
		end++
	}
	phrase := r.words[i+1 : end]
	if len(phrase) == 0 || len(phrase) > 3 {
		return false
	}
	last := phrase[len(phrase)-1]
	// "Reflect on my day" and "sign in for the day" are things to do.
	if (last == "day" || last == "night") && r.words[i] != "during" && containsAny(phrase, []string{"the", "my", "last"}) {
		return false
	}
	isDate := r.words[i] == "on" && len(phrase) == 2 && phrase[0] == "the" && spoken.IsNumber(last)
	return isDate || slices.Contains(occasions, last) || strings.HasSuffix(strings.TrimSuffix(last, "s"), "day")
}

// isMisspeltDay reports whether a word is one of longDayWords with a letter wrong inside it, or with its letters out
// of order.
func isMisspeltDay(word string) bool {
	letters := func(s string) []byte { return slices.Sorted(slices.Values([]byte(s))) }
	return slices.ContainsFunc(longDayWords, func(known string) bool {
		oneWrong := smetrics.WagnerFischer(word, known, 1, 1, 1) == 1 && word[len(word)-1] == known[len(known)-1]
		return (oneWrong || slices.Equal(letters(word), letters(known))) && word[0] == known[0] && !strings.HasPrefix(word, known)
	})
}
