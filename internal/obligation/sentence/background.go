package sentence

import (
	"slices"
	"strings"

	"keeptime/internal/schedule"
	"keeptime/internal/schedule/spoken"
)

// This file reads what is said before a request that does not open the sentence, as in "the car is in the garage, so
// remind me at 5 to fetch it". That is the background, and it stays in the text.

var (
	// subjects start a statement. Other words before a request may be a time that was not understood: "on school days".
	subjects = []string{"i", "i'm", "i've", "i'll", "i'd", "im", "my", "we", "we're", "we've", "our", "the", "there's", "it's", "got"}
	// requestLeads join the background to the request.
	requestLeads = []string{"so", "and", "please", "pls", "can", "could", "would", "will", "you", "just", "-", "—", "–"}
)

// readBackground reads the background and the opening after it, if the sentence has them.
func (r *reminder) readBackground() error {
	request := r.first + 1
	for request < len(r.words) && spoken.Starts(r.words[request:], requests()...) == 0 {
		request++
	}
	if r.asked || request >= len(r.words) {
		return nil
	}
	end := request
	for end > r.first+1 && slices.Contains(requestLeads, r.words[end-1]) {
		end--
	}
	before := r.words[r.first:end]

	// Try the rest as a sentence of its own.
	whole := *r.parser
	rest := reminder{parser: &whole, used: slices.Clone(r.used), first: request, timeFirst: r.timeFirst}
	rest.readOpening()
	setOff := end < request || r.pausesAfter(end-1)
	hasOwnDay := rest.when.HasDay() || rest.when.IsDistance() || rest.repeats()
	switch {
	case setOff && isStatement(before) && (!r.mentionsTime(before) || hasOwnDay && !r.timeFirst):
		rest.background = strings.TrimRight(strings.Join(r.typed[r.first:end], " "), ".,;:!")
		rest.use(r.first, request-r.first)
		*r.parser = whole
		rest.parser = r.parser
		*r = rest
	case rest.connector != "":
		return r.refuse(r.first, end, `was not understood before "`+strings.Join(r.words[request:request+spoken.Starts(r.words[request:], requests()...)], " ")+`"`)
	}
	return nil
}

// isStatement reports whether words state a fact, and do not say when or how often, as "the last week of school" does.
func isStatement(words []string) bool {
	namesPeriod := words[0] == "the" && containsAny(words, periodWords)
	return slices.Contains(subjects, words[0]) && !namesPeriod && !containsAny(words, conditions) && !containsAny(words, []string{"every", "each"})
}

// mentionsTime reports whether any of the words could be part of a time.
func (r *reminder) mentionsTime(words []string) bool {
	for i, word := range words {
		var when spoken.Parts
		if isTimeWord(word) || when.TakeAll(words[i:], schedule.SpokenAt(r.now)) > 0 {
			return true
		}
	}
	return false
}
