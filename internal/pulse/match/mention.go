package match

import (
	"slices"
	"strings"
)

// mention is a place where a question names a project, or one of its people.
type mention struct {
	entry      *entry
	start, end int  // of the tokens
	isOwn      bool // by the project's own name
	inFull     bool // by a whole name
	score      int  // of the whole question, for this project
}

func (m mention) length() int { return m.end - m.start }

// run returns how many tokens from start on are, in order, words of the name.
func (q *question) run(start int, words []string) (n int) {
	for start+n < len(q.tokens) {
		at := slices.Index(words, spelling(q.tokens[start+n].word))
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
		word := spelling(t.word)
		for _, n := range e.names {
			m := mention{entry: e, start: i, isOwn: n.isOwn}
			switch {
			case word == n.anchor[0] && q.run(i, n.anchor) == len(n.anchor):
				from := slices.Index(n.words, word)
				m.end = i + q.run(i, n.words[from:])
				m.inFull = from+m.length() == len(n.words)
			case slices.Contains(n.initials, t.word) && !t.is(^class(0)) && (t.allCaps || len(t.word) > 2):
				m.end = i + 1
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

// isStranger reports whether a word looks like the name of someone or something that the project does not have.
func (e *entry) isStranger(t token) bool {
	return t.proper && !t.allCaps && e.lacks(t) && !t.is(detail) && !isDate(t.word)
}

func isDate(word string) bool {
	return strings.Contains(" monday tuesday wednesday thursday friday january february march april may june july august september october november december ", " "+word+" ")
}

// meansAnother reports whether the words of a mention are used for something other than the project.
func (e *entry) meansAnother(q *question, m mention) bool {
	first, before, after := q.at(m.start), q.at(m.start-1), q.at(m.end)
	switch {
	case first.joined && before.is(negation): // "not Contoso"
		return true
	case m.length() > 1:
		return false
	case after.joined && after.is(company) && !after.is(cue) && (e.weight(after) == 0 || after.proper && e.weight(after) < inSummary): // "contoso pharma"
		return true
	case after.joined && (e.isStranger(after) || after.proper && after.is(company) && e.weight(after) == 0): // "Contoso Widgets"
		return true
	case first.joined && e.isStranger(before): // "Tom Miller"
		return true
	case first.proper && m.isOwn && !first.respelt:
		return false
	case slices.ContainsFunc(q.tokens, e.isStranger) && (!first.capital || !m.isOwn): // "a safe harbor clause for Initech"
		return true
	}
	// An ordinary word names the project only if the rest of the question fits the project too.
	ordinary := first.is(everyday|company) || slices.Contains([]string{"a", "an", "my", "some", "good"}, before.word) && first.joined
	return ordinary && !first.proper && q.count(e.lacks) > q.count(e.fits)-1
}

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
			m := mention{entry: e, start: i, end: i + q.run(i, person)}
			m.inFull = m.length() > 1
			if m.length() == 0 {
				continue
			}
			after := q.at(m.end)
			doubtful := t.is(^class(0)) && !t.proper || t.respelt && !t.capital || slices.ContainsFunc(q.tokens, e.isStranger) ||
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
	case e.private || slices.ContainsFunc(q.tokens, e.isStranger):
		return false
	case q.has(experience) && central > 0:
		return fitting > lacking && (distinct > 0 || fitting > 1)
	case fitting == 1:
		return lacking == 0 && distinct == 1 && central == 1 && q.has(cue)
	}
	return distinct > 0 && fitting >= 3*lacking
}
