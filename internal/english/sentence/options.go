package sentence

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/english"
	"keeptime/internal/english/grammar"
	"keeptime/internal/schedule"
)

// This file writes a watch as flags.

// meaning returns the readings of a watch that has been read to its end. own is the author's text.
func (r *watchReader) meaning(w Watch, own string) (Meaning, error) {
	m := Meaning{Doubt: r.doubt, MaybeKeys: maybeKeys(w, r.said)}
	bare := english.DayMorning
	if r.when.IsDeadline() {
		bare = english.DayEnd // "if it is not merged by Friday" allows all of Friday
	}
	err := m.offerEach(r.when, bare, func(when english.When, asked english.Request) (Options, error) {
		// A watch that is "daily" first looks at once, and does not wait for the morning.
		if interval := when.PlainInterval(); interval != 0 && asked.After.IsZero() {
			asked.Repeat, asked.Cadence = schedule.Repeat{}, interval
		}
		o := timeOptions(when, asked, r.now)
		o.Text = own
		// At a time of day, a sprint gets a standing report: with nothing to report today, it may have something tomorrow.
		isReport := w.Clauses[0].Target.Kind == Sprint && asked.Cadence == 0
		o.EndsWithCause = when.Repeats() && !isReport && endOf(asked, r.now).IsZero()
		if w.Event && !w.Each && !when.Repeats() { // a single event is told once, and is waited for up to a week
			o.MaxFires, o.Cooldown = cmp.Or(o.MaxFires, "1"), "1h"
			o.Expires = cmp.Or(o.Expires, timeFlag(schedule.Add(cmp.Or(asked.After, r.now), 7*text.Day), r.now))
		}
		err := o.setWatch(w, r.now)
		return o, err
	})
	return m, err
}

// maybeKeys returns the keys of a watch, unless the sentence names Jira or asks what only a ticket can answer.
func maybeKeys(w Watch, said grammar.Words) (keys []string) {
	typed := said.Typed()
	ofTickets := func(t Test) bool {
		return slices.Contains([]State{Assigned, Reassigned, Labelled, Commented, StatusChanged}, t.State) ||
			slices.Contains([]string{"To Do", "In Progress", "In Review"}, t.Value) || t.Value == "Done" && strings.Contains(typed, "Done")
	}
	for _, c := range w.Clauses {
		inURL := strings.Contains(typed, "/"+c.Target.ID) || strings.Contains(typed, "="+c.Target.ID)
		if c.Target.Kind == Ticket && !inURL && !slices.ContainsFunc(c.Tests, ofTickets) && !said.Has("jira|ticket|issue|status") {
			keys = append(keys, c.Target.ID)
		}
	}
	return keys
}

// setWatch fills in the flags that say what is watched. It refuses a watch that they would not read back as the same.
func (o *Options) setWatch(w Watch, now time.Time) error {
	written := w.clone()
	flag := &o.When
	switch {
	case w.Each:
		flag = &o.Whenever
	case !w.Event && !w.HasChange():
		flag = &o.Until
		written.negate()
	}
	first := written.Clauses[0]
	var targets Targets
	if differs := func(c Clause) bool {
		return c.Target.Kind != first.Target.Kind || c.Target.Repo != first.Target.Repo || c.Any != first.Any || !slices.Equal(c.Tests, first.Tests)
	}; first.Target.Kind == Numbered || slices.ContainsFunc(written.Clauses, differs) {
		*flag = written.inWords()
	} else {
		targets = o.setTargets(written)
		*flag = first.testsInWords()
	}
	read, err := ParseStates(*flag, targets, flag == &o.Until, now)
	if err != nil || read.Any != w.Any || !reflect.DeepEqual(read.Clauses, w.Clauses) {
		return cmp.Or(err, errors.New("it asks for more than one watch can hold; add a watch for each part"))
	}
	// One test with a value has a flag for that value.
	if test := first.Tests[0]; len(targets.List) > 0 && len(first.Tests) == 1 && test.Value != "" {
		plain := Test{State: test.State, Not: test.Not}.inWords()
		switch {
		case slices.Contains(reviewStates, test.State):
			*flag, o.Reviewer = plain, test.Value
		case test.State == Merged || test.State == Conflicts:
			*flag, o.Base = plain, test.Value
		case test.State == InStatus && !test.Not && flag == &o.When:
			*flag, o.Status = "", test.Value
		}
	}
	return nil
}

// setTargets names targets that are all of one kind, and in one repository.
func (o *Options) setTargets(w Watch) Targets {
	targets := Targets{Any: w.Any}
	var ids []string
	for _, c := range w.Clauses {
		targets.List = append(targets.List, c.Target)
		ids = append(ids, cmp.Or(c.Target.ID, string(Sprint)))
	}
	first := targets.List[0]
	flag := map[Kind]*string{PullRequest: &o.PR, Issue: &o.Issue, Ticket: &o.Jira, Sprint: &o.Jira}[first.Kind]
	*flag, o.Repo = strings.Join(ids, linkWord(w.Any)), first.Repo
	return targets
}

func linkWord(or bool) string {
	if or {
		return " or "
	}
	return " and "
}

func (w Watch) inWords() string {
	var clauses []string
	for _, c := range w.Clauses {
		target := c.Target.String()
		if c.Target.Repo != "" {
			target += " in " + c.Target.Repo
		}
		clauses = append(clauses, target+" is "+c.testsInWords())
	}
	return strings.Join(clauses, linkWord(w.Any))
}

func (c Clause) testsInWords() string {
	var tests []string
	for i, test := range c.Tests {
		if test.State == Closed && c.Target.InJira() { // there, "closed" is the name of one status
			test = Test{State: "open", Not: !test.Not}
		}
		words := test.inWords()
		if i > 0 && strings.Contains(tests[i-1], "not ") { // a verb stops the "not" before it
			words = "is " + words
		}
		tests = append(tests, words)
	}
	return strings.Join(tests, linkWord(c.Any))
}

func (t Test) inWords() string {
	words := string(t.State)
	login := "@" + strings.TrimPrefix(t.Value, "@")
	switch {
	case t.Value == "":
	case t.State == InStatus:
		words = `"` + t.Value + `"`
	case t.State == Labelled:
		words += ` "` + t.Value + `"`
	case t.State == Assigned:
		words += " to " + login
	case t.State == Merged:
		words += " into " + t.Value
	case t.State == Conflicts:
		words += " with " + t.Value
	default:
		words += " by " + login
	}
	if t.Not {
		return "not " + words
	}
	return words
}
