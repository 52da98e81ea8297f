package obligation

import (
	"cmp"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"keeptime/internal/english/sentence"
	"keeptime/internal/obligation/predicate"
)

type watchCase struct{ typed, want string }

// watchCases reads lines of "sentence => meaning", as meaningOf writes it.
func watchCases(t testing.TB) []watchCase {
	t.Helper()
	data, err := os.ReadFile("testdata/watches.txt")
	if err != nil {
		t.Fatal(err)
	}
	var cases []watchCase
	for line := range strings.Lines(string(data)) {
		if typed, want, ok := strings.Cut(strings.TrimSpace(line), " => "); ok {
			cases = append(cases, watchCase{typed, want})
		}
	}
	return cases
}

// meaningOf writes down in one line what a sentence and flags watch for, and how often and when the owner is told.
func meaningOf(typed string, flags Flags, now time.Time) (string, error) {
	var d draft
	if typed != "" {
		said, err := sentence.Parse(typed, now)
		if said.Text != "" && said.Doubt == "" {
			return "reminder", nil
		}
		if err != nil || said.Doubt != "" {
			return "refused", cmp.Or(err, errors.New(said.Doubt))
		}
		reading, err := watcherAt(now).reading(said.Readings[0], flags)
		if err != nil {
			return "refused", err
		}
		flags = reading.Flags
	}
	o, err := build(d, flags, now)
	if err != nil {
		return "refused", err
	}
	if err := flags.apply(&d, now); err != nil || o.err != nil {
		return "invalid", o.err
	}
	link := map[bool]string{true: " or ", false: " and "}
	var clauses []string
	for _, clause := range d.watch.Clauses {
		var tests []string
		for _, test := range clause.Tests {
			tests = append(tests, map[bool]string{true: "not "}[test.Not]+strings.TrimSpace(string(test.State)+" "+test.Value))
		}
		clauses = append(clauses, strings.TrimSpace(cmp.Or(clause.Target.Repo, d.repo)+" "+clause.Target.String())+" ("+strings.Join(tests, link[clause.Any])+")")
	}
	parts := []string{strings.Join(clauses, link[d.watch.Any])}
	switch {
	case !d.repeat.IsZero():
		parts = append(parts, "repeats "+strings.Join(d.repeat.Crons, ", "))
	case o.maxFires != nil && *o.maxFires == 1:
		parts = append(parts, "once")
	case d.watch.Each:
		parts = append(parts, "each")
	}
	const day = "Jan 2 15:04"
	if !d.after.IsZero() {
		parts = append(parts, "from "+d.after.Format(day))
	}
	if !d.expires.IsZero() && !d.expires.Equal(later(now, d.after).AddDate(0, 0, 7)) {
		parts = append(parts, "to "+d.expires.Format(day))
	}
	if d.expiresIf != "" {
		parts = append(parts, "while it lasts")
	}
	if d.ownText != "" {
		parts = append(parts, "text "+d.ownText)
	}
	return strings.Join(parts, "; "), nil
}

func TestWatchSentences(t *testing.T) {
	for _, c := range watchCases(t) {
		if got, err := meaningOf(c.typed, Flags{}, monday); got != c.want {
			t.Errorf("%s => %s\n\twant %s (%v)", c.typed, got, c.want, err)
		}
	}
}

func TestWatchFlags(t *testing.T) {
	set := func(value string) Flag { return Flag{value, true} }
	for _, c := range []struct {
		typed string
		flags Flags
		want  string
	}{
		{"", Flags{PR: set("7")}, "PR #7 (not reviewed)"},
		{"", Flags{Issue: set("7")}, "Issue #7 (not closed)"},
		{"", Flags{PR: set("7,8"), When: set("merged")}, "PR #7 (merged) and PR #8 (merged)"},
		{"", Flags{PR: set("7 or 8"), Until: set("approved and checks-passing")}, "PR #7 (not approved or not checks-passing) and PR #8 (not approved or not checks-passing)"},
		{"", Flags{PR: set("7"), When: set("merged or PROJ-1 is Done")}, "PR #7 (merged) or PROJ-1 (status Done)"},
		{"", Flags{PR: set("7"), Jira: set("proj-1"), Status: set("Done")}, "PR #7 (not reviewed) and PROJ-1 (status Done)"},
		{"", Flags{Jira: set("PROJ-1"), Until: set("assigned")}, "PROJ-1 (not assigned)"},
		{"", Flags{Jira: set("PROJ-1")}, "refused"},
		{"", Flags{Issue: set("7"), When: set("merged")}, "refused"},
		{"", Flags{PR: set("7"), When: set("merged tomorrow")}, "refused"},
		{"tell me when #7 is merged", Flags{PR: set("8")}, "PR #8 (merged); once"},
	} {
		if got, err := meaningOf(c.typed, c.flags, monday); got != c.want {
			t.Errorf("%q %+v: got %s (%v), want %s", c.typed, c.flags, got, err, c.want)
		}
	}
	states := []sentence.State{sentence.Assigned}
	for state := range gitHubStates {
		states = append(states, state)
	}
	for _, state := range append(states, sentence.Changes...) {
		want := "PR #7 (" + string(state) + "); each"
		if got, err := meaningOf("", Flags{PR: set("7"), Whenever: set(string(state))}, monday); got != want {
			t.Errorf("got %s (%v), want %s", got, err, want)
		}
	}
}

func TestJiraChanges(t *testing.T) {
	ticket := func(status string, times ...string) predicate.Row {
		var list []any
		for _, at := range times {
			list = append(list, map[string]any{"created": at, "author": map[string]any{"displayName": "Ann"}})
		}
		return predicate.Row{"status": map[string]any{"name": status}, "comment": map[string]any{"comments": list}}
	}
	const old, fresh, fresher = "2026-04-13T17:30:00.000+0900", "2026-04-13T18:30:00.123+0900", "2026-04-13T19:30:00.000+0900"
	seen := firstBaseline(monday)
	for _, step := range []struct {
		row  predicate.Row
		want string
	}{
		{ticket("To Do", old), ""},
		{ticket("To Do", old, fresh), "has a new comment by Ann"},
		{ticket("To Do", old, fresh), ""},
		{ticket("In QA", old, fresher), "is now In QA, has a new comment by Ann"},
		{ticket("In QA", old), ""},
	} {
		next, news := seen.compare(step.row, sentence.Changed, false)
		if got := strings.Join(news, ", "); got != step.want {
			t.Errorf("after %v: got %q, want %q", seen, got, step.want)
		}
		seen, _ = parseBaseline(next.String())
	}
}
