package sentence

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/english"
)

var errMixed = errors.New(`it mixes "and" and "or" in a way that can be read twice; add two watches`)

// readPhrases reads a condition up to the end of the sentence, or up to what is to be done then. known are the targets
// that were named before it.
func (p *parser) readPhrases(known Targets) ([]phrase, error) {
	var phrases []phrase
	link := ""
	for {
		next, err := p.readPhrase(link, phrases, known)
		if err != nil {
			return nil, err
		}
		phrases = append(phrases, next)
		if len(p.words) == 0 || p.atAction(next.test) {
			return phrases, nil
		}
		link = cmp.Or(p.take(links...), ",")
		link = cmp.Or(map[string]string{"but": "and", "&": "and", "plus": "and", "and/or": "or"}[link], link)
		// "When it is merged and when it is approved" asks to hear of each.
		if p.take("if", "when", "once", "whenever") != "" {
			if link == "and" {
				return nil, errors.New(`"and when" asks for two watches; add each one, or join the states by "or" or by "and" alone`)
			}
			p.restated = true
		}
	}
}

var links = []string{"and", "or", "nor", "but", "&", "plus", "and/or"}

// atAction reports whether the words that follow say what to do, as in "…, remind me to deploy". A bare "to deploy"
// does so only after a test that it cannot be part of, as it is in "fails to merge" and "ready to test".
func (p *parser) atAction(after Test) bool {
	ahead := *p
	ahead.take("and then", "and", "then")
	if ahead.lengthOf(tellings...) > 0 && ahead.lengthOf("just") == 0 || ahead.lengthOf(naggings...) > 0 || ahead.lengthOf("so") > 0 {
		return true
	}
	complete := slices.Contains([]State{Merged, Approved, Reviewed, ChecksPassing, ReadyForReview}, after.State) || after.Value == "Done"
	if !complete || ahead.take("to") == "" || len(ahead.words) == 0 || strings.ContainsAny(ahead.words[0], "0123456789/-") {
		return false
	}
	_, isTarget := ahead.takeTarget("")
	return !isTarget && ahead.lengthOf(fillers...) == 0 && ahead.lengthOf("main", "master", "prod", "production", "staging", "develop", "me") == 0
}

// kindAhead guesses the kind of target that a phrase will be about, before all of it has been read.
func (p *parser) kindAhead(before []phrase, known Targets) Kind {
	own := *p
	if end := slices.IndexFunc(p.words, func(w string) bool { return slices.Contains(links, w) }); end >= 0 {
		own.words = p.words[:end]
		own.typed = p.typed[:end]
	}
	candidates := own.targets()
	for _, earlier := range slices.Backward(before) {
		if earlier.target.Kind != "" {
			candidates = append(candidates, earlier.target)
		}
	}
	return slices.Concat(candidates, known.List, p.targets(), []Target{{Kind: Numbered}})[0].Kind
}

// readPhrase reads one phrase. Its parts may come in any order, but every word has to be known.
func (p *parser) readPhrase(link string, before []phrase, known Targets) (phrase, error) {
	ph := phrase{link: link, whole: p.restated}
	p.restated = false
	kind := p.kindAhead(before, known)
	var previous phrase
	if len(before) > 0 {
		previous = before[len(before)-1]
	}
	start := *p
	for len(p.words) > 0 && p.lengthOf(links...) == 0 {
		hasTest := ph.test.State != ""
		used := len(start.words) - len(p.words)
		afterComma := used > 0 && strings.HasSuffix(start.typed[used-1], ",")
		if afterComma || p.nudgesUntil(ph) {
			p.hasState = false // "for 3 weeks" is now about the messages
		}
		if p.takeCadence() || p.takeTime() {
			continue
		}
		if p.atAction(ph.test) || afterComma && (hasTest || ph.target.Kind != "" && p.startsTarget(ph.target.Kind)) {
			break
		}
		if ph.target.Kind == "" {
			var listed Kind
			if used == 0 && (previous.test.State == "" || !strings.HasPrefix(p.words[0], "#")) {
				listed = previous.target.Kind
			}
			if target, ok := p.takeTarget(listed); ok {
				ph.target = target
				continue
			}
		}
		if !p.takePart(&ph, kind, previous.checks) {
			return ph, p.refusePart(ph)
		}
	}
	own := start.words[:len(start.words)-len(p.words)]
	byAll := containsAny(own, []string{"reviewers", "approvals"}) && containsAny(own, []string{"all", "both"})
	if byAll || slices.Contains(own, "i") && (ph.test.State == Commented || ph.test.State == Reviewed || ph.test.State == Approved) && !slices.Contains(own, "get") {
		return ph, asksWho(own)
	}
	if ph.test == (Test{State: Reviewed}) && slices.Contains(own, "again") {
		return ph, errors.New(`"reviewed again" would fire at once, for the earlier review; say "when #482 is approved", or "watch #482"`)
	}
	if ph.checks && ph.test.State != "" && !slices.Contains([]State{ChecksFailing, ChecksPassing, ChecksFinished}, ph.test.State) {
		return ph, errors.New(`checks can be watched for passing, failing or finishing, as in "when CI passes on #482"`)
	}
	if ph.test.State == "" && (ph.target.Kind == "" || ph.denied && !p.neither || ph.ended) {
		return ph, errNoState
	}
	if ph.status && ph.test.State == Changed {
		ph.test.State = StatusChanged
	}
	ph.test.Not = ph.test.Not != (ph.denied || ph.ended)
	return ph, nil
}

