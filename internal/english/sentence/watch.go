package sentence

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/internal/english"
)

// watchParts is what the parser has read of a watch.
type watchParts struct {
	said     []string // every word of it
	when     english.Parts
	doubt    string
	watches  bool // it has one of watchVerbs
	nags     bool // it has one of naggings
	hasState bool
	restated bool // the next phrase follows "or if"
	tickets  bool // it speaks of tickets
	// Each of these says that the sentence has that word.
	still, either, neither, all bool
}

// takeCadence reads how often to fire, such as "daily" or "every Monday".
func (p *parser) takeCadence() bool { return p.takePiece(english.Rhythm) }

// takeTime reads any other piece of a time: "tomorrow", "by Friday", "until June" or "for 2 days". After a state, "for
// 2 days" would say how long that has lasted.
func (p *parser) takeTime() bool {
	return p.takePiece(english.Moment, english.Limit, english.Count) || !p.hasState && p.takePiece(english.Lifetime)
}

func (p *parser) takePiece(kinds ...english.Kind) bool {
	when := p.when
	used, kind := when.Take(p.words, english.SpokenAt(p.now))
	if used == 0 || !slices.Contains(kinds, kind) {
		return false
	}
	p.when = when
	p.skip(used)
	return true
}

// repeats reports whether the sentence has said how often to fire.
func (p *parser) repeats() bool { return p.when.Repeats() }

// isWatch reports whether the sentence names a target, and a condition on it or a wish to watch it.
func (p *parser) isWatch() bool {
	targets := p.targets()
	if len(targets) == 0 {
		return false
	}
	if at, _ := p.findJoiner(); at >= 0 {
		// "To check if it is merged" is something to do, and "after the sprint demo" is no condition.
		asks := at > 1 && slices.Contains([]string{"check", "see", "ask", "verify", "confirm", "out"}, p.words[at-1]) && p.words[at] == "if"
		asks = asks || slices.Contains(p.words[max(0, at-2):at], "ask") && (p.words[at] == "if" || p.words[at] == "when")
		rest := *p
		rest.skip(at + 1)
		_, err := rest.readPhrases(Targets{List: targets})
		return !asks && (p.words[at] != "after" || err == nil)
	}
	ahead := *p
	ahead.takeLead()
	// "Remind me to watch #482 tomorrow" names something to do.
	lead := p.words[:len(p.words)-len(ahead.words)]
	if slices.Contains(lead, "to") && !slices.Contains(lead, "subscribe") {
		return false
	}
	aboutTickets := targets[0].Kind == Sprint && slices.ContainsFunc(p.words, func(w string) bool { return slices.Contains(ticketWords, w) })
	if ahead.watches || ahead.asksWhatIsLeft() || aboutTickets && !slices.Contains(p.words, "to") {
		return true
	}
	phrases, err := ahead.readPhrases(Targets{List: targets})
	return err == nil && slices.ContainsFunc(phrases, func(ph phrase) bool {
		return ph.test.State.IsChange() || targets[0].Kind == Sprint && ph.test.State != "" && ahead.tickets || ph.test.Not
	})
}

var whatIsLeft = []string{"what's left in", "what is left in"}

func (p *parser) asksWhatIsLeft() bool { return p.lengthOf(whatIsLeft...) > 0 }

// findJoiner returns the index of the word that starts the condition, or -1. "Once a day" and "until Friday" start none.
func (p *parser) findJoiner() (int, string) {
	for i := range p.words {
		rest := *p
		rest.skip(i)
		timed := rest
		joiner := rest.take(joiners()...)
		if joiner != "" && (slices.Contains(eachJoiners, joiner) || !timed.takeCadence() && !timed.takeTime()) {
			return i, joiner
		}
	}
	return -1, ""
}

// takeLead reads the words that ask for a watch and name its targets, as in "keep an eye on #482 and tell me".
func (p *parser) takeLead() (named Targets) {
	var listed Kind
	for len(p.words) > 0 {
		if p.takeCadence() || p.takeTime() {
			continue
		}
		if target, ok := p.takeTarget(listed); ok {
			named.List = append(named.List, target)
			listed = target.Kind
			continue
		}
		switch {
		case p.take(naggings...) != "":
			p.nags = true
		case p.take(tellings...) != "", p.take(leadFillers...) != "":
		case p.take(watchVerbs...) != "":
			p.watches = true
		case len(named.List) > 0 && p.take("or") != "":
			named.Any = true
		default:
			return named
		}
	}
	return named
}

