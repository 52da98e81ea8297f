// Package language words what Keeptime says to the owner in the owner's language. Each package keeps its own phrases,
// and passes the owner's own text in as arguments, which are never translated.
package language

import (
	"fmt"
	"slices"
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

// Say fills in the phrase. An argument that is a Text is said in the same language.
func (l Language) Say(p Phrase, args ...any) string {
	args = slices.Clone(args)
	for i, arg := range args {
		if text, ok := arg.(Text); ok {
			args[i] = text.In(l)
		}
	}
	if l == Russian {
		return fmt.Sprintf(p.russian, args...)
	}
	return fmt.Sprintf(p.english, args...)
}

// Text is a phrase with its arguments, for code that knows what to say but not yet in which language. The zero value
// says nothing.
type Text struct {
	phrase Phrase
	args   []any
}

// With gives the phrase its arguments.
func (p Phrase) With(args ...any) Text { return Text{p, args} }

// Verbatim is a text that is the same in every language, such as a name or the owner's own words.
func Verbatim(s string) Text { return NewPhrase("%s", "%s").With(s) }

// In renders the text.
func (t Text) In(l Language) string { return l.Say(t.phrase, t.args...) }

// IsZero reports whether the text says nothing.
func (t Text) IsZero() bool { return t.phrase == Phrase{} }

// And joins words with "and".
func (l Language) And(words ...string) string {
	return strings.Join(words, l.Say(NewPhrase(" and ", " и ")))
}
