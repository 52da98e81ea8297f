package sentence

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// State is something that a target can be watched for.
type State string

// The states that a target is in, or is not in.
const (
	Reviewed         State = "reviewed"
	Approved         State = "approved"
	ChangesRequested State = "changes-requested"
	Merged           State = "merged"
	Closed           State = "closed"
	Abandoned        State = "closed-unmerged"
	ChecksFailing    State = "checks-failing"
	ChecksPassing    State = "checks-passing"
	ChecksFinished   State = "checks-finished"
	Conflicts        State = "conflicts"
	ReadyForReview   State = "ready-for-review"
	ReadyToMerge     State = "ready-to-merge"
	Assigned         State = "assigned" // to Test.Value, which may be Me, or to anyone
	Labelled         State = "labelled" // with Test.Value
	InStatus         State = "status"   // the Jira status Test.Value
)

// The changes, which are found by comparing with what was seen before.
const (
	Changed       State = "changed"
	Commented     State = "commented"
	Pushed        State = "pushed"
	StatusChanged State = "status-changed"
	Reassigned    State = "reassigned"
	Reopened      State = "reopened"
)

// Me stands for the owner as an assignee.
const Me = "@me"

// Changes lists the states that are changes.
var Changes = []State{Changed, Commented, Pushed, StatusChanged, Reassigned, Reopened}

// IsChange reports whether the state is one of Changes.
func (s State) IsChange() bool { return slices.Contains(Changes, s) }

var (
	sharedStates = []State{Assigned, Labelled, Changed, Commented, StatusChanged, Reassigned, Reopened}
	reviewStates = []State{Reviewed, Approved, ChangesRequested}
	pullStates   = []State{
		Reviewed, Approved, ChangesRequested, Merged, Abandoned, ChecksFailing, ChecksPassing, ChecksFinished,
		Conflicts, ReadyForReview, ReadyToMerge, Pushed,
	}
)

// Test asks whether a target is in a state or, with Not, whether it is not.
type Test struct {
	State State
	Value string
	Not   bool
}

// Clause holds when all its tests hold for the target, or with Any when one does.
type Clause struct {
	Target Target
	Tests  []Test
	Any    bool
}

// Watch holds when all its clauses hold, or with Any when one does.
type Watch struct {
	Clauses []Clause
	Any     bool
	// Event means that the owner waits for this to come true. Otherwise they are nudged while it is true.
	Event bool
	// Each means that the owner is told each time it comes true.
	Each bool
}

// Has reports whether any test is as described.
func (w Watch) Has(described func(Test) bool) bool {
	return slices.ContainsFunc(w.Clauses, func(c Clause) bool { return slices.ContainsFunc(c.Tests, described) })
}

// HasChange reports whether the watch looks for a change.
func (w Watch) HasChange() bool { return w.Has(func(t Test) bool { return t.State.IsChange() }) }

func (w Watch) clone() Watch {
	w.Clauses = slices.Clone(w.Clauses)
	for i := range w.Clauses {
		w.Clauses[i].Tests = slices.Clone(w.Clauses[i].Tests)
	}
	return w
}

// negate makes the watch hold exactly when it did not.
func (w *Watch) negate() {
	w.Any = !w.Any
	for i := range w.Clauses {
		clause := &w.Clauses[i]
		clause.Any = !clause.Any
		for j := range clause.Tests {
			clause.Tests[j].Not = !clause.Tests[j].Not
		}
	}
}

// Complete refuses a state that its target cannot have. It makes a bare number a pull request if only a pull request can
// have the state.
func (w *Watch) Complete() error {
	w.Any = w.Any && len(w.Clauses) > 1
	for i := range w.Clauses {
		clause := &w.Clauses[i]
		clause.Any = clause.Any && len(clause.Tests) > 1
		for _, test := range clause.Tests {
			if clause.Target.Kind == Numbered && slices.Contains(pullStates, test.State) {
				clause.Target.Kind = PullRequest
			}
			if err := clause.check(test); err != nil {
				return err
			}
		}
	}
	if w.HasChange() && len(w.Clauses) > 1 && !w.Any {
		return errors.New(`a change cannot be joined by "and"; join it by "or", or add two watches`)
	}
	return nil
}

func (c Clause) check(test Test) error {
	allowed := map[Kind][]State{
		PullRequest: slices.Concat(sharedStates, pullStates, []State{Closed}),
		Issue:       slices.Concat(sharedStates, []State{Closed}),
		Numbered:    slices.Concat(sharedStates, []State{Closed}),
		Ticket:      slices.Concat(sharedStates, []State{InStatus, Closed}),
		Sprint:      {InStatus, Closed},
	}
	isStatus := func(other Test) bool { return other.State == InStatus && !other.Not && other != test }
	switch {
	case !slices.Contains(allowed[c.Target.Kind], test.State):
		var states []string
		for _, state := range allowed[c.Target.Kind] {
			states = append(states, string(state))
		}
		return fmt.Errorf("this %s cannot be watched for %q; use one of %s", c.Target.Kind, cmp.Or(test.Value, string(test.State)), strings.Join(states, ", "))
	case test.State.IsChange() && test.Not:
		return fmt.Errorf(`the lack of a change (%q) cannot be watched for; name a state, as in "if #482 is not reviewed by Friday"`, test.State)
	case test.State.IsChange() && len(c.Tests) > 1 && !c.Any:
		return errors.New(`a change cannot be joined by "and"; join it by "or", or add two watches`)
	case test.State == InStatus && !test.Not && !c.Any && slices.ContainsFunc(c.Tests, isStatus):
		return errors.New(`a ticket has one status at a time; join them by "or"`)
	}
	return nil
}
