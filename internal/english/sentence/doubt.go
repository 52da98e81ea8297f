package sentence

import (
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/english"
)

// This file holds every reason to doubt the cut between a WHEN and a TEXT. A doubt can only lead to a question, so a rule
// that is too wide costs only an answer. Package english knows the words of time.

var (
	// timeLinks tie a text to some other time: "after lunch", "when I get home".
	timeLinks = []string{
		"before", "after", "until", "till", "til", "when", "whenever", "once", "while", "during", "unless", "except", "every", "each", "twice",
		"only",
	}
	// clauseWords show that a text has a statement in it, which a time at its end may be part of.
	clauseWords = []string{
		"that", "which", "who", "because", "since", "as", "so", "but", "if", "whether", "i", "we", "he", "she", "they", "is", "are", "was", "were",
		"will", "has", "it's", "that's", "he's", "she's", "i'm", "i'll", "we're", "they're", "due",
	}
	// eventVerbs say when a thing happens: "the lease ending on June 3".
	eventVerbs = []string{
		"expires", "expiring", "ends", "ending", "starts", "begins", "opens", "closes", "closing", "leaves", "leaving", "departs", "arrives",
		"arriving", "lands", "comes", "coming", "renews", "runs",
	}
	// timedVerbs start a task that has a time of its own: "book a table at 8", "tell Bob to come at 3".
	timedVerbs = []string{"book", "reserve", "schedule", "reschedule", "arrange", "postpone", "tell", "ask", "invite", "remind", "let"}
	// openEnds need a word after them, so no text ends with one.
	openEnds = []string{
		"to", "for", "from", "of", "about", "by", "at", "with", "than", "into", "around", "and", "or", "not", "the", "a", "an", "my", "our", "this",
		"last", "early", "late",
	}
	articles    = []string{"the", "a", "an"}
	determiners = []string{"the", "my", "our", "your", "his", "her", "their"}
	// askingVerbs start a text in which "if" means "whether".
	askingVerbs = []string{"ask", "check", "see", "find", "confirm", "verify"}
)

// doubtOfStart doubts a text that may start with the rest of the time, or of the request.
func (r reminder) doubtOfStart() string {
	when, _ := readWhen(r.first, r.body.now)
	n := len(r.first)
	endsInNumber := n > 0 && isNumber(r.first[n-1]) && !strings.Contains(r.first[n-1], ":") && !slices.Contains(r.first, "at")
	switch {
	case !r.asked && containsAny(r.body.words, []string{"me", "remind", "reminder", "reminders"}):
		return `the request is not one that is known; start with "remind me"`
	case r.connector == "" && (r.asked || n > 0 && (!when.HasClock() || endsInNumber)):
		return fmt.Sprintf(`the text may not start at %q; start it with "to", "about" or a colon`, r.body.typed[0])
	}
	return ""
}

// timeInText doubts a text that has something like a time in it, outside quotes.
func (p *parser) timeInText(whenWords []string) string {
	when, _ := readWhen(whenWords, p.now)
	for i := range p.words {
		if n := p.timeAt(i, when); n > 0 {
			words := p.part(i, min(i+n, len(p.words)))
			return mayBeEither(words.skip(len(words.words)))
		}
	}
	return ""
}

func mayBeEither(words string) string {
	return fmt.Sprintf("%q may say when to remind you, or belong to the text", words)
}

// timeAt returns the number of words from the i-th on that look like a time, or 0.
func (p *parser) timeAt(i int, when english.Parts) int {
	in := english.SpokenAt(p.now)
	word, isLast := p.words[i], i == len(p.words)-1
	// "The week" and "my weekly report" are things.
	if p.isQuoted(i) || i > 0 && slices.Contains(determiners, p.words[i-1]) && english.IsPeriod(word) {
		return 0
	}
	if n, _ := new(english.Parts).Take(p.words[i:], in); n > 0 {
		return n
	}
	if slices.Contains(timeLinks, word) || word == "if" && !slices.Contains(askingVerbs, p.words[0]) {
		return 2
	}
	if english.IsTimeWord(word) {
		return 1
	}
	// What the WHEN leaves open, the text may be giving in words that are not known: "on payday", "at sunset".
	lacksDay := !when.HasDay() && !when.IsDistance() && !when.HasStretch()
	lacksClock := !when.HasClock()
	if isLast {
		isClock := isNumber(word) && new(english.Parts).TakeAll([]string{"at", word}, in) > 0
		if lacksClock && isClock || lacksDay && (strings.HasSuffix(word, "day") || isNumber(word) && i > 0 && p.words[i-1] == "the") {
			return 1
		}
		return 0
	}
	next := p.words[i+1]
	isName := !p.isQuoted(i+1) && !slices.Contains(articles, next) && next != "it"
	if isName && (word == "on" && lacksDay || word == "at" && lacksClock || word == "in" && isNumber(next)) {
		return 2
	}
	return 0
}

// claimsTime doubts a text to which the time after it may belong, as in "renew it, it expires on June 3".
func (p *parser) claimsTime(whenWords []string, connector string) string {
	when, _ := readWhen(whenWords, p.now)
	last := len(p.words) - 1
	isTooLate := when.IsDeadline() && when.HasClock()
	isStatement := connector == "that" || p.lengthOf(textStarts...) > 0 && p.lengthOf("not to") == 0
	hasOwnTime := slices.Contains(timedVerbs, p.words[0]) && !when.IsDistance() && !when.Repeats() && !slices.Contains(p.words, "about")
	at, _ := when.Moment(p.now, english.DayMorning)
	mayBePast := !when.IsDistance() && !when.Repeats() && at.After(p.now.AddDate(0, 11, 0))
	claims := mayBePast || isStatement || hasOwnTime || containsAny(p.words, eventVerbs) || isTooLate || slices.Contains(openEnds, p.words[last]) || hasLooseStart(whenWords, when)
	for i, word := range p.words {
		if p.isQuoted(i) {
			continue
		}
		claims = claims || slices.Contains(clauseWords, word) || strings.HasPrefix(p.typed[i], "(") && !strings.Contains(strings.Join(p.typed[i:], ""), ")")
		if i == last {
			break
		}
		next := p.words[i+1]
		isList := strings.HasSuffix(p.typed[i], ",") && slices.Contains(p.words[i:], "and")
		breaks := strings.TrimRight(p.typed[i], punctuation+"-–—") != p.typed[i] && !isList
		hasVerb := word == "it" && strings.HasSuffix(next, "s")
		hasOccasion := word == "for" && (when.HasDay() || when.HasStretch() || slices.Contains(articles, next) || slices.Contains(determiners, next) || strings.HasSuffix(next, "'s"))
		claims = claims || breaks || hasVerb || hasOccasion
	}
	if !claims {
		return ""
	}
	return fmt.Sprintf("%q may belong to the text, and not say when to remind you", strings.Join(whenWords, " "))
}

// hasLooseStart reports whether a WHEN may be the end of the words before it: "most Mondays", "John 3:16", "set it at 20".
func hasLooseStart(words []string, when english.Parts) bool {
	hasHalf := english.Starts(words[1:], "am", "pm") > 0
	isAmount := len(words) == 2 && words[0] == "at" && len(words[1]) == 2 && words[1] > "12" && isNumber(words[1])
	return english.IsWeekday(words[0]) || isNumber(words[0]) && !when.IsDistance() && !hasHalf || isAmount
}

// isNumber reports whether a word is digits, with perhaps marks between them.
func isNumber(word string) bool {
	return word != "" && strings.Trim(word, "0123456789:./-") == "" && word != "-"
}
