// Package sentence reads a request in English, such as "tell me when PR #482 is merged". There are two kinds.
//
// A watch has a target and a state, joined by if, when, until or the like, and perhaps a time and a cadence. Its
// parts may come in any order, but every word has to be a part or a known filler.
//
// Any other sentence is a reminder: free text, with a time or a rhythm before it, after it or in it.
package sentence

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"keeptime/internal/base/text"
	"keeptime/internal/schedule"
	"keeptime/internal/schedule/spoken"
)

const maxLength = 1000

// Subject is what a sentence is about.
type Subject int

// The subjects.
const (
	AboutText Subject = iota // a reminder
	AboutWatch
)

// Request is what a sentence asks for.
type Request struct {
	Subject Subject
	Text    string // what to be reminded of; a watch may have none
	Watch   Watch  // for AboutWatch
	Once    bool   // the watch waits for one event, and does not repeat

	// Each of these is zero if the sentence does not say.
	After    time.Time       // when to start
	Repeat   schedule.Repeat // when to fire, by the calendar
	Cadence  time.Duration   // how often to fire, if not by the calendar
	Lifetime time.Duration   // how long to go on
	Until    time.Time       // when to stop
	Times    int             // how often to fire in all
}

// Parse reads a sentence. It refuses one that it understands only in part, because a guess could watch the wrong thing.
func Parse(typed string, now time.Time) (Request, error) {
	if utf8.RuneCountInString(typed) > maxLength {
		return Request{}, fmt.Errorf("it is longer than the limit of %d characters", maxLength)
	}
	p := parser{now: now}
	for word := range strings.FieldsSeq(strings.ReplaceAll(text.Shorten(text.Printable(typed), maxLength+1), "’", "'")) {
		p.typed = append(p.typed, word)
		p.words = append(p.words, spoken.Respell(spoken.Lower(strings.TrimRight(word, ".,!?;:"))))
	}
	return p.parse()
}
