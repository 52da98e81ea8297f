package match

import (
	"slices"
	"strings"
)

// Kind is what a line of a project says.
type Kind int

// The kinds of line.
const (
	Overview Kind = iota // the status or the summary, which every answer has
	Open                 // a commitment that is not finished
	Done                 // one that is
	Person
	Event
)

// Line is one fact of a project.
type Line struct {
	Kind Kind
	Text string // the words to search, without labels
	// IsDelicate says that the line may be private, though nothing proves it. It is never volunteered.
	IsDelicate bool
}

// Selection is what a project has to say on a question.
type Selection struct {
	// Lines are the indexes of the lines that bear on the question, best first. Overview lines are left out.
	Lines []int
	// Known says that the project has what was asked. Certain says that it has every word of it.
	Known, Certain bool
}

// maxNews is how many events answer "What is the latest?".
const maxNews = 3

// Select picks the lines that bear on the question. Give events newest first.
func (m Match) Select(lines []Line) Selection {
	q := m.question
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.Text
	}
	scores, found := q.scoreLines(texts, func(t token) bool { return m.entry.weight(t) == inName })

	m.dropUnasked(lines, scores)

	isGeneral := !q.has(asksWhen|asksDone) && (q.has(cue|experience) || !slices.ContainsFunc(q.tokens, token.startsQuestion))
	matched, missing, isCertain := 0, 0, true
	for i, t := range q.tokens {
		switch {
		case t.isNaming || !t.isContent() || m.entry.weight(t) == inName:
		case found[i]:
			matched++
		case t.is(detail):
			return Selection{}
		case t.isAside || q.isManner(i):
			isCertain = false
		case m.entry.weight(t) > 0: // a tag
			matched++
		case t.is(trade) && isGeneral: // "How is the Acme rollout going?"
			isCertain = false
		default:
			missing++
		}
	}

	var chosen []int
	best := 0
	for i, line := range lines {
		if line.Kind != Overview && scores[i] > 0 {
			if q.has(cuesOf(line.Kind)) {
				scores[i]++
			}
			best = max(best, scores[i])
			chosen = append(chosen, i)
		}
	}
	chosen = slices.DeleteFunc(chosen, func(i int) bool { return scores[i]*2 < best })
	isCertain = isCertain && !slices.ContainsFunc(chosen, func(i int) bool { return lines[i].IsDelicate })
	slices.SortStableFunc(chosen, func(a, b int) int { return scores[b] - scores[a] })
	hasSubject := matched > 0
	if !hasSubject && !q.has(asksStatus|asksNews|asksOpen|asksWhen|asksDone|asksRisks) {
		people := m.peopleOfNamedOrg(lines, chosen)
		chosen = append(chosen, people...)
		hasSubject = len(people) > 0
	}
	chosen = append(chosen, q.linesByKind(lines, chosen, hasSubject)...)

	s := Selection{Lines: chosen, Certain: isCertain && missing == 0}
	switch {
	case missing == 0: // "Who is our contact?" still needs a person
		s.Known = matched > 0 || len(chosen) > 0 || !q.has(asksPeople|asksWho|asksWhen) || q.has(experience|asksStatus)
	case m.isOneOfSeveral: // the missing words may be about another
		s.Known = true
	case m.isByID && !q.hasMark && !slices.ContainsFunc(q.tokens, token.startsQuestion): // the note on a broadcast
		s.Known = q.isChat(m.entry)
	case matched > 0:
		s.Known = missing <= 2*matched || q.has(asksStatus)
	default: // chat around a general question does no harm
		s.Known = m.Named && q.has(asksStatus|asksNews|asksOpen|asksPeople|asksRisks) && q.isChat(m.entry)
	}
	s.Certain = s.Certain && s.Known
	return s
}

// dropUnasked takes the score from each delicate line that the question is not about. It is about a line that has more
// of its words than any plain line does, at least half of them, and one that is no name.
func (m Match) dropUnasked(lines []Line, scores []int) {
	q := m.question
	bestPlain := 0
	for i, line := range lines {
		if !line.IsDelicate && line.Kind != Overview {
			bestPlain = max(bestPlain, scores[i])
		}
	}
	isSubject := func(t token) bool {
		isPerson := slices.ContainsFunc(m.entry.people, func(person []string) bool { return slices.Contains(person, t.spelt) })
		return t.isContent() && !t.isNaming && !t.isAside && !isPerson && m.entry.weight(t) < inName
	}
	for i, line := range lines {
		if !line.IsDelicate {
			continue
		}
		own := termsOf(line.Text)
		shared := q.count(func(t token) bool {
			return isSubject(t) && slices.ContainsFunc(t.terms, func(term string) bool { return slices.Contains(own, term) })
		})
		if shared == 0 || 2*shared < q.count(isSubject) || scores[i] <= bestPlain {
			scores[i] = 0
		}
	}
}

