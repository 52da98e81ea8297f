package match

import (
	"slices"
	"strings"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/german"
	"golang.org/x/text/unicode/norm"
)

// plainLetters replaces the characters that Unicode does not split into a base letter and an accent.
var plainLetters = strings.NewReplacer("ß", "ss", "ø", "o", "ł", "l", "đ", "d", "æ", "ae", "œ", "oe", "ı", "i", "’", "'")

// Fold returns s trimmed, in lower case and without accents, so that two spellings of one name compare equal.
func Fold(s string) string {
	s = norm.NFD.String(strings.ToLower(strings.TrimSpace(s)))
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, plainLetters.Replace(s))
}

// Equal reports whether two names are the same once they are folded.
func Equal(a, b string) bool { return Fold(a) == Fold(b) }

// IsWordPart reports whether r is a letter or a digit.
func IsWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Words splits a text into folded words.
func Words(s string) []string {
	return strings.FieldsFunc(Fold(s), func(r rune) bool { return !IsWordPart(r) })
}

// Keywords returns the Words of a text without those, such as "the", that say nothing about its subject.
func Keywords(s string) []string {
	return slices.DeleteFunc(Words(s), func(word string) bool { return is(word, stop) })
}

// Stems returns the set of the stems of a text's Keywords.
func Stems(s string) map[string]bool {
	stems := map[string]bool{}
	for _, word := range Keywords(s) {
		stems[englishStem(word)] = true
	}
	return stems
}

// englishStem gives "migrating" and "migration" one form. The word is already folded.
func englishStem(word string) string { return stemWith(english.Stem, word) }

func stemWith(stemmer func(*snowballstem.Env) bool, word string) string {
	env := snowballstem.NewEnv(word)
	stemmer(env)
	return env.Current()
}

// terms returns what a word is compared by: its stem, and the head of its group of synonyms if it has one.
func terms(word string, isGerman bool) []string {
	found := []string{englishStem(word)}
	if isGerman {
		found = append(found, stemWith(german.Stem, word))
	}
	if spelt := spelling(word); spelt != word { // "Juergen" finds "Jürgen"
		found = append(found, englishStem(spelt))
	}
	for _, stem := range found {
		if head := vocabulary().synonyms[stem]; head != "" {
			return append(found, head)
		}
	}
	return found
}

// termsOf returns the terms of every keyword of a text.
func termsOf(s string) (found []string) {
	words := Words(s)
	isGerman := looksGerman(words)
	for _, word := range words {
		if !is(word, stop) {
			found = append(found, terms(word, isGerman)...)
		}
	}
	return found
}

func looksGerman(words []string) bool {
	lead := 0
	for _, word := range words {
		if is(word, germanWord) {
			lead++
		} else if is(word, stop) {
			lead--
		}
	}
	return lead > 0
}

// spelling gives "Müller" and "Mueller" one form. The word is already folded.
func spelling(word string) string { return umlauts.Replace(word) }

var umlauts = strings.NewReplacer("ue", "u", "oe", "o", "ae", "a")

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
