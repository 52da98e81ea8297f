package sentence

import (
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/english"
)

const (
	punctuation = ".,!?;:"
	quoteMark   = `"` // starts each of parser.words that is in quotes, so that no rule matches it
)

// parser takes words off the front of a sentence, and notes what they said. A method named take… reports whether it
// took any. To look ahead, copy the parser.
type parser struct {
	sentence string   // all of it
	typed    []string // the words that are left, as typed
	words    []string // the same, as english.Word spells them
	now      time.Time

	watchParts
}

func newParser(sentence string, now time.Time) parser {
	sentence = text.Printable(sentence)
	p := parser{now: now, sentence: sentence, typed: strings.Fields(sentence)}
	for len(p.words) < len(p.typed) {
		rest := p.typed[len(p.words):]
		n := quotedLength(rest)
		for _, word := range rest[:n] {
			p.words = append(p.words, quoteMark+word)
		}
		if n == 0 {
			p.words = append(p.words, english.Word(strings.ReplaceAll(rest[0], "’", "'")))
		}
	}
	return p
}

// quotedLength returns the number of words in the quotation that they start with, or 0.
func quotedLength(typed []string) int {
	for _, marks := range [][2]string{{`"`, `"`}, {"“", "”"}, {"'", "'"}, {"‘", "’"}, {"«", "»"}} {
		first, opens := strings.CutPrefix(strings.TrimLeft(typed[0], "("), marks[0])
		if !opens {
			continue
		}
		closes := func(word string) bool { return strings.HasSuffix(strings.TrimRight(word, punctuation+")"), marks[1]) }
		return slices.IndexFunc(slices.Concat([]string{first}, typed[1:]), closes) + 1
	}
	return 0
}

func (p *parser) isQuoted(i int) bool {
	return i < len(p.words) && strings.HasPrefix(p.words[i], quoteMark)
}

// takeQuoted reads words in quotes, and returns them without the quotes.
func (p *parser) takeQuoted() string {
	if !p.isQuoted(0) || quotedLength(p.typed) == 0 {
		return ""
	}
	quotation := []rune(strings.Trim(p.skip(quotedLength(p.typed)), "()"+punctuation))
	return strings.TrimSpace(string(quotation[1 : len(quotation)-1]))
}

// skip drops n words, and returns them as typed.
func (p *parser) skip(n int) string {
	taken := strings.Join(p.typed[:n], " ")
	p.typed = p.typed[n:]
	p.words = p.words[n:]
	return strings.TrimRight(taken, punctuation)
}

// take consumes the first of the phrases that comes next, and returns it.
func (p *parser) take(phrases ...string) string {
	for _, phrase := range phrases {
		if n := english.Starts(p.words, strings.ToLower(phrase)); n > 0 {
			p.skip(n)
			return phrase
		}
	}
	return ""
}

// lengthOf returns how many words the first of the phrases that comes next has, or 0.
func (p *parser) lengthOf(phrases ...string) int {
	ahead := *p
	return len(strings.Fields(ahead.take(phrases...)))
}

// part returns a copy of the parser that has only some of the words.
func (p *parser) part(from, to int) parser {
	part := *p
	part.words = p.words[from:to]
	part.typed = p.typed[from:to]
	return part
}

func containsAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}
