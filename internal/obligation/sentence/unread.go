package sentence

import (
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/schedule"
	"keeptime/internal/schedule/spoken"
)

// What a sentence does not say has a default: today, 09:00, once, no end, the owner's zone. This file finds words in
// the text that do say it, in a way that the grammar does not know, so that "call gran at 9 on her birthday" does not
// fire tonight. Such words end a part of the text: "the Q2 budget" and "work on my birthday speech" name no day.

const longestTail = 6

var (
	// dayLeads come before an occasion.
	dayLeads = []string{"on", "over", "during", "in", "most", "next", "following", "this"}
	// limitWords start an end, a start or an exception of a rhythm.
	limitWords = []string{
		"skip", "skipping", "stop", "stopping", "end", "ends", "ending", "start", "starts", "starting", "beginning", "no", "not", "minus",
		"without", "w/o", "through", "thru", "during", "from", "this", "odd", "even", "up",
	}
)

// tail is the last few words of a part of the text. A part ends at a pause, at a time that was read, or with the sentence.
type tail struct {
	start   int      // its index in the sentence
	words   []string // without brackets
	bound   bool     // see isBound
	aside   bool     // it is a whole part, after a comma or in brackets
	touches bool     // a time that was read comes just before or after it
}

func (t tail) last() string { return t.words[len(t.words)-1] }

// refuseUnreadTime refuses a sentence whose text seems to say something of the time that was left open.
func (r *reminder) refuseUnreadTime() error {
	for _, t := range r.tails() {
		var what, try string
		switch {
		case r.repeats() && t.limitsRhythm():
			what, try = "a limit", "every day at 9am except weekends until June 30"
		case containsAny(r.words[:t.start], clauseWords):
			continue
		case t.namesRhythm():
			what, try = "how often", "every Monday and Thursday at 9am"
		case !r.when.HasDay() && !r.when.IsDistance() && t.namesDay():
			what, try = "a day", "on April 16 at 3pm"
		case !r.when.HasClock() && t.namesClock(), t.touches && len(t.words) == 1 && isMisspelt(t.last(), longDayParts):
			what, try = "a time of day", "tomorrow at 3pm"
		case r.when.HasClock() && !r.when.HasZone() && r.namesZone(t):
			what, try = "a zone", "at 3pm Tokyo time"
		default:
			continue
		}
		return &spoken.Refusal{
			Words: strings.Trim(strings.Join(r.typed[t.start:t.start+len(t.words)], " "), "().,!?;:"),
			Why:   "seems to say " + what + ", and was not understood (if it is part of the text, put it in double quotes)",
			Try:   try,
		}
	}
	return nil
}

// refuseUnreadAction does the same for the owner's own text in a watch, which is the first n words. The rest are times.
func (p *parser) refuseUnreadAction(n int, when spoken.Parts) error {
	action := *p
	action.when = when
	r := reminder{parser: &action, used: make([]bool, len(p.words)), connector: "to"}
	r.use(n, len(p.words)-n)
	for i := range n {
		rest := p.words[i:n]
		isWait := len(rest) == 2 && rest[1] == "later" && spanEnd().MatchString(rest[0]) ||
			len(rest) == 3 && spoken.Starts(rest, "the next", "the following") > 0 && slices.Contains(periodWords, rest[2]) && !r.isBound(i)
		if isWait {
			return fmt.Errorf("%q is a wait after an event, which cannot be kept; leave it out to be told at once", strings.Join(rest, " "))
		}
		if r.repeats() && spoken.Starts(rest, exceptions...) > 0 {
			return r.refuse(i, n, "was not understood as a time")
		}
	}
	return r.refuseUnreadTime()
}

// tails returns the tails of each part of the text, the longest first.
func (r *reminder) tails() []tail {
	var tails []tail
	first := r.first // of the part
	for i := r.first; i < len(r.words); i++ {
		if r.used[i] || r.isQuoted(i) {
			first = i + 1
			continue
		}
		end := i + 1
		timeNext := end < len(r.words) && r.used[end]
		if end < len(r.words) && !timeNext && !r.pausesAfter(i) && r.typed[end][0] != '(' {
			continue
		}
		for start := max(first, end-longestTail); start < end; start++ {
			inText := start > r.first
			tails = append(tails, tail{
				start:   start,
				words:   spoken.Words(strings.Join(r.typed[start:end], " ")),
				bound:   r.isBound(start) || !inText && r.connector != "",
				aside:   inText && start == first && (r.pausesAfter(start-1) || r.typed[start][0] == '('),
				touches: timeNext || inText && r.used[start-1],
			})
		}
		first = end
	}
	return tails
}

