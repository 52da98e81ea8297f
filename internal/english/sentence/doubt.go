package sentence

import (
	"fmt"
	"strings"
	"time"

	"keeptime/internal/english"
	"keeptime/internal/english/grammar"
)

// This file has every reason to doubt the cut between a WHEN and a TEXT. A doubt can only lead to a question, so a rule
// that is too wide costs only an answer.

const (
	// timeLinks tie a text to some other time: "after lunch", "when I get home".
	timeLinks = "before|after|until|till?|when|whenever|once|while|during|unless|except|every|each|twice|only"
	// askingVerbs start a text in which "if" means "whether".
	askingVerbs = "ask|check|see|find|confirm|verify"
	// clauseWords show that a text has a statement in it, which a time at its end may be part of.
	clauseWords = "that|which|who|because|since|as|so|but|if|whether|i|we|he|she|they|is|are|was|were|will|has|it's|that's|he's|she's|" +
		"i'm|i'll|we're|they're|due"
	// eventVerbs say when a thing happens: "the lease ending on June 3".
	eventVerbs = "expires|expiring|ends|ending|starts|begins|opens|closes|closing|leaves|leaving|departs|arrives|arriving|lands|comes|coming|renews|runs"
	// timedVerbs start a task that has a time of its own: "book a table at 8", "tell Bob to come at 3".
	timedVerbs = "book|reserve|schedule|reschedule|arrange|postpone|tell|ask|invite|remind|let"
	// openEnds need a word after them, so no text ends with one.
	openEnds    = "to|for|from|of|about|by|at|with|than|into|around|and|or|not|the|an?|my|our|this|last|early|late"
	determiners = "the|my|our|your|his|her|their"
)

// doubtOfStart doubts a text that may start with the rest of the time, or of the request.
func (r reminder) doubtOfStart() string {
	first := r.first.Said()
	lastWord := first.At(len(first) - 1).Plain
	endsInNumber := isNumber(lastWord) && !strings.Contains(lastWord, ":") && !first.Has("at")
	switch {
	case !r.asked && r.body.Has("me|remind|reminders?"):
		return `the request is not one that is known; start with "remind me"`
	case r.connector == "" && (r.asked || len(first) > 0 && (!r.first.HasClock() || endsInNumber)):
		return fmt.Sprintf(`the text may not start at %q; start it with "to", "about" or a colon`, r.body[0].Typed)
	}
	return ""
}

// timeInText doubts a text that has something like a time in it, outside quotes. when is what was read outside it.
func timeInText(text grammar.Words, when english.When, now time.Time) string {
	for i := range text {
		if n := timeAt(text, i, when, now); n > 0 {
			return mayBeEither(text[i:min(i+n, len(text))].String())
		}
	}
	return ""
}

func mayBeEither(words string) string {
	return fmt.Sprintf("%q may say when to remind you, or belong to the text", words)
}

// timeAt returns the number of words from the i-th on that look like a time, or 0.
func timeAt(text grammar.Words, i int, when english.When, now time.Time) int {
	rest, word, next := text[i:], text[i].Plain, text.At(i+1)
	// "The week" and "my weekly report" are things.
	if text[i].Quoted || i > 0 && text[i-1:].Starts(determiners) && english.IsPeriod(word) {
		return 0
	}
	piece := english.NewWhen(now)
	lacksDay, lacksClock := !when.HasDays() && !when.IsDistance(), !when.HasClock()
	switch n, _ := piece.Take(rest); {
	case n > 0:
		return n
	case rest.Starts(timeLinks), word == "if" && !text.Starts(askingVerbs):
		return 2
	case english.IsTimeWord(word):
		return 1
	// What the WHEN leaves open, the text may be giving in words that are not known: "on payday", "at sunset".
	case len(rest) == 1:
		isClock := isNumber(word) && piece.TakeAll(grammar.Split("at "+word)) > 0
		if lacksClock && isClock || lacksDay && (strings.HasSuffix(word, "day") || isNumber(word) && text.At(i-1).Plain == "the") {
			return 1
		}
	case next.Quoted, rest[1:].Starts("the|an?|it"):
	case word == "on" && lacksDay, word == "at" && lacksClock, word == "in" && isNumber(next.Plain):
		return 2
	}
	return 0
}

// claimsTime doubts a text to which the time after it may belong, as in "renew it, it expires on June 3".
func claimsTime(text, last grammar.Words, afterThat bool, now time.Time) string {
	when := english.ReadWhen(last, now)
	isDate := !when.IsDistance() && !when.Repeats()
	asked, _ := when.Resolve(english.DayMorning)
	switch {
	case afterThat, text.Starts(statementStarts), text.Has(clauseWords + "|" + eventVerbs), hasBreak(text):
	case text[len(text)-1:].Starts(openEnds), hasLooseStart(last, when), hasOccasion(text, when):
	case isDate && text.Starts(timedVerbs) && !text.Has("about"):
	case isDate && asked.After.After(now.AddDate(0, 11, 0)): // it may be a day that has just passed
	case when.IsDeadline() && when.HasClock(): // a reminder at "by 4pm" would come too late
	default:
		return ""
	}
	return fmt.Sprintf("%q may belong to the text, and not say when to remind you", last.Plain())
}

// hasBreak reports whether a second statement starts in a text: after a mark, in an open bracket, or with "it expires".
func hasBreak(text grammar.Words) bool {
	for i, word := range text {
		isList := strings.HasSuffix(word.Typed, ",") && text[i:].Has("and")
		hasMark := i < len(text)-1 && strings.TrimRight(word.Typed, grammar.Punctuation+"-–—") != word.Typed && !isList
		isOpen := strings.HasPrefix(word.Typed, "(") && !strings.Contains(text[i:].Typed(), ")")
		if !word.Quoted && (hasMark || isOpen || word.Plain == "it" && strings.HasSuffix(text.At(i+1).Plain, "s")) {
			return true
		}
	}
	return false
}

// hasOccasion reports whether a text is "for" something that may have a time of its own: "buy a gift for the party".
func hasOccasion(text grammar.Words, when english.When) bool {
	for i := 1; i < len(text); i++ {
		if text[i-1].Plain == "for" && (when.HasDays() || text[i:].Starts("an?|"+determiners) || strings.HasSuffix(text[i].Plain, "'s")) {
			return true
		}
	}
	return false
}

// hasLooseStart reports whether a WHEN may be the end of the words before it: "most Mondays", "John 3:16", "set it at 20".
func hasLooseStart(words grammar.Words, when english.When) bool {
	first, second := words[0].Plain, words.At(1).Plain
	isAmount := len(words) == 2 && first == "at" && len(second) == 2 && second > "12" && isNumber(second)
	return english.IsWeekday(first) || isNumber(first) && !when.IsDistance() && !words[1:].Starts("am|pm") || isAmount
}

// isNumber reports whether a word is digits, with perhaps marks between them.
func isNumber(word string) bool {
	return word != "" && strings.Trim(word, "0123456789:./-") == "" && word != "-"
}
