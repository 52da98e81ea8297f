package match

import (
	"slices"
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
}

// maxNews is how many events answer "What is the latest?".
const maxNews = 3

// Select returns the indexes of the lines that bear on the question, best first, without the Overview. Give events
// newest first.
func (m Match) Select(lines []Line) []int {
	q := m.question
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.Text
	}
	scores, found := q.scoreLines(texts)

	hasSubject := false
	for i, t := range q.tokens {
		if weight := m.entry.weight(t); !t.isNaming && t.isContent() && weight != inName && (found[i] || weight > 0) {
			hasSubject = true
		}
	}

	var chosen []int
	best := 0
	for i, line := range lines {
		if line.Kind != Overview && scores[i] > 0 {
			best = max(best, scores[i])
			chosen = append(chosen, i)
		}
	}
	chosen = slices.DeleteFunc(chosen, func(i int) bool { return scores[i]*2 < best })
	slices.SortStableFunc(chosen, func(a, b int) int { return scores[b] - scores[a] })
	if !hasSubject && !q.has(asksStatus|asksNews|asksOpen|asksWhen|asksDone|asksRisks) {
		people := m.peopleOfNamedOrg(lines, chosen)
		chosen = append(chosen, people...)
		hasSubject = len(people) > 0
	}
	return append(chosen, q.linesByKind(lines, chosen, hasSubject)...)
}

// peopleOfNamedOrg answers "Do we know anyone at Initech?" from a project of another name: its people are the link.
func (m Match) peopleOfNamedOrg(lines []Line, chosen []int) (people []int) {
	for i, line := range lines {
		isTheirs := func(t token) bool {
			return t.isNaming && m.entry.weight(t) < inName && slices.Contains(Words(line.Text), t.word)
		}
		if line.Kind == Person && !slices.Contains(chosen, i) && slices.ContainsFunc(m.question.tokens, isTheirs) {
			people = append(people, i)
		}
	}
	return people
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
		wanted[lines[i].Kind] = wanted[lines[i].Kind] && !hasSubject
	}
	events := 0
	for i, line := range lines {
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
// found holds the tokens that some line has.
func (q *question) scoreLines(lines []string) (scores []int, found map[int]bool) {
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
		for _, i := range hits {
			scores[i] += points
		}
	}
	return scores, found
}

// SortByQuestion returns the lines with those first that bear most on a question. Lines that are equally good keep
// their order. The words of subject, such as the project's name, do not count, since every line is about that.
func SortByQuestion(lines []string, text, subject string) []string {
	q, named := parseQuestion(text), termsOf(subject)
	for i, t := range q.tokens {
		q.tokens[i].isNaming = slices.Contains(named, t.terms[0])
	}
	scores, _ := q.scoreLines(lines)
	score := func(line string) int { return scores[slices.Index(lines, line)] }
	return slices.SortedStableFunc(slices.Values(lines), func(a, b string) int { return score(b) - score(a) })
}
