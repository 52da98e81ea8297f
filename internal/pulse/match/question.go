package match

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// correctedWords returns the question's keywords, respelled as the projects' names spell them. It joins and splits
// compound words, and fixes a typo if only one word of a name can be meant.
func (m *Matcher) correctedWords(question string) (words []string) {
	typed := Keywords(question)
	for i := 0; i < len(typed); i++ {
		word := typed[i]
		if i+1 < len(typed) && m.nameWords[word+typed[i+1]] { // "north wind" for "northwind"
			i++
			word += typed[i]
		}
		if !m.nameWords[word] && !inList(tradeWords, word) {
			near := slices.DeleteFunc(slices.Collect(maps.Keys(m.nameWords)), func(term string) bool { return !isTypo(word, term) })
			if len(near) == 1 {
				word = near[0]
			}
		}
		words = append(words, m.split(word)...)
	}
	return words
}

// split takes "datalake" apart, if that makes two words of a project's name.
func (m *Matcher) split(word string) []string {
	for at := 3; at <= len(word)-3 && !m.nameWords[word]; at++ {
		if m.nameWords[word[:at]] && m.nameWords[word[at:]] {
			return []string{word[:at], word[at:]}
		}
	}
	return []string{word}
}

// token is one word of a question, with hints on whether it is part of a name.
type token struct {
	word    string
	capital bool // it starts with a capital, and is not at the start of a sentence
	joined  bool // only a space separates it from the word before
}

// tokens splits a question into tokens. A stop word becomes a token with an empty word.
func (m *Matcher) tokens(question string) (tokens []token) {
	before := "."
	for typed := range strings.FieldsSeq(norm.NFC.String(question)) {
		first, _ := utf8.DecodeRuneInString(typed)
		last, _ := utf8.DecodeLastRuneInString(before)
		t := token{
			capital: unicode.IsUpper(first) && !strings.ContainsRune(".?!:", last),
			joined:  IsWordPart(last) && !strings.HasSuffix(Fold(before), "'s"),
		}
		words := m.correctedWords(typed)
		if len(words) == 0 {
			words = []string{""}
		}
		for _, word := range words {
			t.word = word
			tokens = append(tokens, t)
			t.joined = false
		}
		before = typed
	}
	return tokens
}

// isTypo reports whether typed is term with one small mistake. A near miss of a short word is often another word, so
// less is allowed there: swapped or doubled letters need a term of four letters, a missing or extra letter five, and
// a wrong letter seven.
func isTypo(typed, term string) bool {
	a, b := []rune(typed), []rune(term)
	length := len(b)
	if length < 4 || a[0] != b[0] || strings.ContainsFunc(term+typed, unicode.IsDigit) {
		return false
	}
	// Remove the common start and end, which leaves only the difference.
	var previous rune
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		previous = a[0]
		a, b = a[1:], b[1:]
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
