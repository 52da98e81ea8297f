package match

import (
	"slices"
)

// mention is a place where a question names a project, or one of its people.
type mention struct {
	entry      *entry
	start, end int  // of the tokens
	isOwn      bool // by the project's own name
	inFull     bool // by a whole name
	pastAnchor bool // by more of a name than the words that a question must have
	score      int  // of the whole question, for this project
}

func (m mention) length() int { return m.end - m.start }

// wordsInOrder returns how many tokens from start on are, in order, words of the name.
func (q *question) wordsInOrder(start int, words []string) (n int) {
	for start+n < len(q.tokens) {
		at := slices.Index(words, q.tokens[start+n].spelt)
		if at < 0 {
			break
		}
		words = words[at+1:]
		n++
	}
	return n
}

// nameMentions returns where the question calls the project by a name or by initials. misused says that it has such
// a word but means something else by it.
func (e *entry) nameMentions(q *question) (found []mention, misused bool) {
	for i, t := range q.tokens {
		word := t.spelt
		for _, n := range e.names {
			m := mention{entry: e, start: i, isOwn: n.isOwn}
			switch {
			case word == n.anchor[0] && q.wordsInOrder(i, n.anchor) == len(n.anchor):
				from := slices.Index(n.words, word)
				m.end = i + q.wordsInOrder(i, n.words[from:])
				m.inFull = from+m.length() == len(n.words)
				m.pastAnchor = m.length() > len(n.anchor)
			case slices.Contains(n.initials, t.word) && !t.is(anyClass) && (t.allCaps || len(t.word) > 2):
				m.end = i + 1
			case n.isOwn && q.isShortName(i) && slices.Contains(n.words, word):
				m.end = i + 1
				m.isOwn = false
			default:
				continue
			}
			if e.meansAnother(q, m) {
				misused = true
			} else {
				found = append(found, m)
			}
		}
	}
	return found, misused && len(found) == 0
}

// isShortName reports whether a token may stand for a longer name, as in "the Playhouse".
func (q *question) isShortName(i int) bool {
	t := q.at(i)
	return t.proper && q.at(i-1).word == "the" && isDistinct(t.word) && !t.is(company|modifier)
}

// isUnknownName reports whether a word looks like the name of someone or something that the project does not have.
func (e *entry) isUnknownName(t token) bool {
	return t.proper && !t.allCaps && e.lacks(t) && !t.is(detail|calendar)
}

// meansAnother reports whether the words of a mention are used for something other than the project.
func (e *entry) meansAnother(q *question, m mention) bool {
	first, before, after := q.at(m.start), q.at(m.start-1), q.at(m.end)
	switch {
	case first.joined && before.is(negation): // "not Contoso"
		return true
	case m.pastAnchor:
		return false
	case after.joined && after.is(company) && !after.is(cue) && e.weight(after) == 0: // "contoso pharma"
		return true
	case after.joined && after.is(company) && after.proper && e.weight(after) < inSummary && !e.fits(q.at(m.end+1)):
		return true
	case after.joined && (e.isUnknownName(after) || after.proper && after.is(company) && e.weight(after) == 0): // "Contoso Widgets"
		return true
	case m.length() > 1: // "South Orme"
		return false
	case first.joined && e.isUnknownName(before): // "Tom Miller"
		return true
	case first.proper && m.isOwn && !first.respelt:
		return false
	case q.count(func(t token) bool { return e.isUnknownName(t) && !t.isOurs }) > 0 && (!first.capital || !m.isOwn): // "a safe harbor clause for Initech"
		return true
	}
	if (before.word == "a" || before.word == "an") && first.joined && !first.capital && !after.is(trade|cue) && !e.fits(after) { // "a kestrel on my walk"
		return true
	}
	// An ordinary word names the project only if the rest of the question fits the project too.
	ordinary := first.is(everyday|company) || slices.Contains([]string{"a", "an", "my", "some", "good"}, before.word) && first.joined
	lacking := q.count(func(t token) bool { return e.lacks(t) && (!t.isOurs || !t.capital) }) // the name of another of our projects does not count
	others := q.count(e.fits) - 1
	// No list has every ordinary word, so a name in lower case does not count if most of the question fits nothing.
	return ordinary && !first.proper && lacking > others || !first.capital && lacking > others+1 && !q.has(asksStatus|asksNews)
}

