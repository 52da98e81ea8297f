// Package match finds the projects that a question is about, and the lines of a project that bear on it.
//
// A wrong match would send one customer's facts in answer to a question about another, so it finds nothing when in
// doubt. It looks for a project's name, initials or organisation, then for a person, and then for a topic. Where
// several projects fit, the rest of the question ranks them, and one must be clearly ahead.
package match

import (
	"cmp"
	"slices"
	"strings"
)

const (
	maxMatches    = 3
	maxCandidates = 3
)

// Result is what a question is about.
type Result struct {
	// Matches has a project for each one that the question asks about.
	Matches []Match
	// Candidates are the projects that come closest, best first, as indexes in the list given to New.
	Candidates []int
}

// Match is one project that a question is about.
type Match struct {
	Index int // in the list given to New

	entry    *entry
	question *question
}

// Find returns what a question is about. id is the asker's own slug for the project, or "".
func (m *Matcher) Find(id, text string) Result {
	q := parseQuestion(text)
	m.respell(&q)
	slug := parseSlug(id)
	m.respell(&slug)
	// The question may tell apart the projects that the slug fits.
	both := question{tokens: slices.Concat(slug.tokens, q.tokens)}

	// The first of these four that finds a project, or ends in a tie, decides.
	var byID, byName, byPerson, byTopic []mention
	for _, e := range m.entries {
		inSlug, misused := e.nameMentions(&slug)
		byID = append(byID, inSlug...)
		if misused {
			continue
		}
		inText, misused := e.nameMentions(&q)
		byName = append(byName, inText...)
		byPerson = append(byPerson, slices.DeleteFunc(e.personMentions(&q), func(p mention) bool { return id != "" && !p.inFull })...)
		// Under an unknown slug, "When is the cutover?" is about that project, and not one of ours.
		fitsText := !misused && e.hasTopic(&q) && (id == "" || q.asksExperience())
		fitsSlug := slug.count(e.fits) > 1 && slug.count(e.lacks) == 0 && e.hasTopic(&slug)
		if fitsText || fitsSlug {
			byTopic = append(byTopic, mention{entry: e})
		}
	}

	result := Result{Candidates: m.candidates(&both)}
	for kind, mentions := range [][]mention{byID, byName, byPerson, byTopic} {
		winners, isTie := choose(mentions, &both)
		if kind > 0 {
			winners = q.askedAbout(winners)
		}
		for _, w := range winners {
			result.Matches = append(result.Matches, Match{Index: w.entry.index, entry: w.entry, question: &q})
			q.markNames(w.entry)
		}
		if len(winners) > 0 || isTie {
			break
		}
	}
	return result
}

// About returns the match of a question whose project is already known.
func About(project Project, text string) Match {
	m := New([]Project{project})
	q := parseQuestion(text)
	m.respell(&q)
	q.markNames(m.entries[0])
	return Match{entry: m.entries[0], question: &q}
}

// parseSlug reads a slug as a question that is all one name.
func parseSlug(id string) question {
	q := parseQuestion(strings.Join(Words(id), " "))
	for i := range q.tokens {
		q.tokens[i].capital = true
		q.tokens[i].proper = true
	}
	return q
}

// choose returns the mention that is clearly ahead at each place in the question. isTie says that at some place
// several projects fit equally well.
func choose(mentions []mention, q *question) (winners []mention, isTie bool) {
	for i, m := range mentions {
		mentions[i].score = m.entry.score(q)
	}
	slices.SortStableFunc(mentions, func(a, b mention) int {
		return cmp.Or(b.length()-a.length(), b.score-a.score)
	})
	taken := map[int]bool{}
	for i, m := range mentions {
		if taken[m.start] || taken[m.end-1] {
			continue
		}
		for at := m.start; at < max(m.end, m.start+1); at++ {
			taken[at] = true
		}
		margin := 1
		if m.length() == 0 { // a topic is weaker evidence than a name
			margin = 2
		}
		level := slices.ContainsFunc(mentions[i+1:], func(rival mention) bool {
			return rival.entry != m.entry && rival.start == m.start && rival.end == m.end && m.score-rival.score < margin
		})
		isTie = isTie || level
		if !level && !slices.ContainsFunc(winners, func(w mention) bool { return w.entry == m.entry }) {
			winners = append(winners, m)
		}
	}
	return winners, isTie
}

func compareBool(a, b bool) int {
	number := map[bool]int{true: 1}
	return number[a] - number[b]
}

// askedAbout keeps the best mention, and the others that are projects in their own right. In "Does Acme use
// Initech's tools?", Initech may be just a word of the Acme project.
func (q *question) askedAbout(winners []mention) (kept []mention) {
	slices.SortStableFunc(winners, func(a, b mention) int { return cmp.Or(compareBool(b.isOwn, a.isOwn), b.score-a.score) })
	for _, w := range winners {
		first := q.at(w.start)
		if before := q.at(w.start - 1); len(kept) > 0 && first.joined && before.capital && w.entry.lacks(before) { // "Sarah Miller asked…"
			continue
		}
		inList := first.listed || q.at(w.end).listed || q.has(conjunction)
		if len(kept) == 0 || inList && (w.isOwn || kept[0].entry.weight(first) == 0) || w.isOwn && first.capital && kept[0].entry.weight(first) == 0 {
			kept = append(kept, w)
		}
	}
	kept = kept[:min(maxMatches, len(kept))]
	slices.SortStableFunc(kept, func(a, b mention) int { return a.start - b.start })
	return kept
}

// markNames marks the words that only say which project is meant.
func (q *question) markNames(e *entry) {
	mentions, _ := e.nameMentions(q)
	for _, m := range mentions {
		for i := m.start; i < m.end; i++ {
			q.tokens[i].isNaming = true
		}
	}
}

func (m *Matcher) candidates(q *question) (indexes []int) {
	scores := make([]int, len(m.entries))
	for i, e := range m.entries {
		scores[i] = e.score(q)
		if scores[i] >= inSummary {
			indexes = append(indexes, i)
		}
	}
	slices.SortStableFunc(indexes, func(a, b int) int { return scores[b] - scores[a] })
	return indexes[:min(maxCandidates, len(indexes))]
}
