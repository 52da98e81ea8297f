package obligation

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/english/sentence"
	"keeptime/internal/obligation/gh"
)

// This file turns a watch, as a sentence or flags say it, into a condition, a name and a message.

// A watch that tells of each change does so at once, and lasts this long.
const (
	eachCooldown = time.Minute
	eachLifetime = 30 * text.Day
)

// probe is one query and its predicate.
type probe struct {
	kind             conditionType
	query, predicate string
	opposite         string // a predicate that holds when the cause for a nudge is gone
	repo             string
	changes          sentence.State
	says             string // the message when it holds
}

// probes returns the probes of a clause, of which one has to hold. Tests joined by "or" get a probe each, so that the
// message can say which of them is true.
func probes(clause sentence.Clause, w sentence.Watch) []probe {
	groups := [][]sentence.Test{clause.Tests}
	if clause.Any {
		groups = slices.Collect(slices.Chunk(clause.Tests, 1))
	}
	var found []probe
	for _, tests := range groups {
		var p probe
		isChange := tests[0].State.IsChange()
		switch {
		case isChange && clause.Target.InJira():
			p = probe{kind: jqlQuery, query: "key = " + clause.Target.ID}
		case isChange:
			p = probe{kind: ghQuery, query: gitHubQuery(clause), repo: clause.Target.Repo}
		case clause.Target.InJira():
			p = jiraProbe(clause.Target, tests, w.Event)
		default:
			p = gitHubProbe(clause, tests, w.Event)
		}
		if isChange {
			p.changes = tests[0].State
			p.says = statement(clause.Target, []string{changesPlaceholder})
		} else if w.Each && (w.Any || len(w.Clauses) == 1) {
			p.changes = comesTrue
		}
		found = append(found, p)
	}
	return found
}

// statement says some things of a target.
func statement(target sentence.Target, words []string) string {
	said := target.String() + " " + strings.Join(words, " and ")
	if !strings.HasSuffix(said, "?") {
		said += "."
	}
	return said + " " + aboutPlaceholder
}

func joinPredicates(predicates []string, operator string) string {
	if len(predicates) < 2 {
		return strings.Join(predicates, "")
	}
	return "(" + strings.Join(predicates, ") "+operator+" (") + ")"
}

// watchCondition builds the condition of the draft's watch.
func (d *draft) watchCondition(report reporter) condition {
	var clauses []condition
	for _, clause := range d.watch.Clauses {
		var parts []condition
		for _, p := range probes(clause, d.watch) {
			repo := cmp.Or(p.repo, d.repo)
			if len(d.watch.Clauses) == 1 {
				repo = cmp.Or(d.repo, p.repo)
			}
			c := condition{kind: p.kind, query: p.query, checkout: gh.Checkout{Repo: strings.TrimSpace(repo)}, changes: p.changes}
			if d.hasSeveralProbes() {
				c.says = p.says
			}
			c.parseQuery(cmp.Or(strings.TrimSpace(d.predicate), p.predicate), report)
			parts = append(parts, c)
		}
		clauses = append(clauses, joinConditions(anyPart, parts))
	}
	if d.watch.Any {
		return joinConditions(anyPart, clauses)
	}
	return joinConditions(compound, clauses)
}

func (d *draft) hasSeveralProbes() bool {
	return len(d.watch.Clauses) > 1 || len(probes(d.watch.Clauses[0], d.watch)) > 1
}

func joinConditions(kind conditionType, parts []condition) condition {
	if len(parts) == 1 {
		return parts[0]
	}
	return condition{kind: kind, parts: parts}
}

// describeWatch gives the draft's watch a name and a message, if it has none. One that tells of each change also gets
// the limits that suit it.
func (d *draft) describeWatch() {
	if len(d.watch.Clauses) == 0 {
		return
	}
	said := probes(d.watch.Clauses[0], d.watch)[0].says
	if d.hasSeveralProbes() {
		said = foundPlaceholder
	}
	d.message = cmp.Or(d.message, withOwnText(d.ownText, said))
	d.name = cmp.Or(d.name, watchName(d.watch))
	if d.watch.Each && d.repeat.IsZero() {
		d.cooldown = cmp.Or(d.cooldown, eachCooldown)
		d.maxFires = cmp.Or(d.maxFires, unlimited)
	}
}

func watchName(w sentence.Watch) string {
	first := w.Clauses[0]
	if first.Target.Kind == sentence.Sprint {
		if first.Tests[0] == unstartedTest {
			return "sprint-unstarted-nudge"
		}
		return slug("sprint " + cmp.Or(first.Tests[0].Value, "open") + " nudge")
	}
	words := []string{"watch"}
	if first.Tests[0].Not && !w.Event {
		words = []string{"check"}
	}
	for _, clause := range w.Clauses {
		words = append(words, clause.Target.String())
	}
	for _, test := range first.Tests {
		if test.Not && w.Event {
			words = append(words, "not")
		}
		switch {
		case test.State == sentence.InStatus:
			words = append(words, test.Value)
		case test.State == sentence.Reviewed && test.Not:
			words = append(words, "review")
		default:
			words = append(words, string(test.State))
		}
	}
	return slug(strings.Join(words, " "))
}

// causeGone returns the predicate that holds once there is no more cause for a nudge, or "" if no one predicate can
// tell. Trouble such as failing checks may come back, so only a nudge about something that is lacking has one.
func causeGone(w sentence.Watch) string {
	clause := w.Clauses[0]
	lacks := w.Has(func(t sentence.Test) bool { return t.Not }) || clause.Target.Kind == sentence.Sprint
	if !lacks || w.Event || w.HasChange() || len(w.Clauses) > 1 || clause.Any && clause.Target.InJira() {
		return ""
	}
	var opposites []string
	for _, p := range probes(clause, w) {
		opposites = append(opposites, p.opposite)
	}
	return joinPredicates(opposites, "AND")
}