// fits reports whether a word of a question has a meaning of its own, and the project has it.
func (e *entry) fits(t token) bool { return t.isContent() && e.weight(t) > 0 }

func (q *question) count(test func(token) bool) (n int) {
	for _, t := range q.tokens {
		if test(t) {
			n++
		}
	}
	return n
}

// personMentions returns where the question names one of the project's people. Part of a name is enough, unless the
// question goes on to another name, or is about someone else as well.
func (e *entry) personMentions(q *question) (found []mention) {
	for i, t := range q.tokens {
		for _, person := range e.people {
			m := mention{entry: e, start: i, end: i + q.wordsInOrder(i, person)}
			m.inFull = m.length() > 1 || isTitle(q.at(i-1).word) && t.spelt == person[len(person)-1]
			if m.length() == 0 {
				continue
			}
			after := q.at(m.end)
			doubtful := t.is(anyClass) && !t.proper || t.respelt && !t.capital || slices.ContainsFunc(q.tokens, e.isUnknownName) ||
				after.joined && after.capital && !q.isGerman && e.lacks(after) || q.count(e.lacks) > q.count(e.fits)
			if m.inFull || !doubtful {
				found = append(found, m)
			}
		}
	}
	return found
}

// hasTopic reports whether the project fits a question that names nobody: it must have nearly all that is asked.
func (e *entry) hasTopic(q *question) bool {
	fitting, lacking := q.count(e.fits), q.count(e.lacks)
	distinct := q.count(func(t token) bool { return e.fits(t) && !t.is(trade|everyday|modifier) })
	central := q.count(func(t token) bool { return t.isContent() && e.weight(t) >= inSummary })
	switch {
	case slices.ContainsFunc(q.tokens, e.isUnknownName):
		return false
	case slices.ContainsFunc(e.phrases, q.hasPhrase) && fitting > lacking && !e.mayNameAnother(q):
		return true
	case q.asksExperience() && central > 0:
		return fitting > q.count(func(t token) bool { return e.lacks(t) && !t.isAside }) && (distinct > 0 || fitting > 1)
	case fitting == 2 && central < 2 && !q.isAboutWork(): // two words can meet by chance
		return false
	case fitting == 1:
		return lacking == 0 && distinct == 1 && central == 1 && q.has(cue)
	}
	return distinct > 0 && fitting >= 3*lacking || distinct > 1 && lacking == 1 && !e.mayNameAnother(q)
}

// isAboutWork reports whether a question shows by more than its subject that it is about a project.
func (q *question) isAboutWork() bool {
	return q.has(cue|experience|trade) || q.count(func(t token) bool { return t.proper || t.word == "we" || t.word == "our" || t.word == "wir" }) > 0
}

// asksExperience reports whether the question is after anyone who has done a kind of work.
func (q *question) asksExperience() bool {
	return q.has(experience) || q.hasPhrase([]string{"have", "you"})
}

func (q *question) hasPhrase(words []string) bool {
	for i := range q.tokens {
		if q.wordsInOrder(i, words) == len(words) {
			return true
		}
	}
	return false
}

// mayNameAnother reports whether a word that the project lacks stands where a customer's name would: "at initech",
// or "the initech gangway scanners".
func (e *entry) mayNameAnother(q *question) bool {
	for i, t := range q.tokens {
		if e.lacks(t) && (e.fits(q.at(i+1)) || slices.Contains([]string{"at", "for", "with", "bei", "fur"}, q.at(i-1).word)) {
			return true
		}
	}
	return false
}