// nudgesUntil reports whether the phrase ends a rhythm with a state that lasts, as in "daily until it is merged". A
// "for 3 weeks" after that cannot say how long the state has lasted.
func (p *parser) nudgesUntil(ph phrase) bool {
	lasts := slices.Contains([]State{Merged, Closed, Approved, Reviewed}, ph.test.State) || ph.test.Value == "Done"
	return lasts && p.repeats() && containsAny(p.said, untilJoiners) && !slices.Contains(p.said, "been")
}

// refusePart says why the next words are no part of the phrase.
func (p *parser) refusePart(ph phrase) error {
	ahead := *p // with the "for" that was taken as a filler
	ahead.words = slices.Concat([]string{"for"}, p.words)
	ahead.typed = ahead.words
	switch {
	case ph.test.State == "":
	case p.words[0] == "by":
		return asksWho(p.typed)
	case ahead.takePiece(english.Lifetime):
		return fmt.Errorf(`%q could be how long the state has lasted, which cannot be watched; to keep watching that long, put it first, as in "for 3 weeks, tell me when #482 is merged"`,
			strings.Join(p.typed, " "))
	}
	return p.notUnderstood()
}

func asksWho(words []string) error {
	return fmt.Errorf(`%q asks who did it; a sentence can name one reviewer, as in "when #482 is approved by @bob"`, strings.Join(words, " "))
}

func (p *parser) startsTarget(listed Kind) bool {
	ahead := *p
	_, ok := ahead.takeTarget(listed)
	return ok
}

// takePart reads a part of a phrase other than its target.
func (p *parser) takePart(ph *phrase, kind Kind, afterChecks bool) bool {
	inJira := Target{Kind: kind}.InJira()
	leaves := inJira && p.lengthOf("leaves a", "leaves any") == 0 && p.take("leaves", "has left") != ""
	if leaves || p.take(endings...) != "" {
		ph.ended = true
		return true
	}
	if ph.test.State == "" {
		if test, ok := p.takeTest(kind, ph.checks || afterChecks && ph.target.Kind == ""); ok {
			ph.test = test
			p.hasState = true
			return true
		}
	}
	switch {
	case p.takeQualifier(&ph.test):
	case ph.test.State == Conflicts && p.take("resolved", "fixed", "gone", "cleared", "go away", "sorted") != "":
		ph.ended = true
	case ph.test.State == Changed && !inJira && p.take("requested") != "":
		ph.test.State = ChangesRequested
	case ph.test.State == Commented && p.take("added", "posted") != "":
	case !ph.denied && p.lengthOf(negations...) > 0:
		p.neither = p.take(negations...) == "neither"
		ph.denied = true
	case !inJira && p.take(checkWords...) != "":
		ph.checks = true
		ph.whole = true
	case p.take("still") != "":
		p.still = true
	case p.take(ticketWords...) != "":
		p.tickets = true
	case p.take("status", "column", "state") != "":
		ph.status = true
	case p.take("either", "one of", "any of") != "":
		p.either = true
	case p.take("all", "both") != "":
		p.all = true
	case p.take("a", "an", "any", "been") != "":
	case p.take(fillers...) != "":
		ph.whole = ph.whole || ph.test.State == ""
	default:
		return false
	}
	return true
}

var errNoState = errors.New(`it names no state to look for; say one, as in "tell me when #482 is merged", or say "watch #482" to hear of any change`)

func (p *parser) notUnderstood() error {
	return fmt.Errorf(`a watch reads like "tell me when #482 is approved and CI passes" or "if issue 7 is assigned to @ann", and %q was not understood`, strings.Join(p.typed, " "))
}
