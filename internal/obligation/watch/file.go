package watch

import (
	"slices"

	"keeptime/internal/base/yamlfile"
	"keeptime/internal/english/sentence"
)

// This file reads and writes an entry's key `watch`.

// The values of `tell`.
const (
	tellWhen     = "when"
	tellWhenever = "whenever"
	tellWhile    = "while"
)

// kindKeys name each kind of target in the file.
var kindKeys = map[sentence.Kind]string{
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

// Given is a text field that is left out if it is empty.
func Given(key, value string) yamlfile.Field {
	if value == "" {
		return yamlfile.Key(key, nil)
	}
	return yamlfile.Key(key, yamlfile.String(value))
}

func ifTrue(key string, value bool) yamlfile.Field {
	if !value {
		return yamlfile.Key(key, nil)
	}
	return yamlfile.Key(key, yamlfile.Bool(true))
}

// Node renders the key `watch`, or returns nil if there is none.
func (w Watch) Node() yamlfile.Node {
	if w.IsZero() {
		return nil
	}
	var targets []yamlfile.Node
	for _, clause := range w.Clauses {
		var states []yamlfile.Node
		for _, test := range clause.Tests {
			states = append(states, yamlfile.Flow(yamlfile.Object(Given("state", string(test.State)), Given(valueKey(test), test.Value), ifTrue("not", test.Not))))
		}
		targets = append(targets, yamlfile.Object(Given("kind", kindKeys[clause.Target.Kind]), Given("id", clause.Target.ID), Given("repo", clause.Target.Repo),
			yamlfile.Key("states", yamlfile.Items(states...)), ifTrue("any", clause.Any)))
	}
	tell := tellWhile
	if w.Each {
		tell = tellWhenever
	} else if w.Event {
		tell = tellWhen
	}
	return yamlfile.Object(Given("tell", tell), Given("text", w.Text), yamlfile.Key("targets", yamlfile.Items(targets...)), ifTrue("any", w.Any))
}

// Read reads the key `watch`. An entry may hold keys of its author's own, so anything else under that name is no
// error, and gives the zero value.
func Read(v yamlfile.Value) Watch {
	if !v.IsMapping() {
		return Watch{}
	}
	m := v.Apart().Mapping()
	tell := yamlfile.Choose(m.Get("tell"), tellWhile, tellWhen, tellWhenever, tellWhile)
	w := Watch{sentence.Watch{Any: m.Get("any").Bool(false), Event: tell != tellWhile, Each: tell == tellWhenever}, m.Get("text").Text()}
	for _, item := range m.Get("targets").List() {
		w.Clauses = append(w.Clauses, readClause(item.Mapping()))
	}
	hasNoTest := func(c sentence.Clause) bool { return len(c.Tests) == 0 }
	if m.Err() != nil || w.IsZero() || slices.ContainsFunc(w.Clauses, hasNoTest) || w.Complete() != nil {
		return Watch{}
	}
	return w
}

func readClause(m yamlfile.Mapping) sentence.Clause {
	clause := sentence.Clause{Target: sentence.Target{ID: m.Get("id").Text(), Repo: m.Get("repo").Text()}, Any: m.Get("any").Bool(false)}
	for kind, key := range kindKeys {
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