// readAction reads all the words on one side of the condition. It returns the targets that they name, and the owner's
// own text if they say what to be reminded of.
func (p *parser) readAction() (named Targets, own string, err error) {
	lead := *p
	named = lead.takeLead()
	if len(lead.words) == 0 {
		*p = lead
		return named, "", nil
	}
	// The text starts at "to". Go back to one that takeLead has taken, as in "to check the logs".
	used := len(p.words) - len(lead.words)
	start := slices.IndexFunc(p.words[:used+1], func(w string) bool { return slices.Contains([]string{"to", "so", "that", "about"}, w) })
	if start < 0 {
		return named, "", lead.notUnderstood()
	}
	// In "I want to know", the "to" starts no text.
	if at := p.part(start, len(p.words)); at.lengthOf(tellings...) > 0 {
		return named, "", lead.notUnderstood()
	}
	before := p.part(0, start)
	named = before.takeLead()
	before.words = p.words[start:]
	before.typed = p.typed[start:]
	*p = before
	p.take("so that i can", "so i can", "so we can", "so that", "so", "to", "that", "about")
	body := p.withoutThanks()
	text, when := body.cutLastWhen()
	if len(text.words) == 0 {
		return named, "", p.notUnderstood()
	}
	p.skip(len(p.words))
	doubt := text.timeInText(strings.Fields(p.when.Said() + " " + strings.Join(when, " ")))
	if len(when) > 0 {
		doubt = cmp.Or(doubt, text.claimsTime(when, ""))
	}
	if doubt != "" {
		p.doubt, text = doubt, body
	} else if p.when.TakeAll(when, english.SpokenAt(p.now)) < len(when) {
		return named, "", fmt.Errorf(`%q is a second time; put the time first, and the text in quotes`, strings.Join(when, " "))
	}
	if at, joiner := text.findJoiner(); at >= 0 {
		return named, "", fmt.Errorf(`%q starts a second condition; join the two by "and" or "or"`, joiner)
	}
	if len(named.List) == 0 {
		named.List = text.targets()
	}
	return named, text.text(), nil
}

func (p *parser) parseWatch() (Meaning, error) {
	p.said = p.words
	at, joiner := p.findJoiner()
	if at < 0 {
		return p.parseUnjoined()
	}
	if strings.HasSuffix(joiner, "after") && at > 0 && spanEnd().MatchString(p.words[at-1]) {
		return Meaning{}, errors.New(`a wait "after" an event cannot be kept; say "when", as in "remind me to deploy when #482 is merged"`)
	}
	condition := p.part(at+len(strings.Fields(joiner)), len(p.words))
	*p = p.part(0, at)
	named, own, err := p.readAction()
	if err != nil {
		return Meaning{}, err
	}
	p.words = condition.words
	p.typed = condition.typed
	return p.readCondition(joiner, named, own)
}

// parseUnjoined reads a watch with no joiner: "watch #482", "watch #482 for conflicts", or "nudge me daily about
// unstarted tickets in my sprint".
func (p *parser) parseUnjoined() (Meaning, error) {
	named := p.takeLead()
	if p.asksWhatIsLeft() && p.when.Said() != "" {
		p.take(whatIsLeft...)
		rest := newParser("unfinished tickets in", p.now)
		p.words, p.typed = slices.Concat(rest.words, p.words), slices.Concat(rest.typed, p.typed)
	}
	if len(p.words) > 0 {
		// "Watch it for comments and conflicts" asks to hear of either.
		p.words = slices.Clone(p.words)
		for i, word := range p.words {
			rest := p.part(i, len(p.words))
			if word == "and" && p.watches && len(named.List) > 0 && !rest.atAction(Test{}) {
				p.words[i] = "or"
			}
		}
		return p.readCondition("if", named, "")
	}
	w := Watch{Any: true, Event: true, Each: true}
	for _, target := range named.List {
		w.Clauses = append(w.Clauses, Clause{Target: target, Tests: []Test{{State: Changed}}})
	}
	if err := w.Complete(); err != nil {
		return Meaning{}, err
	}
	return p.watchMeaning(w, "", false)
}

