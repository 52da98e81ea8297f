package privacy

import (
	"slices"
	"strings"
	"unicode"

	"keeptime/internal/pulse/match"
)

// Net catches text that reads as private. It goes by lists of English and German words and phrases, so it is a safety
// net and no guarantee.
type Net struct {
	about         []string
	people        []string // the words of their names
	isAboutPerson bool
}

// NewNet returns the net for a project. about is its name and tags: "cancer" is ordinary in the Cancer Registry project.
func NewNet(about string, people ...string) Net {
	n := Net{about: match.Words(about)}
	for _, person := range people {
		n.people = append(n.people, slices.DeleteFunc(match.Words(person), func(word string) bool {
			return !match.MayBeName(word) || slices.Contains(n.about, word)
		})...)
	}
	return n
}

// AboutPerson returns the net for a text that is about a person without naming them, such as a remark on their role.
func (n Net) AboutPerson() Net {
	n.isAboutPerson = true
	return n
}

// Reason says why a text is held back, or returns "".
func (n Net) Reason(s string) string {
	words := match.Words(s)
	if len(words) > 1 && has(" internal intern hr personal ", words[0]) && strings.HasPrefix(strings.TrimLeft(match.Fold(s), "[("), words[0]+":") ||
		strings.Contains(match.Fold(s), "(internal)") && len(words) > 4 || strings.Contains(match.Fold(s), "[internal]") {
		return callsItselfPrivate
	}
	for start := range words {
		for p, end := range phrases().at(words, start) {
			if !p.unlessWork || !n.isWork(s, words, start, end, p.reason) {
				return p.reason
			}
		}
	}
	return n.reasonByContext(s, words)
}

// CallsItselfPrivate reports whether a remark says that what it stands beside is private.
func (n Net) CallsItselfPrivate(s string) bool { return n.Reason(s) == callsItselfPrivate }

// isWork reports whether the doubtful words from start to end are the subject of the work.
func (n Net) isWork(s string, words []string, start, end int, reason string) bool {
	// Only a space may come between: "Private: data shows…" is no "private data".
	beside := func(a, b int) bool {
		return strings.Contains(strings.ReplaceAll(match.Fold(s), "-", " "), words[a]+" "+words[b])
	}
	isWorkWord := func(word string) bool { return slices.Contains(strings.Fields(workWords), word) }
	return end < len(words) && isWorkWord(words[end]) && beside(end-1, end) ||
		start > 0 && has(" time case price latency ", words[start-1]) && words[start] == "sensitive" ||
		reason != callsItselfPrivate && slices.Contains(n.about, words[start])
}

// Split cuts a text of several sentences before the first private one. What follows is held too, since it often goes on
// about the same matter in harmless words. A remark such as "Don't share this." also takes the sentence before it.
func (n Net) Split(s string) (kept, held, reason string) {
	starts := sentenceStarts(s)
	for i, start := range starts[:len(starts)-1] {
		sentence := s[start:starts[i+1]]
		reason = n.Reason(sentence)
		if reason == "" {
			continue
		}
		words := match.Words(sentence)
		pointsBack := len(words) <= 5 || slices.ContainsFunc(words, func(word string) bool { return has(" this that it das dies above ", word) })
		if i > 0 && reason == callsItselfPrivate && pointsBack && !strings.Contains(sentence, ":") {
			start = starts[i-1]
		}
		return strings.TrimSpace(s[:start]), s[start:], reason
	}
	return s, "", ""
}

// sentenceStarts returns where each sentence starts, and then the length of the text.
func sentenceStarts(s string) []int {
	starts := []int{0}
	for i := 4; i+2 < len(s); i++ {
		// A short word with a capital before a full stop is a title or an initial, as in "Dr. Lee".
		word := s[strings.LastIndexByte(s[:i], ' ')+1 : i]
		isTitle := word != "" && len(word) <= 3 && unicode.IsUpper(rune(word[0])) && (len(word) == 1 || word != strings.ToUpper(word))
		if strings.IndexByte(".!?", s[i]) >= 0 && s[i+1] == ' ' && !isTitle {
			starts = append(starts, i+2)
		}
	}
	return append(starts, len(s))
}
