package watch

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/english/sentence"
	"keeptime/internal/language"
	"keeptime/internal/obligation/condition"
)

// Recover works out the watch of an entry that a release wrote before there was a key `watch`. It renders each watch
// that the condition's targets allow, and returns one that gives just that condition, and the message or else the
// name. It finds none for a query that asks for several states at once; such an entry keeps its words as stored.
func Recover(c condition.Condition, name, message string) (best Watch) {
	bestScore := 0
	for _, mode := range []sentence.Watch{{Event: true}, {Event: true, Each: true}, {}} {
		for _, issueKind := range []sentence.Kind{sentence.Issue, sentence.Numbered} {
			w := guess(c, Watch{Watch: mode}, issueKind)
			if w.Complete() != nil || !w.Describes(c) {
				continue
			}
			score := 0
			if w.Name() == name {
				score++
			}
			lead := strings.TrimSuffix(strings.TrimSuffix(message, w.Message(language.English)), ". ")
			worded := Watch{w.Watch, strings.TrimPrefix(lead, language.English.Say(sayReminder, ""))}
			if worded.Wrote(message) {
				w, score = worded, score+2
			}
			if score > bestScore {
				best, bestScore = w, score
			}
		}
	}
	return best
}

// guess gives w a test for each query of a condition. It returns the zero value if a query has none.
func guess(c condition.Condition, w Watch, issueKind sentence.Kind) Watch {
	for _, part := range c.Flatten() {
		if part.Predicate == nil {
			continue
		}
		target, known := part.Target()
		if terms, isTicket := strings.CutPrefix(part.Query, "key = "); isTicket {
			target.ID, _, _ = strings.Cut(terms, " ")
			known = true
		} else if strings.HasPrefix(part.Query, sprintQuery) {
			target, known = sentence.Target{Kind: sentence.Sprint}, true
		}
		if !known {
			return Watch{}
		}
		if target.Kind == sentence.Issue {
			target.Kind = issueKind
		}
		if part.Checkout.Repo != c.Checkout.Repo {
			target.Repo = part.Checkout.Repo
		}
		test, found := w.guessTest(part, target)
		if !found {
			return Watch{}
		}
		if last := len(w.Clauses) - 1; last >= 0 && w.Clauses[last].Target == target {
			w.Clauses[last].Tests = append(w.Clauses[last].Tests, test)
		} else {
			w.Clauses = append(w.Clauses, sentence.Clause{Target: target, Tests: []sentence.Test{test}, Any: true})
		}
	}
	w.Any = c.Kind == condition.Any
	return w
}

var quotedText = text.Pattern(`'([^'\\]+)'`)

// guessTest finds the test that is rendered as one query and its predicate.
func (w Watch) guessTest(c condition.Condition, target sentence.Target) (sentence.Test, bool) {
	if c.Changes.IsChange() {
		return sentence.Test{State: c.Changes}, true
	}
	states := append(slices.Sorted(maps.Keys(gitHubStates)), sentence.Labelled)
	if target.InJira() {
		states = []sentence.State{sentence.InStatus, sentence.Closed, sentence.Labelled, sentence.Assigned}
	}
	values := []string{"", sentence.Me}
	for _, match := range quotedText().FindAllStringSubmatch(c.Query+" "+c.Predicate.Source, -1) {
		values = append(values, match[1])
	}
	for _, value := range values {
		for _, state := range states {
			for _, test := range []sentence.Test{{State: state, Value: value}, {State: state, Value: value, Not: true}} {
				p := w.probes(sentence.Clause{Target: target, Tests: []sentence.Test{test}}, language.English)[0]
				sameInJira := p.query == c.Query && cmp.Or(p.predicate, "result_count > 0") == c.Predicate.Source
				if target.InJira() && sameInJira || !target.InJira() && p.predicate == c.Predicate.Source {
					return test, true
				}
			}
		}
	}
	return sentence.Test{}, false
}
