package match

import (
	"slices"
	"strings"
	"unicode"
)

// Project is the text by which one project may be found.
type Project struct {
	Slug, Name string
	Orgs       []string
	People     []string
	Topics     []string // tags and watch queries
	Summary    string
	Lines      []string // commitments, events and roles
}

// The weight of a term, by where a project has it.
const (
	inLine    = 1
	inSummary = 2
	inTopic   = 3
	inName    = 4
)

// Matcher matches questions against a fixed list of projects.
type Matcher struct {
	entries     []*entry
	nameWords   map[string]bool     // the spellings of the words that name a project, an organisation, a person or a topic
	terms       map[string]bool     // of all projects
	wordsBefore map[string][]string // from the second word of a name to the first
}

// entry is a Project split into words.
type entry struct {
	index   int
	names   []name
	people  [][]string
	phrases [][]string     // its topics of several words, and the pairs in its lines
	weights map[string]int // by term
}

// name is one way to call a project.
type name struct {
	words  []string // spellings
	anchor []string // the words that a question must have
	isOwn  bool     // it is the slug or the name, and not an organisation or a watch query
	// initials are those of its first two words, its first three, and so on.
	initials []string
}

// New returns a Matcher for the projects.
func New(projects []Project) *Matcher {
	m := &Matcher{nameWords: map[string]bool{}, terms: map[string]bool{}, wordsBefore: map[string][]string{}}
	for i, project := range projects {
		m.entries = append(m.entries, m.newEntry(i, project))
	}
	return m
}

func (m *Matcher) newEntry(index int, project Project) *entry {
	e := &entry{index: index, weights: map[string]int{}}
	weigh := func(weight int, texts ...string) {
		for _, s := range texts {
			for _, term := range termsOf(s) {
				e.weights[term] = max(e.weights[term], weight)
				m.terms[term] = true
			}
			if weight >= inTopic {
				for _, word := range Keywords(s) {
					m.nameWords[spelling(word)] = true
				}
			}
		}
	}
	weigh(inName, project.Slug, project.Name)
	weigh(inTopic, slices.Concat(project.Orgs, project.People, project.Topics)...)
	weigh(inSummary, project.Summary)
	weigh(inLine, project.Lines...)

	// "Kestrel (Dunmere Dairy)" is two names.
	parts := strings.FieldsFunc(strings.ReplaceAll(project.Name, " - ", ":"), func(r rune) bool { return strings.ContainsRune("():–—/|", r) })
	e.addName(project.Slug, true)
	for i, part := range parts {
		if i == 0 || isCapitalised(part) {
			e.addName(part, i == 0)
		}
	}
	for _, org := range project.Orgs {
		e.addName(org, false)
	}
	for _, n := range e.names {
		if len(n.words) > 1 && !is(n.words[1], trade) {
			m.wordsBefore[n.words[1]] = append(m.wordsBefore[n.words[1]], n.words[0])
		}
	}
	for _, topic := range project.Topics {
		if words := Keywords(topic); len(words) > 1 && !slices.ContainsFunc(words, func(word string) bool { return !isDistinct(word) }) {
			e.phrases = append(e.phrases, spellings(words))
		}
		if isCapitalised(topic) && !slices.Contains(project.People, topic) {
			e.addName(topic, false)
		}
	}
	for _, line := range append([]string{project.Summary}, project.Lines...) {
		e.phrases = append(e.phrases, pairs(line)...)
	}
	for _, person := range project.People {
		words := slices.DeleteFunc(Words(person), func(word string) bool {
			return len(word) < 2 || isTitle(word)
		})
		if len(words) > 0 && len(words) <= 4 && !slices.ContainsFunc(words, func(word string) bool { return is(word, trade) }) {
			e.people = append(e.people, spellings(words))
		}
	}
	return e
}

func isTitle(word string) bool {
	return slices.Contains([]string{"dr", "prof", "mr", "mrs", "ms", "herr", "frau"}, word)
}

// pairs returns each two words of a text that stand together and name a thing, such as "road closure" or "wave 2".
func pairs(s string) (found [][]string) {
	words := Words(s)
	for i := range len(words) - 1 {
		if pair := words[i : i+2]; !is(pair[0], stop|filler|cue|calendar) && !is(pair[1], stop|filler|cue|calendar) && slices.ContainsFunc(pair, isDistinct) {
			found = append(found, spellings(pair))
		}
	}
	return found
}

func isCapitalised(s string) bool {
	return !slices.ContainsFunc(strings.Fields(s), func(word string) bool { return unicode.IsLower([]rune(word)[0]) })
}

func spellings(words []string) []string {
	spelt := make([]string, len(words))
	for i, word := range words {
		spelt[i] = spelling(word)
	}
	return spelt
}

func (e *entry) addName(s string, isOwn bool) {
	words := Keywords(s)
	if len(words) == 0 {
		return
	}
	n := name{words: spellings(words), anchor: spellings(anchor(words)), isOwn: isOwn}
	if !isOwn && !slices.ContainsFunc(words, isDistinct) {
		return // "Internal" or "IT" names nobody
	}
	letters := ""
	for i, word := range words {
		letters += string([]rune(word)[0])
		if i > 0 {
			n.initials = append(n.initials, letters)
		}
	}
	e.names = append(e.names, n)
}

// isDistinct reports whether a word can tell one project from another, as "Fernhill" can and "migration" cannot.
func isDistinct(word string) bool {
	return !is(word, trade|filler|cue) && !unicode.IsDigit(rune(word[0]))
}

// anchor returns the first distinct word of a name, which is usually the customer, and the next too if that one is
// only a modifier. With no distinct word, it is the whole name.
func anchor(words []string) []string {
	start := slices.IndexFunc(words, func(word string) bool { return isDistinct(word) || is(word, modifier) })
	if start < 0 {
		return words
	}
	end := start + 1
	for end < len(words) && is(words[end-1], modifier) {
		end++
	}
	return words[start:end]
}

// weight is how much a word of a question says for this project, or 0.
func (e *entry) weight(t token) int {
	best := 0
	for _, term := range t.terms {
		best = max(best, e.weights[term])
	}
	for _, n := range e.names {
		if slices.Contains(n.words, t.spelt) {
			best = max(best, inTopic)
		}
	}
	return best
}

// lacks reports whether a word of a question has a meaning of its own that the project knows nothing of.
func (e *entry) lacks(t token) bool { return t.isContent() && !t.is(trade) && e.weight(t) == 0 }

// score adds up the weights of the question's words, each once.
func (e *entry) score(q *question) int {
	total, seen := 0, map[string]bool{}
	for _, t := range q.tokens {
		weight := e.weight(t)
		if !seen[t.word] && (t.isContent() || weight == inName && !t.is(stop|filler)) {
			total += weight
		}
		seen[t.word] = true
	}
	return total
}