// readCondition reads the rest of a sentence, after its joiner.
func (p *parser) readCondition(joiner string, named Targets, own string) (Meaning, error) {
	phrases, err := p.readPhrases(named)
	if err != nil {
		return Meaning{}, err
	}
	p.hasState = false // "for a week" is now about the messages
	namedAfter, ownAfter, err := p.readAction()
	if err != nil {
		return Meaning{}, err
	}
	if len(named.List) == 0 {
		named = namedAfter
	}
	w, err := p.combine(phrases, named)
	if err != nil {
		return Meaning{}, err
	}
	if err := p.checkSprint(w, phrases, joiner); err != nil {
		return Meaning{}, err
	}
	// "Nudge me until it is merged" fires while it is not merged.
	until := slices.Contains(untilJoiners, joiner)
	nudges := joiner == "unless" || until && (!p.watches || p.nags || p.repeats())
	if nudges {
		w.negate()
	}
	if err := w.Complete(); err != nil {
		return Meaning{}, err
	}
	ended := slices.ContainsFunc(phrases, func(ph phrase) bool { return ph.ended })
	lacks := w.Has(func(t Test) bool { return t.Not })
	if p.when.IsDeadline() && !lacks && !p.still && !nudges && !slices.ContainsFunc(phrases, func(ph phrase) bool { return ph.denied }) {
		return Meaning{}, errors.New(`"by" needs something that has not happened by then, as in "if #482 is not merged by Friday"`)
	}
	waits := until || slices.Contains(eventJoiners, joiner)
	if waits && !nudges && !p.still && !p.when.IsDeadline() && !ended && w.Has(func(t Test) bool { return t == Test{State: Reviewed, Not: true} }) {
		return Meaning{}, errors.New(`"when" with a lack of reviews is true at once; say "when #482 is ready for review", or "if it is not reviewed by Friday"`)
	}
	switch {
	case nudges, p.still, w.Clauses[0].Target.Kind == Sprint, strings.HasSuffix(joiner, "long as"), joiner == "while":
	case slices.Contains(eachJoiners, joiner), !waits && w.Has(func(t Test) bool { return t.State.IsChange() && t.State != Reopened }), w.Has(func(t Test) bool { return t.State == Changed }) && own+ownAfter == "":
		w.Event = true
		w.Each = true
	case p.repeats():
	case waits:
		w.Event = ended || !p.when.IsDeadline()
	default:
		// "If it is failing" is a state, which is nudged about while it lasts. "If it fails" is news.
		w.Event = ended || !lacks && !slices.Contains(p.said, "failing")
	}
	return p.watchMeaning(w, strings.Trim(own+"; "+ownAfter, "; "), w.Event && !w.Each && !p.repeats())
}

// checkSprint allows only the question whether the sprint has tickets in a status.
func (p *parser) checkSprint(w Watch, phrases []phrase, joiner string) error {
	if !slices.ContainsFunc(w.Clauses, func(c Clause) bool { return c.Target.Kind == Sprint }) {
		return nil
	}
	none := slices.Contains(p.said, "no") || slices.Contains(p.said, "everything") || slices.ContainsFunc(phrases, func(ph phrase) bool { return ph.ended })
	tickets := p.tickets || slices.Contains(p.said, "unstarted") || slices.Contains(p.said, "tickets")
	if w.Has(func(t Test) bool { return t.State == Assigned }) {
		return errors.New(`a sentence looks only at your own tickets in the sprint; for others, write --jql "project = PROJ AND sprint in openSprints() AND assignee is EMPTY"`)
	}
	if !tickets || none || p.all || len(w.Clauses) > 1 || joiner == "unless" || slices.Contains(untilJoiners, joiner) {
		return errors.New(`a sprint can be watched only for having tickets in a status, as in "if my sprint has unstarted tickets"; ` +
			`for none being left, write --jql "sprint in openSprints() AND statusCategory != Done" --predicate "result_count == 0"`)
	}
	return nil
}

// ParseStates reads the value of a flag that says what to watch targets for, such as "checks-passing" or "approved or
// merged". With until, the watch holds while they are not in that state.
func ParseStates(value string, targets Targets, until bool, now time.Time) (Watch, error) {
	words := strings.Fields(value)
	for i, word := range words {
		name := State(strings.ReplaceAll(strings.ToLower(word), "_", "-"))
		if slices.Contains(pullStates, name) || slices.Contains(sharedStates, name) {
			words[i] = strings.ReplaceAll(string(name), "-", " ")
		}
	}
	p := newParser(strings.Join(words, " "), now)
	phrases, err := p.readPhrases(targets)
	if err != nil {
		return Watch{}, err
	}
	if len(p.words) > 0 || p.when.Said() != "" {
		return Watch{}, fmt.Errorf("%q is more than a state", value)
	}
	w, err := p.combine(phrases, targets)
	if err != nil {
		return w, err
	}
	if until {
		w.negate()
	}
	w.Event = !until
	return w, w.Complete()
}
