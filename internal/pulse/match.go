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
	everydayWords = " american atlantic best big black blue central city east european first fourth general global green national new next nordic " +
		"north northern one open pacific red royal second south southern third united west western white wide world "
	// companyWords, after a name, may make it another company's.
	companyWords = " airlines airways bank capital energy finance foods health healthcare holdings industries insurance labs logistics media motors " +
		"pharma pharmaceuticals retail robotics semiconductor systems technologies telecom university "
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
		words = append(words, m.split(word)...)
	}
	return words
}

// split takes "datalake" apart, if that makes two words of a project's name.
func (m *matcher) split(word string) []string {
	for at := 3; at <= len(word)-3 && !m.terms[word]; at++ {
		if m.terms[word[:at]] && m.terms[word[at:]] {
			return []string{word[:at], word[at:]}
		}
	}
	return []string{word}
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
	typed := m.tokens(question)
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
		if anchored && !entry.meansAnother(typed, len(c.matched) == 1) {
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

// token is a word of a question, with what its spelling and place say about it.
type token struct {
	word    string
	capital bool // other than at the start of a sentence
	joined  bool // only a space parts it from the word before
}

func (m *matcher) tokens(question string) (tokens []token) {
	before := "."
	for typed := range strings.FieldsSeq(norm.NFC.String(question)) {
		first, _ := utf8.DecodeRuneInString(typed)
		last, _ := utf8.DecodeLastRuneInString(before)
		t := token{capital: unicode.IsUpper(first) && !strings.ContainsRune(".?!:", last), joined: isWordPart(last) && !strings.HasSuffix(fold(before), "'s")}
		words := m.read(typed)
		if len(words) == 0 {
			words = []string{""}
		}
		for _, t.word = range words {
			tokens, t.joined = append(tokens, t), false
		}
		before = typed
	}
	return tokens
}

// meansAnother notices an anchor that is not this project's after all: "Contoso Pharma", "not Contoso", and, when
// nothing but the anchor matches, "Tom Miller" or "a safe harbor clause for Initech".
func (entry indexed) meansAnother(tokens []token, anchorOnly bool) bool {
	strange := func(t token) bool { return t.word != "" && !entry.known[t.word] && !isIn(tradeWords, t.word) }
	strangeName := func(t token) bool { return t.capital && strange(t) }
	for i, t := range tokens {
		for _, name := range entry.names {
			words := anchor(name)
			if t.word == words[0] && i > 0 && t.joined && (isIn(" not except besides ", tokens[i-1].word) || anchorOnly && strangeName(tokens[i-1])) {
				return true
			}
			if t.word != words[len(words)-1] {
				continue
			}
			if next := tokens[min(i+1, len(tokens)-1)]; next.joined && strange(next) && (next.capital || isIn(companyWords, next.word)) {
				return true
			}
			if anchorOnly && i > 0 && !t.capital && slices.ContainsFunc(tokens, strangeName) {
				return true
			}
		}
	}
	return false
}

// isSlip forgives one small typo. The shorter the word, the likelier that a near miss is another word, and the less
// is forgiven: swapped or doubled letters from four letters on, a missing or extra one from five, a wrong one from seven.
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
		return length >= 7
	}
	return len(a)+len(b) == 1 && (length >= 5 || len(a) == 1 && a[0] == previous)
}
