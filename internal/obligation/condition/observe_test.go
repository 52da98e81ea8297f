package condition

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"keeptime/internal/english/sentence"
	"keeptime/internal/language"
	"keeptime/internal/obligation/jira"
	"keeptime/internal/obligation/predicate"
)

func query(t *testing.T, kind Kind, source, predicateSource string) Condition {
	t.Helper()
	c, err := NewQuery(kind, source, predicateSource)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func result(t *testing.T, source string) predicate.Result {
	t.Helper()
	var value any
	if err := json.Unmarshal([]byte(source), &value); err != nil {
		t.Fatal(err)
	}
	return predicate.FromJSON(value)
}

// answering returns an observer that has the answers to these Jira queries already, and can ask for no other.
func answering(t *testing.T, answers map[string]string) *Observer {
	o := NewObserver(nil, nil, &jira.Site{}, nil)
	for jql, answer := range answers {
		rows := result(t, answer)
		o.answers.Store("jql "+jql, func() (predicate.Result, error) { return rows, nil })
	}
	return o
}

func TestAPullRequestThatHasEnded(t *testing.T) {
	for _, c := range []struct {
		fields, predicate, answer string
		holds                     bool
		ended                     string
	}{
		{"reviewDecision", "reviewDecision is null", `{"reviewDecision": "", "state": "OPEN"}`, true, ""},
		{"reviewDecision", "reviewDecision is null", `{"reviewDecision": "", "state": "MERGED"}`, false, "the pull request is merged"},
		{"state", "state != 'OPEN'", `{"state": "CLOSED"}`, true, "the pull request is closed"},
		{"state", "state == 'MERGED' OR title == 'x'", `{"state": "MERGED", "title": "x", "baseRefName": "dev"}`, true, "the pull request is merged into dev"},
	} {
		watch := query(t, GitHub, "gh pr view 1 --json "+c.fields, c.predicate)
		seen := watch.conclude(watch.matchGitHub(result(t, c.answer)))
		if seen.Holds != c.holds || seen.Ended.In(language.English) != c.ended || seen.NeverHolds != (c.ended != "" && !c.holds) {
			t.Errorf("%s on %s: %+v", c.predicate, c.answer, seen)
		}
	}
	if _, err := query(t, GitHub, "gh pr view 1 --json title", "state == 'OPEN'").matchGitHub(result(t, `{"state": "OPEN"}`)); err == nil {
		t.Error("the predicate saw a field that its query did not ask for")
	}
}

func TestObserve(t *testing.T) {
	const done = `{"key": "A-1", "status": "Done"}`
	observer := answering(t, map[string]string{
		"yes": `{"summary": "Fix {count}"}`, "no": `[]`, "key = B-1": `[]`, "key = A-1": done,
		"key = A-1 AND status = Done": done, "key = A-1 AND status = Open": `[]`, "key = A-1 AND status != Done": done,
	})
	jql := func(source string) Condition { return query(t, Jira, source, "") }
	join := func(kind Kind, sources ...string) Condition {
		c := Condition{Kind: kind}
		for _, source := range sources {
			c.Parts = append(c.Parts, jql(source))
		}
		return c
	}
	for i, c := range []struct {
		condition Condition
		want      string
	}{
		{jql("yes"), "holds"}, {jql("no"), ""}, {jql("broken"), "fails"}, {jql("key = B-1"), "fails"},
		{jql("key = A-1 AND status = Done"), "holds ended"}, {jql("key = A-1"), "ended never"},
		{jql("key = A-1 AND status = Open"), "ended never"}, {jql("key = A-1 AND status != Done"), "ended never"},
		{join(All, "yes", "yes"), "holds"}, {join(All, "no", "yes"), ""}, {join(All, "yes", "broken"), "fails"},
		{join(All, "key = A-1 AND status = Done", "no"), "ended"}, {join(All, "key = A-1", "yes"), "ended never"},
		{join(Any, "yes", "no"), "holds"}, {join(Any, "broken", "yes"), "holds"}, {join(Any, "broken", "no"), "fails"},
		{join(Any, "key = A-1", "no"), ""}, {join(Any, "key = A-1", "key = A-1"), "ended never"},
		{Condition{Kind: Time, After: monday}, "holds"}, {Condition{Kind: Time, After: monday.Add(time.Second)}, ""},
	} {
		seen := observer.Observe(t.Context(), monday, c.condition)[0]
		word := func(is bool, word string) string { return map[bool]string{true: word + " "}[is] }
		got := word(seen.Holds, "holds") + word(seen.Err != nil, "fails") + word(seen.HasEnded(), "ended") + word(seen.NeverHolds, "never")
		if strings.TrimSpace(got) != c.want {
			t.Errorf("case %d: got %q, want %q (%v)", i, got, c.want, seen.Err)
		}
	}

	either := join(Any, "yes", "no", "broken")
	either.Parts[0].Says, either.Parts[1].Says = "{count} found {about}", "none"
	seen := observer.Observe(t.Context(), monday, either)[0]
	if got := seen.Fill("{found} {other}", either, language.English); got != "1 found “Fix {count}” {other}" || !seen.HasFailure() {
		t.Errorf("got %q", got)
	}
}

func TestBegins(t *testing.T) {
	parts := []Condition{{After: monday}, {After: monday.Add(time.Hour)}}
	if !Join(Any, parts).Begins().Equal(monday) || !Join(All, parts).Begins().Equal(parts[1].After) {
		t.Error("`any` begins with its first part, and `compound` with its last")
	}
}

func TestWithTarget(t *testing.T) {
	for _, c := range []struct {
		from   Condition
		target sentence.Target
		want   string
	}{
		{query(t, GitHub, "gh pr view 1 --json state", ""), sentence.Target{Kind: sentence.Issue, ID: "2"}, "gh issue view 2 --json state"},
		{query(t, GitHub, "gh pr view 1 --json isDraft", ""), sentence.Target{Kind: sentence.Issue, ID: "2"}, ""},
		{query(t, GitHub, "gh pr list", ""), sentence.Target{Kind: sentence.PullRequest, ID: "2"}, ""},
		{query(t, Jira, "key = a-1 AND x = A-11", ""), sentence.Target{Kind: sentence.Ticket, ID: "B-2"}, "key = B-2 AND x = A-11"},
		{query(t, Jira, "key = A-1", ""), sentence.Target{Kind: sentence.PullRequest, ID: "2"}, ""},
	} {
		if got, ok := c.from.WithTarget(c.target); ok != (c.want != "") || ok && got.Query != c.want {
			t.Errorf("%s for %s: %q, %t", c.from.Query, c.target, got.Query, ok)
		}
	}
}

func TestWhatAConditionNeeds(t *testing.T) {
	changes := query(t, GitHub, "gh search prs x", "")
	changes.Changes = ComesTrue
	for want, c := range map[[3]bool]Condition{ // it has a query, lacks a repository, looks for changes
		{}: {Kind: Time}, {true}: query(t, Jira, "a", ""), {true, true}: query(t, GitHub, "gh pr list", ""), {true, false, true}: changes,
	} {
		if c = Join(All, []Condition{{Kind: Time}, c}); [3]bool{c.HasQuery(), c.LacksRepo(), c.LooksForChanges()} != want {
			t.Errorf("%+v: want %v", c.Parts[1], want)
		}
	}
}

func TestTheLinkToATicket(t *testing.T) {
	for site, want := range map[string]string{"https://j.example/": "https://j.example/browse/A-1", "https://j.example/ex/jira/1": "", "": ""} {
		observer, c := answering(t, map[string]string{"a": `{"key": "A-1"}`}), query(t, Jira, "a", "")
		observer.jira.URL = site
		if got := observer.Observe(t.Context(), monday, c)[0].Fill(About, c, language.English); got != want {
			t.Errorf("%q: got %q", site, got)
		}
	}
}
