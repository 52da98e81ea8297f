package command

import (
	"cmp"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"keeptime/internal/english/sentence"
	"keeptime/internal/obligation/store"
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
func meaningOf(typed string, f Fields, now time.Time) (string, error) {
	if typed != "" {
		said, err := sentence.Parse(typed, now)
		if said.Text != "" && said.Doubt == "" {
			return "reminder", nil
		}
		if err != nil || said.Doubt != "" {
			return "refused", cmp.Or(err, errors.New(said.Doubt))
		}
		meaning, err := interpret(said, f, now)
		if err != nil {
			return "refused", err
		}
		f = meaning.Readings[0].Fields
	}
	o, err := create(f, now)
	if err != nil {
		return "refused", err
	}
	link := map[bool]string{true: " or ", false: " and "}
	var clauses []string
	for _, clause := range o.Watch.Clauses {
		var tests []string
		for _, test := range clause.Tests {
			tests = append(tests, map[bool]string{true: "not "}[test.Not]+strings.TrimSpace(string(test.State)+" "+test.Value))
		}
		clauses = append(clauses, strings.TrimSpace(cmp.Or(clause.Target.Repo, value(f.Repo))+" "+clause.Target.String())+" ("+strings.Join(tests, link[clause.Any])+")")
	}
	parts := []string{strings.Join(clauses, link[o.Watch.Any])}
	switch {
	case o.Repeat != nil:
		parts = append(parts, "repeats "+strings.Join(o.Repeat.Repeat().Crons, ", "))
	case o.MaxFires != nil && *o.MaxFires == 1:
		parts = append(parts, "once")
	case o.Watch.Each:
		parts = append(parts, "each")
	}
	const day = "Jan 2 15:04"
	if f.After != nil {
		parts = append(parts, "from "+o.Condition.After.Format(day))
	}
	saysEnd := f.Expires != nil || o.Repeat != nil && o.Expiry.Kind == store.ByDate
	if saysEnd && !o.Expiry.Date.Equal(store.Later(now, o.Condition.After).AddDate(0, 0, 7)) {
		parts = append(parts, "to "+o.Expiry.Date.Format(day))
	}
	if o.Expiry.Kind == store.ByCondition {
		parts = append(parts, "while it lasts")
	}
	if o.Watch.Text != "" {
		parts = append(parts, "text "+o.Watch.Text)
	}
	return strings.Join(parts, "; "), nil
}

func TestWatchSentences(t *testing.T) {
	for _, c := range watchCases(t) {
		if got, err := meaningOf(c.typed, Fields{}, monday); got != c.want {
			t.Errorf("%s => %s\n\twant %s (%v)", c.typed, got, c.want, err)
		}
	}
}

func TestWatchFlags(t *testing.T) {
	for _, c := range []struct {
		typed string
		flags string
		want  string
	}{
		{"", "pr=7", "PR #7 (not reviewed)"},
		{"", "issue=7", "Issue #7 (not closed)"},
		{"", "pr=7,8|when=merged", "PR #7 (merged) and PR #8 (merged)"},
		{"", "pr=7 or 8|until=approved and checks-passing", "PR #7 (not approved or not checks-passing) and PR #8 (not approved or not checks-passing)"},
		{"", "pr=7|when=merged or PROJ-1 is Done", "PR #7 (merged) or PROJ-1 (status Done)"},
		{"", "pr=7|jira=proj-1|status=Done", "PR #7 (not reviewed) and PROJ-1 (status Done)"},
		{"", "jira=PROJ-1|until=assigned", "PROJ-1 (not assigned)"},
		{"", "jira=PROJ-1", "refused"},
		{"", "issue=7|when=merged", "refused"},
		{"", "pr=7|when=merged tomorrow", "refused"},
		{"tell me when #7 is merged", "pr=8", "PR #8 (merged); once"},
	} {
		if got, err := meaningOf(c.typed, fields(t, c.flags), monday); got != c.want {
			t.Errorf("%q %+v: got %s (%v), want %s", c.typed, c.flags, got, err, c.want)
		}
	}
}