// limitsRhythm finds "skip next week", "through Q1", "for a few weeks", "odd weeks only" and "x5".
func (t tail) limitsRhythm() bool {
	switch first := t.words[0]; {
	case t.aside && slices.ContainsFunc(t.words, isCalendarWord) && (t.last() == "only" || t.last() == "off"):
		return true
	case t.bound:
		return false
	case len(t.words) == 1:
		return timesLike().MatchString(first)
	case first == "for":
		// A number of days or weeks was read already, and found to be shorter than the rhythm.
		vague := containsAny(t.words, []string{"few", "several", "some", "more", "another"}) && isCalendarWord(t.last())
		return vague || spoken.Starts(t.words, "for the rest of") > 0 || slices.Contains([]string{"sprints", "semester", "while"}, t.last())
	case first == "max":
		return len(t.words) == 2 && spoken.IsNumber(t.last())
	case first == "in":
		return len(t.words) <= 3 && slices.Contains(occasions, t.last()) && !slices.Contains(periodWords, t.last())
	case first == "up" && t.words[1] != "to":
		return false
	case slices.Contains(limitWords, first):
		// "Start the day" and "go through my week" are things to do.
		isThing := len(t.words) > 2 && slices.Contains([]string{"the", "my"}, t.words[len(t.words)-2]) && slices.Contains(periodWords, t.last())
		return !isThing && !slices.Contains(t.words, "for") && (isCalendarWord(t.last()) || endsInDate(t.words))
	}
	return false
}

// namesRhythm finds "2x a day", "3x/week", "bi-monthly" and "all week".
func (t tail) namesRhythm() bool {
	if t.bound {
		return false
	}
	if len(t.words) == 1 {
		return rhythmLike().MatchString(t.last())
	}
	if timesLike().MatchString(t.words[0]) {
		return len(t.words) <= 3 && slices.Contains(periodWords, t.last())
	}
	return spoken.Starts(t.words, "all week", "all month", "all year", "ea day", "ev day", "ever day") == len(t.words)
}

// namesDay finds "on her birthday", "in Q2", "5jan", "week 42" and "Thrusday".
func (t tail) namesDay() bool {
	first, last := t.words[0], t.last()
	switch {
	case isMisspelt(first, longDayWords) && (len(t.words) == 1 || !t.bound):
		return true
	case !slices.Contains(dayLeads, first) || len(t.words) == 1:
		isDay := len(t.words) == 1 && isUnknownDay(first) || len(t.words) <= 3 && isDate(t.words)
		return isDay && t.touches && !t.bound
	case len(t.words) > 4, t.words[1] == "to", t.bound && (first == "next" || first == "this"):
		return false
	case (last == "day" || last == "night") && first != "during" && containsAny(t.words, []string{"the", "my", "last"}):
		return false // "reflect on my day" and "sign in for the day" are things to do
	case first == "on" && len(t.words) == 2:
		if slices.Contains([]string{"mo", "tu", "we", "th", "fr", "sa", "su"}, last) || shortDateLike().MatchString(last) {
			return true
		}
	case first == "on" && len(t.words) == 3 && t.words[1] == "the" && spoken.IsNumber(last):
		return true
	case first == "in" && len(t.words) == 3 && spoken.IsNumber(t.words[1]):
		return last == "sprints" || isMisspelt(last, longUnits)
	}
	if first == "next" || first == "this" {
		return t.touches && (isOccasion(last) || slices.Contains(terms, last))
	}
	return isOccasion(last) || isUnknownDay(last) || endsInDate(t.words)
}

// namesClock finds "4-5pm", "at 4;30", "1500Z" and "after 3".
func (t tail) namesClock() bool {
	if t.bound {
		return false
	}
	if len(t.words) == 1 {
		return oddClockLike().MatchString(t.last())
	}
	if t.words[0] == "at" && t.last() == "past" {
		return true
	}
	n := spoken.Starts(t.words, "at", "after", "before", "earlier than", "later than")
	return n > 0 && n == len(t.words)-1 && hourLike().MatchString(t.last())
}

// namesZone finds "PST" and "Tokyo time" away from the clock time. "PT" and "mountain" are more often other things.
func (r *reminder) namesZone(t tail) bool {
	when := r.when
	if t.bound || when.TakeAll(t.words, schedule.SpokenAt(r.now)) < len(t.words) || !when.HasZone() {
		return false
	}
	if len(t.words) == 1 {
		return len(t.last()) == 3 || len(t.last()) == 4
	}
	return t.words[0] != "my" && t.words[0] != "our"
}
