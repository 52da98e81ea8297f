package sentence

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/internal/english"
	"keeptime/internal/english/grammar"
)

// phrase is the words between one "and" or "or" of a condition and the next. It has a target, a test, or both.
type phrase struct {
	link        string // the word before it: "and", "or", "nor", or "," if there is only a comma
	target      Target
	test        Test
	denied      bool // it has a "not", which is already counted in test
	ended       bool // it has a "no longer", which is already counted in test
	checks      bool // it speaks of CI checks
	afterChecks bool // the phrase before it does
	status      bool // it speaks of the status
	whole       bool // it has a verb or a subject, so a "not" before it does not reach it
}

var (
	errNoState = errors.New(`it names no state to look for; say one, as in "tell me when #482 is merged", or say "watch #482" to hear of any change`)
	linkWords  = []grammar.Entry[string]{{"and|but|plus", "and"}, {"or|and/or", "or"}, {"nor", "nor"}}
)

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
	r := newWatchReader(grammar.Split(strings.Join(words, " ")), now)
	phrases, err := r.readPhrases(targets)
	if err != nil {
		return Watch{}, err
	}
	if len(r.words)+len(r.when.Said()) > 0 {
		return Watch{}, fmt.Errorf("%q is more than a state", value)
	}
	w, err := r.combine(phrases, targets)
	if err != nil {
		return w, err
	}
	if until {
		w.negate()
	}
	w.Event = !until
	return w, w.Complete()
}

// readPhrases reads a condition up to the end of the sentence, or up to what is to be done then. known are the targets
// that were named before it.
func (r *watchReader) readPhrases(known Targets) ([]phrase, error) {
	var phrases []phrase
	var previous phrase
	r.phrase = phrase{}
	for {
		// A phrase is about its own target, or else the last one that was named, or else the next.
		own := r.words
		if end := own.Index(links); end >= 0 {
			own = own[:end]
		}
		r.kind = slices.Concat(targetsIn(own), known.List, targetsIn(r.words), []Target{{Kind: Numbered}})[0].Kind
		if err := r.readPhrase(previous); err != nil {
			return nil, err
		}
		previous, phrases = r.phrase, append(phrases, r.phrase)
		if len(r.words) == 0 || r.atAction() {
			return phrases, nil
		}
		if previous.target.Kind != "" {
			known.List = []Target{previous.target}
		}
		link, _ := grammar.Find(linkWords, r.words[0].Plain)
		r.words.Take(links)
		restated := r.words.Take("if|when|once|whenever")
		if restated && link == "and" {
			return nil, errors.New(`"and when" asks for two watches; add each one, or join the states by "or" or by "and" alone`)
		}
		r.phrase = phrase{link: cmp.Or(link, ","), whole: restated, afterChecks: previous.checks}
	}
}

// actionStart starts the words that say what to do, as in "…, remind me to deploy".
const actionStart = "[and] [then] (!just (" + tellings + ")|" + naggings + "|so)"

// atAction reports whether the words that are left say what to do. A bare "to deploy" does so only after a test that it
// cannot be part of, as it is in "fails to merge" and "ready to test".
func (r *watchReader) atAction() bool {
	if r.words.Starts(actionStart) {
		return true
	}
	test := r.phrase.test
	isComplete := slices.Contains([]State{Merged, Approved, Reviewed, ChecksPassing, ReadyForReview}, test.State) || test.Value == "Done"
	rest := r.words
	if !isComplete || !rest.Take("[and] [then] to") {
		return false
	}
	mayBeBranch := strings.ContainsAny(rest.At(0).Plain, "0123456789/-") || rest.Starts("main|master|prod|production|staging|develop")
	return len(rest) > 0 && !mayBeBranch && !r.sees("<target>|me|"+fillers, rest)
}

// readPhrase reads one phrase into r.phrase. Its parts may come in any order, but every word has to be known.
func (r *watchReader) readPhrase(previous phrase) error {
	ph, start := &r.phrase, r.words
	for len(r.words) > 0 && !r.words.Starts(links) {
		used := len(start) - len(r.words)
		afterComma := strings.HasSuffix(start.At(used-1).Typed, ",")
		if afterComma || r.nudgesUntil(ph.test) {
			r.hasState = false // "for 3 weeks" is about the messages
		}
		r.listed = ph.target.Kind
		if used == 0 && (previous.test.State == "" || !strings.HasPrefix(r.words[0].Plain, "#")) {
			r.listed = previous.target.Kind
		}
		switch {
		case r.take("<time>"):
		case r.atAction(), afterComma && (ph.test.State != "" || ph.target.Kind != "" && r.sees("<target>", r.words)):
			return r.finishPhrase(start[:used])
		case ph.target.Kind == "" && r.take("<target>"):
			ph.target = r.target
		case !r.take("<part>"):
			return r.refusePart()
		}
	}
	return r.finishPhrase(start[:len(start)-len(r.words)])
}

// finishPhrase checks the phrase that was read from words, and settles its test.
func (r *watchReader) finishPhrase(words grammar.Words) error {
	ph := &r.phrase
	byOwner := words.Has("i") && !words.Has("get") && slices.Contains([]State{Commented, Reviewed, Approved}, ph.test.State)
	switch {
	case byOwner, words.Has("reviewers|approvals") && words.Has("all|both"):
		return asksWho(words)
	case ph.test == (Test{State: Reviewed}) && words.Has("again"):
		return errors.New(`"reviewed again" would fire at once, for the earlier review; say "when #482 is approved", or "watch #482"`)
	case ph.checks && !slices.Contains([]State{"", ChecksFailing, ChecksPassing, ChecksFinished}, ph.test.State):
		return errors.New(`checks can be watched for passing, failing or finishing, as in "when CI passes on #482"`)
	case ph.test.State == "" && (ph.target.Kind == "" || ph.denied && !r.has(cueNeither) || ph.ended):
		return errNoState
	case ph.status && ph.test.State == Changed:
		ph.test.State = StatusChanged
	}
	ph.test.Not = ph.test.Not != (ph.denied || ph.ended)
	return nil
}

// nudgesUntil reports whether a test ends a rhythm with a state that lasts, as in "daily until it is merged". A
// "for 3 weeks" after that cannot say how long the state has lasted.
func (r *watchReader) nudgesUntil(test Test) bool {
	lasts := slices.Contains([]State{Merged, Closed, Approved, Reviewed}, test.State) || test.Value == "Done"
	return lasts && r.when.Repeats() && r.said.Has(untilJoiners) && !r.said.Has("been")
}

// refusePart says why the next words are no part of the phrase.
func (r *watchReader) refusePart() error {
	when := english.NewWhen(r.now)
	switch _, kind := when.Take(slices.Concat(grammar.Split("for"), r.words)); { // a "for" has been taken as a filler
	case r.phrase.test.State == "":
	case r.words.Starts("by"):
		return asksWho(r.words)
	case kind == english.Lifetime:
		return fmt.Errorf(`%q could be how long the state has lasted, which cannot be watched; to keep watching that long, put it first, `+
			`as in "for 3 weeks, tell me when #482 is merged"`, r.words.Typed())
	}
	return notUnderstood(r.words)
}

func asksWho(words grammar.Words) error {
	return fmt.Errorf(`%q asks who did it; a sentence can name one reviewer, as in "when #482 is approved by @bob"`, words.Typed())
}

func notUnderstood(words grammar.Words) error {
	return fmt.Errorf(`a watch reads like "tell me when #482 is approved and CI passes" or "if issue 7 is assigned to @ann", `+
		`and %q was not understood`, words.Typed())
}
