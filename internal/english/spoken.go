// Package english reads times as people say them in English: "tomorrow at half past 3", "every other Friday until May".
//
// A time is said in pieces, such as a day, a clock time or a zone, in any order. Parts.Take collects them one by one,
// and Parts.Resolve then works out what they mean together. Words are in lower case, with no punctuation at their end.
package english

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Setting is what the words are read against.
type Setting struct {
	Now  time.Time                        // carries the speaker's zone
	Zone func(name string) *time.Location // finds a zone by its name or city, or returns nil
}

// Kind is what a piece says.
type Kind int

// The kinds of piece.
const (
	Moment   Kind = iota // "tomorrow", "at 3", "in an hour"
	Rhythm               // "every day", "on Mondays"
	Limit                // "starting Monday", "until June", "except Fridays", "from 9 to 5"
	Lifetime             // "for 2 weeks"
	Count                // "5 times"
)

// Parts holds the pieces read so far. The zero value is empty, and a copy is independent of its original.
type Parts struct {
	said []string // the words that were read

	days
	clocks   []clock
	dayParts []dayPart
	zone     *time.Location
	distance span // "in 2 hours"
	shift    span // "10 minutes before"
	now      bool
	deadline bool // the time came after "by"

	rhythm
	start, end *Parts
	through    bool // the end is included, even if it is a whole week or month
	lifetime   span
	count      int

	fault *Refusal // a piece was recognised, but has no one meaning
}

// Refusal says why words have no one meaning.
type Refusal struct {
	Words string // as they were said
	Why   string // continues a sentence that starts with the words
	Try   string // a time that is understood
}

func (r *Refusal) Error() string {
	return fmt.Sprintf("%q %s; say it like %q", r.Words, r.Why, r.Try)
}

// Take reads one piece from the start of words, and says how many words that took. It takes none if they start
// otherwise, or if they say again what is already known, such as a second day.
func (p *Parts) Take(words []string, in Setting) (used int, kind Kind) {
	r := reader{Parts: *p, Setting: in, words: words}
	switch {
	case r.first((*reader).readCount):
		kind = Count
	case r.first((*reader).readLifetime):
		kind = Lifetime
	case r.first((*reader).readWindow, (*reader).readStart, (*reader).readEnd, (*reader).readExcept):
		kind = Limit
	case !r.first((*reader).readRhythm, (*reader).readMoment):
		return 0, Moment
	case r.repeats && !p.repeats || r.unit != p.unit:
		kind = Rhythm
	}
	used = len(words) - len(r.words)
	*p = r.Parts
	p.said = slices.Concat(p.said, words[:used])
	return used, kind
}

// TakeAll reads pieces for as long as there are any, and says how many words that took.
func (p *Parts) TakeAll(words []string, in Setting) int {
	total := 0
	for {
		used, _ := p.Take(words[total:], in)
		if used == 0 {
			return total
		}
		total += used
	}
}

// Said returns the words that were read.
func (p *Parts) Said() string { return strings.Join(p.said, " ") }

// Repeats reports whether a rhythm was read.
func (p *Parts) Repeats() bool { return p.repeats }

// IsDeadline reports whether the time came after "by".
func (p *Parts) IsDeadline() bool { return p.deadline }

// NamesHours reports whether a rhythm says when in the day it fires.
func (p *Parts) NamesHours() bool {
	return len(p.clocks)+len(p.dayParts) > 0 || p.unit.exact != 0
}

// HasClock reports whether a time of day, or a distance in hours or minutes, was read.
func (p *Parts) HasClock() bool { return len(p.clocks) > 0 || p.distance.exact != 0 }

// HasLimit reports whether a start, an end, a count or an exception was read, which only a rhythm can have.
func (p *Parts) HasLimit() bool {
	return p.start != nil || p.end != nil || !p.lifetime.isZero() || p.count != 0 || p.except != 0 || len(p.window) > 0 || p.onTheHour
}

// HasDay reports whether a day was named.
func (p *Parts) HasDay() bool { return p.hasDay() }

// HasStretch reports whether a stretch of days, such as "next week" or "in March", was read.
func (p *Parts) HasStretch() bool { return !p.from.IsZero() || p.month != 0 && p.unit.months != 12 }

// IsDistance reports whether a distance, such as "in 2 days", was read.
func (p *Parts) IsDistance() bool { return !p.distance.isZero() }

// Lifetime is about how long "for 2 weeks" is, or 0.
func (p *Parts) Lifetime() time.Duration { return p.lifetime.roughly() }

func (p *Parts) refuse(why, try string) *Refusal {
	return &Refusal{Words: p.Said(), Why: why, Try: try}
}

// reader takes words off the front, and notes what they said. A method named read… reports whether it read a piece.
// If it did not, it may leave the reader in any state, so call it through first.
type reader struct {
	Parts
	Setting
	words []string
}

// first keeps what the first successful method has read.
func (r *reader) first(methods ...func(*reader) bool) bool {
	for _, read := range methods {
		trial := *r
		if read(&trial) {
			*r = trial
			return true
		}
	}
	return false
}

// readMoment reads one piece of a single time.
func (r *reader) readMoment() bool {
	r.take("sometime", "some time", "some day", "any day")
	if r.take("by", "no later than") {
		r.deadline = true
	}
	return r.first((*reader).readShift, (*reader).readDistance, (*reader).readDayPart, (*reader).readDay, (*reader).readClocks, (*reader).readZone)
}

// peek returns the word i places ahead, or "" past the end.
func (r *reader) peek(i int) string {
	if i < len(r.words) {
		return r.words[i]
	}
	return ""
}

// skip drops n words. It returns true, so that it can end a condition.
func (r *reader) skip(n int) bool {
	r.words = r.words[n:]
	return true
}

// sees reports whether one of the phrases comes next.
func (r *reader) sees(phrases ...string) bool { return Starts(r.words, phrases...) > 0 }

// take drops the first of the phrases that comes next.
func (r *reader) take(phrases ...string) bool {
	n := Starts(r.words, phrases...)
	return n > 0 && r.skip(n)
}

// doubt notes that a piece has no one meaning. It returns true, because the piece was read.
func (r *reader) doubt(why, try string) bool {
	r.fault = &Refusal{Why: why, Try: try}
	return true
}

// Starts returns the number of words in the first of the phrases that words start with, or 0.
func Starts(words []string, phrases ...string) int {
	for _, phrase := range phrases {
		if len(words) == 0 || !strings.HasPrefix(phrase, words[0]) {
			continue
		}
		wanted := strings.Fields(phrase)
		if len(words) >= len(wanted) && slices.Equal(words[:len(wanted)], wanted) {
			return len(wanted)
		}
	}
	return 0
}

// Lower puts a word in small letters, but for the M of 1M, which may stand for months.
func Lower(typed string) string {
	if capitalM().MatchString(typed) {
		return typed
	}
	return strings.ToLower(typed)
}

// Word turns a word as typed into the form that this package reads.
func Word(typed string) string {
	return Respell(Lower(strings.TrimLeft(strings.TrimRight(typed, ".,!?;:)"), "(")))
}

// Words splits a phrase, and applies Word to each part.
func Words(phrase string) []string {
	words := strings.Fields(phrase)
	for i, word := range words {
		words[i] = Word(word)
	}
	return words
}