// isManner reports whether a word is, by its place, part of how the question is put and not of what it asks: "Is
// anybody talking to Acme?", "How is Acme shaping up?".
func (q *question) isManner(i int) bool {
	t, before := q.at(i), q.at(i-1)
	isOngoing := strings.HasSuffix(t.word, "ing")
	switch {
	case t.proper:
		return false
	case strings.HasSuffix(t.word, "ly"), isOngoing && (q.hasPhrase([]string{"how", "is"}) || q.hasPhrase([]string{"how", "s"}) || q.hasPhrase([]string{"how", "are"})):
		return true
	case before.word == "to": // "anything to flag"
		return q.at(i-2).word == "anything" || q.at(i-2).word == "something"
	case isOngoing:
		return slices.Contains(strings.Fields("i m we re you anyone anybody someone here been still who"), before.word)
	}
	return slices.Contains(strings.Fields("i you anyone anybody someone ich du jemand"), before.word)
}

// peopleOfNamedOrg answers "Do we know anyone at Initech?" from a project of another name: its people are the link.
func (m Match) peopleOfNamedOrg(lines []Line, chosen []int) (people []int) {
	for i, line := range lines {
		isTheirs := func(t token) bool {
			return t.isNaming && m.entry.weight(t) < inName && slices.Contains(Words(line.Text), t.word)
		}
		if line.Kind == Person && !line.IsDelicate && !slices.Contains(chosen, i) && slices.ContainsFunc(m.question.tokens, isTheirs) {
			people = append(people, i)
		}
	}
	return people
}

// isChat reports whether the words that the project lacks stand apart from the question, as in "Seeing them at a
// conference, how is Acme going?". In "the status of the Acme helipad" they are what is asked.
func (q *question) isChat(e *entry) bool {
	for i, t := range q.tokens {
		before := q.at(i - 1)
		followsName := before.isNaming || before.word == "s" && q.at(i-2).isNaming
		if e.lacks(t) && t.joined && (followsName && !t.capital || before.word == "the" && (q.at(i-3).is(cue) || !q.has(cue))) {
			return false
		}
	}
	return true
}

func cuesOf(kind Kind) class {
	return [...]class{Overview: asksStatus, Open: asksOpen | asksWhen, Done: asksDone, Person: asksPeople | asksWho, Event: asksNews}[kind]
}

// linesByKind returns the lines of each kind that the question asks for as a whole, as in "What is outstanding?".
// A bare "who" or "when" asks for a whole kind only if no line has the question's words.
func (q *question) linesByKind(lines []Line, chosen []int, hasSubject bool) (more []int) {
	wanted := map[Kind]bool{
		Open:   q.has(asksOpen) || q.has(asksWhen) && len(chosen) == 0 && !hasSubject,
		Person: q.has(asksPeople) || q.has(asksWho) && len(chosen) == 0,
		Done:   q.has(asksDone) && !hasSubject,
		Event:  q.has(asksNews) && len(chosen) == 0,
	}
	for _, i := range chosen {
		wanted[lines[i].Kind] = wanted[lines[i].Kind] && !hasSubject && !q.has(asksLate)
	}
	events := 0
	for i, line := range lines {
		if line.IsDelicate {
			continue
		}
		if line.Kind == Event {
			events++
		}
		if wanted[line.Kind] && !slices.Contains(chosen, i) && (line.Kind != Event || events <= maxNews) {
			more = append(more, i)
		}
	}
	return more
}

// scoreLines scores each line by the question's words that it has: 2 for each, and 4 if few other lines have it.
// found holds the tokens that some line has. A word for which isSubject is true counts only in few lines.
func (q *question) scoreLines(lines []string, isSubject func(token) bool) (scores []int, found map[int]bool) {
	having := map[string][]int{}
	for i, line := range lines {
		for _, term := range termsOf(line) {
			having[term] = append(having[term], i)
		}
	}
	scores, found = make([]int, len(lines)), map[int]bool{}
	for at, t := range q.tokens {
		// "Who leads it?" and "Any blockers?" also match the lines that say so.
		if t.isNaming || !t.isContent() && !t.is(asksRisks|asksLate) && !slices.Contains([]string{"lead", "leads", "meeting", "call"}, t.word) {
			continue
		}
		var hits []int
		for _, term := range t.terms {
			hits = append(hits, having[term]...)
		}
		hits = slices.Compact(slices.Sorted(slices.Values(hits)))
		found[at] = len(hits) > 0
		points := 2
		if len(hits) <= 2 {
			points = 4
		}
		if isSubject(t) {
			points -= 2
		}
		for _, i := range hits {
			scores[i] += points
		}
	}
	return scores, found
}

// RankLines returns the lines that bear on a question, best first. Lines that are equally good keep their order.
// The words of subject, such as the project's name, do not count, since every line is about that.
func RankLines(text, subject string, lines []string) (ranked []string) {
	q := parseQuestion(text)
	named := termsOf(subject)
	for i, t := range q.tokens {
		q.tokens[i].isNaming = slices.Contains(named, t.terms[0])
	}
	scores, _ := q.scoreLines(lines, func(token) bool { return false })
	var order []int
	for i := range lines {
		if scores[i] > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return scores[b] - scores[a] })
	for _, i := range order {
		ranked = append(ranked, lines[i])
	}
	return ranked
}
