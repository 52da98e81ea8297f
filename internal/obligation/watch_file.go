package obligation

import (
	"errors"
	"slices"

	"keeptime/internal/base/yamlfile"
	"keeptime/internal/english/sentence"
)

// An entry's key `watch` says what its owner asked for. Its condition, name and message are rendered from that, and
// are what a check goes by, since other agents read and edit them too.

// intent is what a watch means. It has no clauses if the entry was not made from targets and states.
type intent struct {
	sentence.Watch
	text string // the owner's own words
}

// watchMode says when the owner is told. The values are the names of the flags, but for `while`, the opposite of --until.
type watchMode string

const (
	tellWhen     watchMode = "when"
	tellWhenever watchMode = "whenever"
	tellWhile    watchMode = "while"
)

// targetKeys are the keys that name each kind of target in the file.
var targetKeys = map[sentence.Kind]string{
	sentence.PullRequest: "pr", sentence.Issue: "issue", sentence.Numbered: "number", sentence.Ticket: "jira", sentence.Sprint: "sprint",
}

// valueKey is the key of a test's value in the file.
func valueKey(test sentence.Test) string {
	for _, q := range []qualifier{byReviewer, byBase} {
		if q.narrows(test) {
			return q.name
		}
	}
	return "value"
}

func ifTrue(key string, value bool) yamlfile.Field {
	if !value {
		return yamlfile.Key(key, nil)
	}
	return yamlfile.Key(key, yamlfile.Bool(true))
}

// node renders the key `watch`, or returns nil if there is none.
func (m intent) node() yamlfile.Node {
	if len(m.Clauses) == 0 {
		return nil
	}
	var targets []yamlfile.Node
	for _, clause := range m.Clauses {
		var states []yamlfile.Node
		for _, test := range clause.Tests {
			states = append(states, yamlfile.Flow(yamlfile.Object(given("state", string(test.State)), given(valueKey(test), test.Value), ifTrue("not", test.Not))))
		}
		targets = append(targets, yamlfile.Object(given("kind", targetKeys[clause.Target.Kind]), given("id", clause.Target.ID), given("repo", clause.Target.Repo),
			yamlfile.Key("states", yamlfile.Items(states...)), ifTrue("any", clause.Any)))
	}
	mode := tellWhile
	if m.Each {
		mode = tellWhenever
	} else if m.Event {
		mode = tellWhen
	}
	return yamlfile.Object(given("tell", string(mode)), given("text", m.text), yamlfile.Key("targets", yamlfile.Items(targets...)), ifTrue("any", m.Any))
}

// readIntent reads the key `watch`. An entry may hold keys of its author's own, so anything else under that name is no
// error, and means nothing.
func readIntent(v yamlfile.Value) intent {
	if !v.IsMapping() {
		return intent{}
	}
	m := v.Apart().Mapping()
	mode := yamlfile.Choose(m.Get("tell"), tellWhile, tellWhen, tellWhenever, tellWhile)
	read := intent{sentence.Watch{Any: m.Get("any").Bool(false), Event: mode != tellWhile, Each: mode == tellWhenever}, m.Get("text").Text()}
	for _, item := range m.Get("targets").List() {
		read.Clauses = append(read.Clauses, readClause(item.Mapping()))
	}
	hasNoTest := func(c sentence.Clause) bool { return len(c.Tests) == 0 }
	if m.Err() != nil || len(read.Clauses) == 0 || slices.ContainsFunc(read.Clauses, hasNoTest) || read.Complete() != nil {
		return intent{}
	}
	return read
}

func readClause(m yamlfile.Mapping) sentence.Clause {
	clause := sentence.Clause{Target: sentence.Target{ID: m.Get("id").Text(), Repo: m.Get("repo").Text()}, Any: m.Get("any").Bool(false)}
	for kind, key := range targetKeys {
		if key == m.Get("kind").Text() {
			clause.Target.Kind = kind
		}
	}
	for _, item := range m.Get("states").List() {
		state := item.Mapping()
		test := sentence.Test{State: sentence.State(state.Get("state").Text()), Not: state.Get("not").Bool(false)}
		test.Value = state.Get(valueKey(test)).Text()
		clause.Tests = append(clause.Tests, test)
	}
	return clause
}

// intent returns what the draft's watch means. It has none if a query or a predicate of the owner's own is part of it.
func (d *draft) intent() intent {
	if len(d.watch.Clauses) == 0 || d.ghQuery+d.jql+d.predicate != "" {
		return intent{}
	}
	m := intent{d.watch, d.ownText}
	if d.repo != "" && len(m.Clauses) == 1 { // --repo overrides the target's own
		return m.withoutRepos()
	}
	return m
}

// withoutRepos leaves the repository of every target to the condition.
func (m intent) withoutRepos() intent {
	m.Clauses = slices.Clone(m.Clauses)
	for i := range m.Clauses {
		m.Clauses[i].Target.Repo = ""
	}
	return m
}

// render returns the condition, the name and the message that Keeptime gives the watch.
func (m intent) render() (c condition, name, message string, err error) {
	d := draft{watch: m.Watch, ownText: m.text}
	d.describeWatch()
	var found problems
	c = d.watchCondition(found.under("condition."))
	return c, d.name, d.message, errors.Join(found...)
}

// describes reports whether the watch is still what a condition asks, which may have been edited by hand.
func (m intent) describes(c condition) bool {
	if len(m.Clauses) == 0 {
		return false
	}
	rendered, _, _, err := m.render()
	return err == nil && slices.EqualFunc(rendered.all(), c.all(), func(want, got condition) bool {
		samePredicate := want.predicate == nil || got.predicate != nil && want.predicate.Source == got.predicate.Source
		sameRepo := want.checkout.Repo == "" || want.checkout.Repo == got.checkout.Repo
		return want.kind == got.kind && want.query == got.query && want.changes == got.changes && samePredicate && sameRepo
	})
}
