// Package sentence turns a request in English into the flags of `obligations-check add`. It is pure, and its
// grammar is closed:
//
//	reminder = [request] WHEN [to] TEXT | [request] [to] TEXT WHEN
//	watch    = a target and a state, joined by if, when or until, with perhaps a WHEN and a TEXT
//
// Package english reads a WHEN whole. A TEXT is kept word for word, and nothing is ever taken from it: what it holds
// can only raise a doubt. A sentence in doubt comes back with each of its readings, for its author to choose from.
package sentence

import (
	"fmt"
	"time"
	"unicode/utf8"

	"keeptime/internal/english/grammar"
)

const maxLength = 1000

// Options are the values of the flags of `add` with the same names. An empty one is not given.
type Options struct {
	PR, Issue, Jira, Repo         string
	When, Whenever, Until, Status string
	Reviewer, Base                string
	Text, Message                 string
	At, After, Every              string
	Expires, MaxFires, Cooldown   string

	// EndsWithCause asks for an --expires-if that holds once there is nothing left to nudge about.
	EndsWithCause bool
}

// Meaning is what a sentence may ask for. With no Doubt, it has exactly one reading.
type Meaning struct {
	Readings []Options
	Doubt    string // why the author has to be asked
	// Text is all that a reminder would say if its time were given apart. It is "" for a watch.
	Text string
	// Untimed means that the sentence has no WHEN at all.
	Untimed bool
	// MaybeKeys look like Jira keys, as GPT-6 does, in a sentence that does not show them to be any.
	MaybeKeys []string
}

// Parse reads a sentence. now carries the author's zone.
func Parse(typed string, now time.Time) (Meaning, error) {
	if utf8.RuneCountInString(typed) > maxLength {
		return Meaning{}, fmt.Errorf("it is longer than the limit of %d characters", maxLength)
	}
	words := grammar.Split(typed)
	if r := newWatchReader(words, now); r.isWatch() {
		return r.parse()
	}
	return parseReminder(words, now)
}
