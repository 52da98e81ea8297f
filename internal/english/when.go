// Package english reads times as people write and say them, and puts schedules into words. It is pure.
//
// A time such as "every other Friday at half past 3 until May" is said in pieces, in any order. A When collects them
// by the rules of one closed grammar, and When.Resolve then works out what they mean together.
package english

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"keeptime/internal/english/grammar"
)

// When holds the pieces that have been read of a time or a rhythm. A copy is independent of its original.
type When struct {
	now  time.Time // carries the speaker's zone
	said grammar.Words

	days
	clocks   []clock
	dayParts []dayPart
	zone     *time.Location
	distance span // "in 2 hours"
	shift    span // "10 minutes before"
	atOnce   bool // "now"
	deadline bool // the time came after "by"

	rhythm
	limits

	fault *fault // a piece was recognised, but has no one meaning
}

// fault holds the arguments of refuse, until all the words that it quotes have been read.
type fault struct{ why, try string }

// refuse says why the words have no one meaning, and gives a time that is understood.
func (w When) refuse(why, try string) error {
	return fmt.Errorf("%q %s; say it like %q", w.said.Plain(), why, try)
}

// Piece is a kind of piece, written as the pattern that reads it.
type Piece string

// The kinds of piece.
const (
	Count    Piece = "<count>"    // "5 times"
	Lifetime Piece = "<lifetime>" // "for 2 weeks"
	Limit    Piece = "<limit>"    // "starting Monday", "until June", "except Fridays", "from 9 to 5"
	Timing   Piece = "<timing>"   // "tomorrow", "at 3", "in an hour", "every day"
)

// NewWhen returns a When that has read nothing. now carries the speaker's zone.
func NewWhen(now time.Time) When { return When{now: now} }

// ReadWhen reads pieces from the start of words for as long as there are any.
func ReadWhen(words grammar.Words, now time.Time) When {
	w := NewWhen(now)
	w.TakeAll(words)
	return w
}

// Take reads one piece from the start of words, and says how many words that took. It takes none if they start
// otherwise, or if they say again what is already known, such as a second day.
func (w *When) Take(words grammar.Words) (n int, kind Piece) {
	for _, kind := range []Piece{Count, Lifetime, Limit, Timing} {
		r := reader{When: *w}
		if n := timeGrammar().Read(string(kind), words, &r); n > 0 {
			*w = r.When
			w.said = slices.Concat(w.said, words[:n])
			return n, kind
		}
	}
	return 0, ""
}

// TakeAll reads pieces for as long as there are any, and says how many words that took.
func (w *When) TakeAll(words grammar.Words) int {
	n, _ := w.Take(words)
	if n == 0 {
		return 0
	}
	return n + w.TakeAll(words[n:])
}

// Said returns the words that were read.
func (w When) Said() grammar.Words { return w.said }

// IsComplete reports whether the pieces are one time or one rhythm. Only a rhythm can have a limit, and in "every day
// for 10 minutes" the length is too short to be the rhythm's.
func (w When) IsComplete() bool {
	if w.repeats {
		return w.lifetime.isZero() || w.lifetime.roughly() >= w.period()
	}
	return len(w.said) > 0 && !w.hasLimit()
}

// Repeats reports whether a rhythm was read.
func (w When) Repeats() bool { return w.repeats }

// IsDeadline reports whether the time came after "by".
func (w When) IsDeadline() bool { return w.deadline }

// IsDistance reports whether a distance, such as "in 2 days", was read.
func (w When) IsDistance() bool { return !w.distance.isZero() }

// HasClock reports whether a time of day, or a distance in hours or minutes, was read.
func (w When) HasClock() bool { return len(w.clocks) > 0 || w.distance.exact != 0 }

// HasDays reports whether a day was named, or a stretch of days such as "next week" or "in March".
func (w When) HasDays() bool { return w.hasDay() || w.hasStretch() }

func (w When) hasStretch() bool { return !w.from.IsZero() || w.month != 0 && w.unit.months != 12 }

func (w When) hasTimeOfDay() bool { return len(w.clocks)+len(w.dayParts) > 0 }

func (w When) hasMoment() bool {
	return w.onCalendar() || w.hasTimeOfDay() || w.IsDistance() || w.atOnce
}

// reader is the state on which the rules work. A rule such as <number> leaves its value in one of the fields below
// When, for the rule around it to use.
type reader struct {
	When

	number, minutes     int
	amount              float64
	measure, term, span span // "hours", "2 hours", and "2 hours 30 minutes"
	hour                writtenHour
	clock               clock
	placeList           []int
	dayList             weekdayList
}

type (
	rules  = grammar.Grammar[reader]
	action = func(*reader) bool
)

var timeGrammar = sync.OnceValue(func() rules {
	g := rules{}
	g.Rule("timing", "<rhythm>|<moment>")
	g.Rule("moment", "[sometime|some time|some day|any day] [<by>] (<day part>|<day>|<shift>|<distance>|<clocks>|<zone>)")
	g.Rule("by", "by|no later than", func(r *reader) bool { return grammar.Set(&r.deadline, true) })
	// A rule whose name starts with "if" takes no words. It tests what has been read so far.
	g.Rule("if repeating", "", func(r *reader) bool { return r.repeats })
	g.Rule("if deadline", "", func(r *reader) bool { return r.deadline })
	g.Rule("if day", "", func(r *reader) bool { return r.hasDay() })
	g.Rule("if monthly", "", func(r *reader) bool { return r.unit.months > 0 })
	g.Scan("zone", (*reader).scanZone)
	for _, add := range []func(rules){
		addNumbers, addSpans, addClocks, addDayParts, addDays, addDates, addStretches, addWeekdays, addRhythms, addLimits,
	} {
		add(g)
	}
	return g
})

// doubt is the action for a piece that is recognised, but has no one meaning.
func doubt(why, try string) action {
	return func(r *reader) bool { return grammar.Set(&r.fault, &fault{why, try}) }
}
