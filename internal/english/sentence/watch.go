package sentence

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/english"
	"keeptime/internal/english/grammar"
)

// This file reads the frame of a watch: what to do, on either side of a joiner and its condition.

// isWatch reports whether the sentence names a target, and a condition on it or a wish to watch it.
func (r watchReader) isWatch() bool {
	targets := Targets{List: targetsIn(r.said)}
	if len(targets.List) == 0 {
		return false
	}
	if at, joiner := r.findJoiner(r.said); at >= 0 {
		// "To check if it is merged" is something to do, and "after the sprint demo" is no condition.
		asks := at > 1 && (r.said[at-1:].Starts("(check|see|verify|confirm|out) if") || r.said[at-2:at].Has("ask") && joiner.Starts("if|when"))
		r.words = r.said[at+1:]
		_, err := r.readPhrases(targets)
		return !asks && (!joiner.Starts("after") || err == nil)
	}
	r.takeLead()
	// "Remind me to watch #482 tomorrow" names something to do.
	if lead := r.said[:len(r.said)-len(r.words)]; lead.Has("to") && !lead.Has("subscribe") {
		return false
	}
	isSprint := targets.List[0].Kind == Sprint
	if r.has(cueWatch) || r.words.Starts(whatIsLeft) || isSprint && r.said.Has(ticketWords) && !r.said.Has("to") {
		return true
	}
	phrases, _ := r.readPhrases(targets)
	return slices.ContainsFunc(phrases, func(ph phrase) bool {
		return ph.test.State.IsChange() || ph.test.Not || isSprint && ph.test.State != "" && r.has(cueTickets)
	})
}

// findJoiner returns the words that start the condition and their position, or -1. "Once a day" and "until Friday"
// start none.
func (r *watchReader) findJoiner(words grammar.Words) (at int, joiner grammar.Words) {
	for i := range words {
		if n := words[i:].Len(joiners); n > 0 && r.sees(eachJoiners+"|!<time> "+joiners, words[i:]) {
			return i, words[i : i+n]
		}
	}
	return -1, nil
}

// takeLead reads the words that ask for a watch, and returns the targets that they name.
func (r *watchReader) takeLead() Targets {
	r.named, r.listed = Targets{}, ""
	r.take("{<lead>}")
	return r.named
}

// readAction reads all the words on one side of the condition. It returns the targets that they name, and the author's
// own text if they say what to be reminded of.
func (r *watchReader) readAction(words grammar.Words) (named Targets, own string, err error) {
	r.words = words
	lead := *r
	named = lead.takeLead()
	if len(lead.words) == 0 {
		*r = lead
		return named, "", nil
	}
	// The text starts at "to", even one that the lead has taken, as in "to check the logs". "To know" starts none.
	start := words[:len(words)-len(lead.words)+1].Index("to|so|that|about")
	if start < 0 || words[start:].Starts(tellings) {
		return named, "", notUnderstood(lead.words)
	}
	r.words = words[:start]
	named = r.takeLead()
	body := words[start:]
	body.Take("so [that] [(i|we) can]|to|that|about")
	text, err := r.readOwnText(body)
	if len(named.List) == 0 {
		named.List = targetsIn(text)
	}
	return named, asText(text), err
}

// readOwnText returns the author's text. A time at its end is the watch's, unless that is in doubt.
func (r *watchReader) readOwnText(words grammar.Words) (grammar.Words, error) {
	body := withoutThanks(words, r.now)
	text, last := cutLastWhen(body, r.now)
	if len(text) == 0 {
		return nil, notUnderstood(words)
	}
	doubt := timeInText(text, english.ReadWhen(slices.Concat(r.when.Said(), last), r.now), r.now)
	if len(last) > 0 {
		doubt = cmp.Or(doubt, claimsTime(text, last, false, r.now))
	}
	if doubt != "" {
		r.doubt, text = doubt, body
	} else if r.when.TakeAll(last) < len(last) {
		return nil, fmt.Errorf(`%q is a second time; put the time first, and the text in quotes`, last.Plain())
	}
	if at, joiner := r.findJoiner(text); at >= 0 {
		return nil, fmt.Errorf(`%q starts a second condition; join the two by "and" or "or"`, joiner.Plain())
	}
	return text, nil
}

// spanEnd is the last word of a span of time, as in "two hours after".
var spanEnd = text.Pattern(`^(\d*(min|minute|hr|hour|day|week|month)s?|\d+[mhdw]|half|morning|afternoon|evening|night|while|bit|` +
	`(mon|tues|wednes|thurs|fri|satur|sun)day)$`)

func (r *watchReader) parse() (Meaning, error) {
	at, joiner := r.findJoiner(r.said)
	if at < 0 {
		return r.parseUnjoined()
	}
	if joiner.Has("after") && spanEnd().MatchString(r.said.At(at-1).Plain) {
		return Meaning{}, errors.New(`a wait "after" an event cannot be kept; say "when", as in "remind me to deploy when #482 is merged"`)
	}
	named, own, err := r.readAction(r.said[:at])
	if err != nil {
		return Meaning{}, err
	}
	r.words = r.said[at+len(joiner):]
	return r.readCondition(joiner, named, own)
}

