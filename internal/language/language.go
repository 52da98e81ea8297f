// Package language words what Keeptime says to the owner in the owner's language. Each package keeps its own phrases,
// and passes the owner's own text in as arguments, which are never translated.
package language

import (
	"fmt"
	"strings"
)

// Language is one that Keeptime speaks. The zero value is English.
type Language int

// The languages.
const (
	English Language = iota
	Russian
)

// Parse reads a code such as ru-RU, or a name. It falls back on English.
func Parse(name string) (l Language, known bool) {
	code, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(name), "_", "-"), "-")
	switch code {
	case "ru", "rus", "russian", "русский":
		return Russian, true
	case "en", "eng", "english":
		return English, true
	}
	return English, false
}

// Phrase is one thing that is said to the owner, as a format for fmt.Sprintf in each language.
type Phrase struct{ english, russian string }

// NewPhrase takes every language, so that none can be left out.
func NewPhrase(english, russian string) Phrase { return Phrase{english, russian} }

// Say fills in the phrase.
func (l Language) Say(p Phrase, args ...any) string {
	if l == Russian {
		return fmt.Sprintf(p.russian, args...)
	}
	return fmt.Sprintf(p.english, args...)
}

// Translate is for wording that Keeptime has stored in English. It finds the first phrase that gives just that text,
// and says it in this language. Each phrase may have one %s, whose text is kept as it is.
func (l Language) Translate(english string, phrases []Phrase) (translated string, found bool) {
	for _, p := range phrases {
		before, after, hasArg := strings.Cut(p.english, "%s")
		if !hasArg && english == p.english {
			return l.Say(p), true
		}
		rest, starts := strings.CutPrefix(english, before)
		arg, ends := strings.CutSuffix(rest, after)
		if hasArg && starts && ends {
			return l.Say(p, arg), true
		}
	}
	return english, false
}
