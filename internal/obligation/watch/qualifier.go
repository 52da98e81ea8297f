package watch

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/english/sentence"
)

// qualifier narrows some states of a pull request to one reviewer or one branch, which it keeps in Test.Value.
type qualifier struct {
	name   string // of its flag, and of its key in the file
	states []sentence.State
	valid  func() *regexp.Regexp // its first group that matches is the value
	wants  string
}

var (
	byReviewer = qualifier{
		name: "reviewer", states: []sentence.State{sentence.Reviewed, sentence.Approved, sentence.ChangesRequested},
		valid: text.Pattern(`^(?:(@me)|@?(\w[\w-]*)(?:\[bot\])?)$`), wants: "one GitHub login",
	}
	byBase = qualifier{
		name: "base", states: []sentence.State{sentence.Merged, sentence.Conflicts},
		valid: text.Pattern(`^(?:refs/heads/)?([^\s~^:?*\[\\{}]+)$`), wants: "the name of a branch",
	}
)

func (q qualifier) narrows(test sentence.Test) bool { return slices.Contains(q.states, test.State) }

// valueIn returns the value that a watch has for the qualifier. It is "" if the watch has none, or several.
func (q qualifier) valueIn(w sentence.Watch) string {
	var values []string
	for _, clause := range w.Clauses {
		for _, test := range clause.Tests {
			if q.narrows(test) {
				values = append(values, test.Value)
			}
		}
	}
	if values = slices.Compact(values); len(values) != 1 {
		return ""
	}
	return values[0]
}

// apply gives a field's value to each test that it can narrow. If the field is nil, a test that has no value keeps the
// one that the watch had before its states were replaced.
func (q qualifier) apply(field *string, w *sentence.Watch, before sentence.Watch) error {
	value := q.valueIn(before)
	if field != nil {
		value = Value(field)
	}
	if field != nil && value != "" {
		match := q.valid().FindStringSubmatch(value)
		if match == nil {
			return fmt.Errorf("--%s: %q is not %s", q.name, value, q.wants)
		}
		if !w.Has(q.narrows) {
			return fmt.Errorf("--%s goes with --pr and one of the states %s", q.name, q.states)
		}
		value = strings.Join(match[1:], "")
	}
	w.Clauses = slices.Clone(w.Clauses)
	for i := range w.Clauses {
		tests := slices.Clone(w.Clauses[i].Tests)
		for j, test := range tests {
			if q.narrows(test) && (field != nil || test.Value == "") {
				tests[j].Value = value
			}
		}
		w.Clauses[i].Tests = tests
	}
	return nil
}
