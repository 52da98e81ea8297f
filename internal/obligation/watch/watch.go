// Package watch holds what a watch means: its targets, such as a pull request, and their states. The watch's condition,
// name and message are rendered from that.
package watch

import (
	"slices"
	"strings"

	"keeptime/internal/english/sentence"
	"keeptime/internal/language"
	"keeptime/internal/obligation/condition"
)

// Watch is what the owner asked to be told of. An entry that was not made from targets and states has the zero value.
type Watch struct {
	sentence.Watch
	Text string // the owner's own words
}

// IsZero reports whether there is no watch.
func (w Watch) IsZero() bool { return len(w.Clauses) == 0 }

// probe is one query and its predicate.
type probe struct {
	kind             condition.Kind
	query, predicate string
	opposite         string // a predicate that holds when the cause for a nudge is gone
	changes          sentence.State
	says             string // the message when it holds
}

// probes returns the probes of a clause, of which one has to hold. Tests joined by "or" get a probe each, so that the
// message can say which of them is true.
func (w Watch) probes(clause sentence.Clause, l language.Language) (found []probe) {
	size := len(clause.Tests)
	if clause.Any {
		size = 1
	}
	for tests := range slices.Chunk(clause.Tests, size) {
		var p probe
		switch state := tests[0].State; {
		case state.IsChange():
			p = probe{kind: condition.GitHub, query: gitHubQuery(clause), changes: state, says: statement(clause.Target, condition.Changed)}
			if clause.Target.InJira() {
				p.kind, p.query = condition.Jira, "key = "+clause.Target.ID
			}
		case clause.Target.InJira():
			p = jiraProbe(clause.Target, tests, w.Event, l)
		default:
			p = gitHubProbe(clause, tests, w.Event, l)
		}
		if p.changes == "" && w.Each && (w.Any || len(w.Clauses) == 1) {
			p.changes = condition.ComesTrue
		}
		found = append(found, p)
	}
	return found
}

// Condition renders what a check evaluates.
func (w Watch) Condition() (condition.Condition, error) {
	several := len(w.statements(language.English)) > 1
	var clauses []condition.Condition
	for _, clause := range w.Clauses {
		var parts []condition.Condition
		for _, p := range w.probes(clause, language.English) {
			c, err := condition.NewQuery(p.kind, p.query, p.predicate)
			if err != nil {
				return c, err
			}
			c.Checkout.Repo, c.Changes = clause.Target.Repo, p.changes
			if several {
				c.Says = p.says
			}
			parts = append(parts, c)
		}
		clauses = append(clauses, condition.Join(condition.Any, parts))
	}
	if w.Any {
		return condition.Join(condition.Any, clauses), nil
	}
	return condition.Join(condition.All, clauses), nil
}

// Describes reports whether the watch is still what a condition asks. The condition may have been edited by hand.
func (w Watch) Describes(c condition.Condition) bool {
	rendered, err := w.Condition()
	return !w.IsZero() && err == nil && slices.EqualFunc(rendered.Flatten(), c.Flatten(), func(want, got condition.Condition) bool {
		samePredicate := want.Predicate == nil || got.Predicate != nil && want.Predicate.Source == got.Predicate.Source
		sameRepo := want.Checkout.Repo == "" || want.Checkout.Repo == got.Checkout.Repo
		return want.Kind == got.Kind && want.Query == got.Query && want.Changes == got.Changes && samePredicate && sameRepo
	})
}

// CauseGone returns the predicate that holds once there is no more cause for a nudge, or "" if no one predicate can
// tell. Trouble such as failing checks may come back, so only a nudge about something that is lacking has one.
func (w Watch) CauseGone() string {
	if len(w.Clauses) != 1 || w.Event || w.HasChange() {
		return ""
	}
	clause := w.Clauses[0]
	lacks := w.Has(func(t sentence.Test) bool { return t.Not }) || clause.Target.Kind == sentence.Sprint
	if !lacks || clause.Any && clause.Target.InJira() {
		return ""
	}
	var opposites []string
	for _, p := range w.probes(clause, language.English) {
		opposites = append(opposites, p.opposite)
	}
	return joinPredicates(opposites, "AND")
}

// WithoutRepos leaves the repository of every target to the condition.
func (w Watch) WithoutRepos() Watch {
	w.Clauses = slices.Clone(w.Clauses)
	for i := range w.Clauses {
		w.Clauses[i].Target.Repo = ""
	}
	return w
}

func joinPredicates(predicates []string, operator string) string {
	if len(predicates) < 2 {
		return strings.Join(predicates, "")
	}
	return "(" + strings.Join(predicates, ") "+operator+" (") + ")"
}
