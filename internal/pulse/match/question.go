package match

import (
	"slices"
	"strings"
	"unicode"

	"github.com/xrash/smetrics"
	"golang.org/x/text/unicode/norm"
)

// maxQuestion is how many characters of a question are read.
const maxQuestion = 2000

// token is one word of a question, with hints on whether it is part of a name.
type token struct {
	word     string   // folded
	spelt    string   // see spelling
	terms    []string // see terms
	capital  bool     // it starts with a capital
	proper   bool     // the capital marks a name: it is not due to a new sentence, German or Title Case
	allCaps  bool
	joined   bool // only a space separates it from the word before
	listed   bool // a comma, "&", "+" or "/" comes before it
	opens    bool // it starts a sentence or a clause
	isAside  bool // it is in a remark before or after the question itself
	isOurs   bool // some project has it in a name
	respelt  bool // a typo in it was corrected
	isNaming bool // it names a project, so it is not part of what is asked
}

func (t token) is(classes class) bool { return is(t.word, classes) }

// isContent reports whether the word is part of what a question is about.
func (t token) isContent() bool { return !t.is(stop|filler|cue) && len(t.word) > 1 }

func (t token) startsQuestion() bool {
	return t.opens && t.is(opener) || strings.HasPrefix(t.word, "wonder")
}

type question struct {
	tokens   []token
	isGerman bool
	hasMark  bool // it has a question mark
}

func parseQuestion(s string) question {
	runes := []rune(norm.NFC.String(s))
	s = string(runes[:min(maxQuestion, len(runes))])
	q := question{isGerman: looksGerman(Words(s)), hasMark: strings.Contains(s, "?")}
	capitalsTell := !q.isGerman && !isTitleCase(s)
	gap := "."
	for s != "" {
		var typed, next string
		typed, s = cutAt(s, func(r rune) bool { return !IsWordPart(r) })
		next, s = cutAt(s, IsWordPart)
		if typed == "" {
			continue
		}
		t := q.newToken(Fold(typed))
		t.capital = unicode.IsUpper([]rune(typed)[0])
		t.allCaps = t.capital && len(typed) > 1 && typed == strings.ToUpper(typed)
		t.proper = t.capital && capitalsTell && !strings.ContainsAny(gap, ".?!:\n")
		t.joined = gap == " "
		t.listed = strings.ContainsAny(gap, ",&+/")
		t.opens = strings.ContainsAny(gap, ".?!:;,\n–—") || gap == " - "
		t.isAside = q.hasMark && !strings.Contains(next+s, "?")
		q.tokens = append(q.tokens, t)
		gap = next
	}
	start := slices.IndexFunc(q.tokens, token.startsQuestion)
	for i := range start {
		q.tokens[i].isAside = true
	}
	return q
}

func (q *question) newToken(word string) token {
	return token{word: word, spelt: spelling(word), terms: terms(word, q.isGerman)}
}

func cutAt(s string, at func(rune) bool) (before, rest string) {
	if i := strings.IndexFunc(s, at); i >= 0 {
		return s[:i], s[i:]
	}
	return s, ""
}

// isTitleCase reports whether a text gives a capital to every word, including some that are plainly no names.
func isTitleCase(s string) bool {
	words := strings.Fields(s)
	return len(words) > 2 && !slices.ContainsFunc(words, func(word string) bool { return unicode.IsLower([]rune(word)[0]) }) &&
		slices.ContainsFunc(Words(strings.Join(words[1:], " ")), func(word string) bool { return is(word, stop|filler) })
}

func (q *question) has(classes class) bool {
	return slices.ContainsFunc(q.tokens, func(t token) bool { return t.is(classes) && !t.isNaming })
}

// at returns the token at i, or an empty one beyond either end.
func (q *question) at(i int) token {
	if i < 0 || i >= len(q.tokens) {
		return token{}
	}
	return q.tokens[i]
}

// IsThanks reports whether a text only says thank you, and asks nothing.
func IsThanks(s string) bool {
	q := parseQuestion(s)
	at := slices.IndexFunc(q.tokens, func(t token) bool { return t.is(thanks) })
	if at < 0 || q.hasMark {
		return false
	}
	// A request may follow the thanks, or end with them: "Acme status, thanks".
	for i, t := range q.tokens {
		startsClause := !t.joined || q.at(i-1).is(conjunction)
		if t.is(request) && (startsClause || strings.HasPrefix(t.word, "pl") || t.word == "bitte") || i < at && t.is(asksStatus) && at == len(q.tokens)-1 {
			return false
		}
	}
	return true
}

// respell writes the question's words as the projects do. It joins and splits compounds, and corrects a typo if only
// one word can be meant.
func (m *Matcher) respell(q *question) {
	var tokens []token
	for i := 0; i < len(q.tokens); i++ {
		t := q.tokens[i]
		words := []string{t.word}
		switch next := q.at(i + 1); {
		case next.word != "" && !t.is(stop) && !next.is(stop) && m.nameWords[spelling(t.word+next.word)]: // "north wind"
			words[0] += next.word
			i++
		case t.is(anyClass) || m.knows(t):
		default:
			words = m.split(q, t.word)
			if len(words) == 1 {
				words[0] = m.corrected(t.word, next.word)
				t.respelt = words[0] != t.word
			}
		}
		for _, word := range words {
			if word != t.word {
				t.word = word
				t.spelt = spelling(word)
				t.terms = terms(word, q.isGerman)
			}
			t.isOurs = m.nameWords[spelling(word)]
			tokens = append(tokens, t)
		}
	}
	q.tokens = tokens
}

// knows reports whether any project has the word.
func (m *Matcher) knows(t token) bool {
	return m.nameWords[t.spelt] || slices.ContainsFunc(t.terms, func(term string) bool { return m.terms[term] })
}

// split takes "datalake" or "Lagerrobotik" apart, if that makes two words that the projects have.
func (m *Matcher) split(q *question, word string) []string {
	for at := 4; at <= len(word)-4 && len(word) < 40; at++ {
		head, tail := word[:at], word[at:]
		if q.isGerman && m.knows(q.newToken(head)) && (m.knows(q.newToken(tail)) || is(tail, cue|filler)) || m.nameWords[head] && m.nameWords[tail] {
			return []string{head, tail}
		}
	}
	return []string{word}
}

// corrected returns the one name of which the word is a typo, or else the word.
func (m *Matcher) corrected(word, next string) string {
	// If the next word is the rest of a name, a wrong letter is forgiven even in a short first word.
	for _, name := range m.wordsBefore[spelling(next)] {
		if len(name) >= 5 && name[0] == word[0] && smetrics.WagnerFischer(spelling(word), name, 1, 1, 1) == 1 {
			return name
		}
	}
	var near []string
	for name := range m.nameWords {
		if isTypo(spelling(word), name) {
			near = append(near, name)
		}
	}
	if len(near) != 1 {
		return word
	}
	return near[0]
}