// parseUnjoined reads a watch with no joiner: "watch #482", "watch #482 for conflicts", or "nudge me daily about
// unstarted tickets in my sprint".
func (r *watchReader) parseUnjoined() (Meaning, error) {
	named := r.takeLead()
	if len(r.when.Said()) > 0 && r.words.Take(whatIsLeft) {
		r.words = slices.Concat(grammar.Split("unfinished tickets in"), r.words)
	}
	if len(r.words) > 0 {
		// "Watch it for comments and conflicts" asks to hear of either.
		r.words = slices.Clone(r.words)
		for i, word := range r.words {
			if word.Plain == "and" && r.has(cueWatch) && len(named.List) > 0 && !r.words[i:].Starts(actionStart) {
				r.words[i].Plain = "or"
			}
		}
		return r.readCondition(grammar.Split("if"), named, "")
	}
	w := Watch{Any: true, Event: true, Each: true}
	for _, target := range named.List {
		w.Clauses = append(w.Clauses, Clause{Target: target, Tests: []Test{{State: Changed}}})
	}
	if err := w.Complete(); err != nil {
		return Meaning{}, err
	}
	return r.meaning(w, "")
}

// readCondition reads the rest of a sentence, after its joiner.
func (r *watchReader) readCondition(joiner grammar.Words, named Targets, own string) (Meaning, error) {
	phrases, err := r.readPhrases(named)
	if err != nil {
		return Meaning{}, err
	}
	r.hasState = false
	namedAfter, ownAfter, err := r.readAction(r.words)
	if err != nil {
		return Meaning{}, err
	}
	if len(named.List) == 0 {
		named = namedAfter
	}
	own = strings.Trim(own+"; "+ownAfter, "; ")
	w, err := r.combine(phrases, named)
	if err == nil {
		err = r.checkSprint(w, phrases, joiner)
	}
	if err == nil {
		err = r.decideHowOften(&w, phrases, joiner, own != "")
	}
	if err != nil {
		return Meaning{}, err
	}
	return r.meaning(w, own)
}

// decideHowOften completes a watch, and makes it a nudge, an event that is told once, or one that is told each time.
func (r *watchReader) decideHowOften(w *Watch, phrases []phrase, joiner grammar.Words, hasText bool) error {
	// "Nudge me until it is merged" fires while it is not merged.
	until := joiner.Starts(untilJoiners)
	nudges := joiner.Starts("unless") || until && (!r.has(cueWatch) || r.has(cueNag) || r.when.Repeats())
	if nudges {
		w.negate()
	}
	if err := w.Complete(); err != nil {
		return err
	}
	ended := slices.ContainsFunc(phrases, func(ph phrase) bool { return ph.ended })
	denied := slices.ContainsFunc(phrases, func(ph phrase) bool { return ph.denied })
	lacks := w.Has(func(t Test) bool { return t.Not })
	waits := until || joiner.Starts(eventJoiners)
	switch {
	case nudges, r.has(cueStill):
	case r.when.IsDeadline() && !lacks && !denied:
		return errors.New(`"by" needs something that has not happened by then, as in "if #482 is not merged by Friday"`)
	case waits && !r.when.IsDeadline() && !ended && w.Has(func(t Test) bool { return t == Test{State: Reviewed, Not: true} }):
		return errors.New(`"when" with a lack of reviews is true at once; say "when #482 is ready for review", or "if it is not reviewed by Friday"`)
	case w.Clauses[0].Target.Kind == Sprint, joiner.Starts(whileJoiners):
	case joiner.Starts(eachJoiners), !waits && w.Has(func(t Test) bool { return t.State.IsChange() && t.State != Reopened }),
		!hasText && w.Has(func(t Test) bool { return t.State == Changed }):
		w.Event, w.Each = true, true
	case r.when.Repeats():
	case waits:
		w.Event = ended || !r.when.IsDeadline()
	default:
		// "If it is failing" is a state, which is nudged about while it lasts. "If it fails" is news.
		w.Event = ended || !lacks && !r.said.Has("failing")
	}
	return nil
}

// checkSprint allows only the question whether the sprint has tickets in a status.
func (r *watchReader) checkSprint(w Watch, phrases []phrase, joiner grammar.Words) error {
	none := r.said.Has("no|everything") || slices.ContainsFunc(phrases, func(ph phrase) bool { return ph.ended })
	tickets := r.has(cueTickets) || r.said.Has("unstarted|tickets")
	switch {
	case !slices.ContainsFunc(w.Clauses, func(c Clause) bool { return c.Target.Kind == Sprint }):
	case w.Has(func(t Test) bool { return t.State == Assigned }):
		return errors.New(`a sentence looks only at your own tickets in the sprint; for others, ` +
			`write --jql "project = PROJ AND sprint in openSprints() AND assignee is EMPTY"`)
	case !tickets || none || r.has(cueAll) || len(w.Clauses) > 1 || joiner.Starts("unless|"+untilJoiners):
		return errors.New(`a sprint can be watched only for having tickets in a status, as in "if my sprint has unstarted tickets"; ` +
			`for none being left, write --jql "sprint in openSprints() AND statusCategory != Done" --predicate "result_count == 0"`)
	}
	return nil
}
