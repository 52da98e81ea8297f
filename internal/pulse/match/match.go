// Package match finds the project that a question is about.
//
// A wrong match would send one customer's facts in answer to a question about another, so it finds nothing when in
// doubt. A project is a candidate only if the question contains its anchor: the first distinctive word of its slug or
// name, which is usually the customer. "Cloud migration" alone names nobody. The winner must match every word that
// any other candidate matches, and must also match more words or be the only one named in full.
package match

import (
	"slices"
	"strings"
	"unicode"
)

// maxQuestion is how many characters of a question are read. A project is named sooner than that.
const maxQuestion = 2000

// Project is what the matcher needs to know about one project.
type Project struct {
	Slug, Name string
	// Facts are other texts about the project. They never cause a match, but a word in them, such as a
	// stakeholder's name, is not taken as a sign that the question is about something else.
	Facts []string
}

// Matcher matches questions against a fixed list of projects.
type Matcher struct {
	entries   []entry
	nameWords map[string]bool // the words in the slugs and names of all projects
}

// entry is a Project split into words.
type entry struct {
	names [][]string      // the words of its slug, and of its name
	known map[string]bool // the words of its names and facts
}

// New returns a Matcher for the projects.
func New(projects []Project) *Matcher {
	m := &Matcher{nameWords: map[string]bool{}}
	for _, project := range projects {
		e := entry{known: map[string]bool{}}
		for _, name := range []string{project.Slug, project.Name} {
			if words := Keywords(name); len(words) > 0 {
				e.names = append(e.names, words)
			}
		}
		for _, word := range slices.Concat(e.names...) {
			m.nameWords[word] = true
			e.known[word] = true
		}
		for _, fact := range project.Facts {
			for _, word := range Words(fact) {
				e.known[word] = true
			}
		}
		m.entries = append(m.entries, e)
	}
	return m
}

// Find returns the index, in the list given to New, of the project that the question is about.
// It returns false if there is no clear match.
func (m *Matcher) Find(question string) (index int, found bool) {
	runes := []rune(question)
	question = string(runes[:min(maxQuestion, len(runes))])
	words := m.correctedWords(question)
	tokens := m.tokens(question)

	var candidates []candidate
	for i, e := range m.entries {
		c := e.compare(words)
		c.index = i
		if c.hasAnchor && !e.meansAnother(tokens, len(c.matched) == 1) {
			candidates = append(candidates, c)
		}
	}
	for _, c := range candidates {
		if c.beatsAll(candidates) {
			return c.index, true
		}
	}
	return 0, false
}

// candidate says how well a question matches one project.
type candidate struct {
	index     int
	matched   map[string]bool // the words of its names that are in the question
	hasAnchor bool
	inFull    bool // the question has a whole name, word for word
}

func (e entry) compare(question []string) candidate {
	c := candidate{matched: map[string]bool{}}
	missing := func(word string) bool { return !slices.Contains(question, word) }
	for _, name := range e.names {
		if !slices.ContainsFunc(anchor(name), missing) {
			c.hasAnchor = true
		}
		if strings.Contains(" "+strings.Join(question, " ")+" ", " "+strings.Join(name, " ")+" ") {
			c.inFull = true
		}
		for _, word := range name {
			if !missing(word) {
				c.matched[word] = true
			}
		}
	}
	return c
}

func (c candidate) beatsAll(candidates []candidate) bool {
	for _, other := range candidates {
		if other.index != c.index && !c.beats(other) {
			return false
		}
	}
	return true
}

func (c candidate) beats(other candidate) bool {
	for word := range other.matched {
		if !c.matched[word] {
			return false
		}
	}
	return len(c.matched) > len(other.matched) || c.inFull && !other.inFull
}

// anchor returns the words of a name that a question must contain: the first one that is neither a trade word nor a
// number, and the next too if that one is an everyday word. If there is no such word, the whole name is required.
func anchor(name []string) []string {
	start := slices.IndexFunc(name, func(word string) bool { return !inList(tradeWords, word) && !unicode.IsDigit(rune(word[0])) })
	if start < 0 {
		return name
	}
	end := start + 1
	for end < len(name) && inList(everydayWords, name[end-1]) {
		end++
	}
	return name[start:end]
}

// meansAnother reports whether the question uses this project's anchor for something else.
// anchorOnly says that just one word of the project's names matched, which calls for more doubt.
func (e entry) meansAnother(tokens []token, anchorOnly bool) bool {
	unknown := func(t token) bool { return t.word != "" && !e.known[t.word] && !inList(tradeWords, t.word) }
	unknownName := func(t token) bool { return t.capital && unknown(t) }
	for i, t := range tokens {
		for _, name := range e.names {
			words := anchor(name)
			// The word before it: "not Contoso", or "Tom Miller".
			if t.word == words[0] && i > 0 && t.joined && (inList(negations, tokens[i-1].word) || anchorOnly && unknownName(tokens[i-1])) {
				return true
			}
			if t.word != words[len(words)-1] {
				continue
			}
			// The word after it: "Contoso Pharma".
			next := tokens[min(i+1, len(tokens)-1)]
			if next.joined && unknown(next) && (next.capital || inList(companyWords, next.word)) {
				return true
			}
			// An ordinary word, in a question that names someone else: "a safe harbor clause for Initech".
			if anchorOnly && i > 0 && !t.capital && slices.ContainsFunc(tokens, unknownName) {
				return true
			}
		}
	}
	return false
}
