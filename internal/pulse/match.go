package pulse

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Sending one customer's facts in answer to a question about another is the worst that Pulse can do, so matching
// would sooner find nothing.
//
// A project is a candidate only if the question has its anchor: the word that its slug or name starts with, which is
// the customer. "Cloud migration" alone names nobody. Among candidates, the winner has to account for every word
// that any other does, and for more, or else be named in full.

const (
	// stopWords carry no meaning of their own.
	stopWords = " a an and any are about at be by can did do does for from has have how i in is it me my of on or our s tell that the their there this to us was we what when where which who with you your "
	// tradeWords say what kind of work or company it is, and not whose.
	tradeWords = " account ag ai analytics api app assessment audit azure billing cloud co corp corporation crm customer data deal deployment engagement erp " +
		"gmbh group implementation inc infrastructure integration internal launch llc ltd migration mobile modernization network onboarding phase pilot plan " +
		"platform poc portal program project q1 q2 q3 q4 redesign renewal review rollout security service services status support team upgrade web website "
	// everydayWords start a name only together with the word after them.
	everydayWords = " american best big black blue city east first fourth general global green national new next north one open red second south third united west white wide world "
)

func isIn(list, word string) bool { return strings.Contains(list, " "+word+" ") }

func meaningful(s string) []string {
	return slices.DeleteFunc(wordsOf(s), func(word string) bool { return isIn(stopWords, word) })
}

type matcher struct {
	entries []indexed
	terms   map[string]bool // of all projects
}

type indexed struct {
	*project
	names [][]string      // the words of its slug, and of its name
	known map[string]bool // every word that it may share
}

func newMatcher(projects []*project) *matcher {
	m := &matcher{terms: map[string]bool{}}
	for _, pr := range projects {
		entry := indexed{project: pr, known: map[string]bool{}}
		for _, name := range []string{pr.Slug, pr.Name} {
			if words := meaningful(name); len(words) > 0 {
				entry.names = append(entry.names, words)
			}
		}
		for _, word := range slices.Concat(entry.names...) {
			m.terms[word], entry.known[word] = true, true
		}
		for _, line := range pr.facts() {
			for _, word := range wordsOf(line.text) {
				entry.known[word] = true
			}
		}
		m.entries = append(m.entries, entry)
	}
	return m
}

// anchor is all of a name that has only trade words.
func anchor(name []string) []string {
	start := slices.IndexFunc(name, func(word string) bool { return !isIn(tradeWords, word) && !unicode.IsDigit(rune(word[0])) })
	if start < 0 {
		return name
	}
	end := start + 1
	for end < len(name) && isIn(everydayWords, name[end-1]) {
		end++
	}
	return name[start:end]
}

// read returns the question's words, each put right if it is a slip for exactly one word of a project's name.
func (m *matcher) read(question string) (words []string) {
	typed := meaningful(question)
	for i := 0; i < len(typed); i++ {
		word := typed[i]
		if i+1 < len(typed) && m.terms[word+typed[i+1]] { // "north wind"
			i++
			word += typed[i]
		}
		if !m.terms[word] && !isIn(tradeWords, word) {
			if near := slices.DeleteFunc(slices.Collect(maps.Keys(m.terms)), func(term string) bool { return !isSlip(word, term) }); len(near) == 1 {
				word = near[0]
			}
		}
		words = append(words, word)
	}
	return words
}

type candidate struct {
	*project
	matched map[string]bool
	inFull  bool
}

func (m *matcher) match(question string) *project {
	const longest = 2000 // characters; a project's name comes sooner than that
	question = string([]rune(question)[:min(longest, utf8.RuneCountInString(question))])
	words := m.read(question)
	has := func(word string) bool { return slices.Contains(words, word) }
	var candidates []candidate
	for _, entry := range m.entries {
		c, anchored := candidate{project: entry.project, matched: map[string]bool{}}, false
		for _, name := range entry.names {
			anchored = anchored || !slices.ContainsFunc(anchor(name), func(word string) bool { return !has(word) })
			c.inFull = c.inFull || strings.Contains(" "+strings.Join(words, " ")+" ", " "+strings.Join(name, " ")+" ")
			for _, word := range name {
				if has(word) {
					c.matched[word] = true
				}
			}
		}
		if anchored && !m.namesAnother(question, entry) {
			candidates = append(candidates, c)
		}
	}
	for _, c := range candidates {
		if !slices.ContainsFunc(candidates, func(other candidate) bool { return other.project != c.project && !c.beats(other) }) {
			return c.project
		}
	}
	return nil
}

func (c candidate) beats(other candidate) bool {
	for word := range other.matched {
		if !c.matched[word] {
			return false
		}
	}
	return len(c.matched) > len(other.matched) || c.inFull && !other.inFull
}

// namesAnother notices "Contoso Pharma" where the project knows only Contoso: that may be another company.
func (m *matcher) namesAnother(question string, entry indexed) bool {
	typed := strings.Fields(norm.NFC.String(question))
	for i := 1; i < len(typed); i++ {
		before, after := m.read(typed[i-1]), m.read(typed[i])
		last, _ := utf8.DecodeLastRuneInString(typed[i-1])
		first, _ := utf8.DecodeRuneInString(typed[i])
		if len(before) == 0 || len(after) == 0 || !isWordPart(last) || !unicode.IsUpper(first) || strings.HasSuffix(fold(typed[i-1]), "'s") {
			continue
		}
		endsAnchor := func(name []string) bool { return anchor(name)[len(anchor(name))-1] == before[len(before)-1] }
		if slices.ContainsFunc(entry.names, endsAnchor) && !entry.known[after[0]] && !isIn(tradeWords, after[0]) {
			return true
		}
	}
	return false
}

// isSlip forgives one small typo. The shorter the word, the likelier that a near miss is another word, and the less
// is forgiven: swapped or doubled letters from four letters on, a missing or extra one from five, a wrong one from six.
func isSlip(typed, term string) bool {
	a, b := []rune(typed), []rune(term)
	length := len(b)
	if length < 4 || a[0] != b[0] || strings.ContainsFunc(term+typed, unicode.IsDigit) {
		return false
	}
	var previous rune
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		previous, a, b = a[0], a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	switch {
	case len(a) == 2 && len(b) == 2:
		return a[0] == b[1] && a[1] == b[0]
	case len(a) == 1 && len(b) == 1:
		return length >= 6
	}
	return len(a)+len(b) == 1 && (length >= 5 || len(a) == 1 && a[0] == previous)
}
