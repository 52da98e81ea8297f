package watch

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"keeptime/internal/base/yamlfile"
	"keeptime/internal/language"
	"keeptime/internal/obligation/condition"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/obligation/predicate"
)

// watchOf applies requests one after the other. Each is JSON without its braces.
func watchOf(requests ...string) (w Watch, err error) {
	for _, source := range requests {
		var r Request
		if err := json.Unmarshal([]byte("{"+source+"}"), &r); err != nil {
			return w, err
		}
		if w.Watch, err = r.Apply(w.Watch, time.Time{}); err != nil {
			return w, err
		}
	}
	return w, nil
}

func TestWhatIsRendered(t *testing.T) {
	for _, c := range []struct{ requests, name, asks, says, causeGone string }{
		{`"pr": "7"`, "check-pr-7-review", "gh pr view 7 --json reviewDecision,title,url: reviewDecision == 'REVIEW_REQUIRED' OR reviewDecision is null",
			"PR #7 still waiting for review. Nudge reviewer?", "reviewDecision == 'APPROVED' OR reviewDecision == 'CHANGES_REQUESTED'"},
		{`"pr": "7", "when": "not approved"`, "watch-pr-7-not-approved", "reviewDecision != 'APPROVED'", "PR #7 is not approved.", ""},
		{`"pr": "7", "until": "merged", "base": "main"`, "check-pr-7-merged", "NOT (state == 'MERGED' AND baseRefName == 'main')",
			"PR #7 is still not merged into main.", "state == 'MERGED' AND baseRefName == 'main'"},
		{`"pr": "7", "when": "approved", "reviewer": "@me";"pr": "8";"when": "reviewed"`, "watch-pr-8-reviewed", "latestReviews.author == '@me'", "PR #8 has been reviewed by you.", ""},
		{`"pr": "7", "when": "not checks-failing"`, "watch-pr-7-not-checks-failing", " AND " + gh.ChecksFinished, "PR #7 has no failing checks.", ""},
		{`"issue": "7", "until": "assigned"`, "check-issue-7-assigned", "(assignees is null) AND (state == 'OPEN')", "Issue #7 is still unassigned.", "(assignees is not null) OR (state != 'OPEN')"},
		{`"jira": "aa-1", "until": "Done";"status": "In QA"`, "check-aa-1-in-qa", "key = AA-1 AND status != 'In QA'", "AA-1 is still not In QA.", "result_count == 0"},
		{`"jira": "AA-1", "when": "not assigned"`, "watch-aa-1-not-assigned", "key = AA-1: assignee is null", "AA-1 is no longer assigned.", ""},
		{`"pr": "7", "when": "not changes-requested"`, "watch-pr-7-not-changes-requested", "title,url: NOT reviewDecision == 'CHANGES_REQUESTED'$", "PR #7 has no changes requested.", ""},
		{`"pr": "7", "when": "approved and merged", "reviewer": "ann"`, "watch-pr-7-approved-merged", "(state == 'MERGED')$", "PR #7 has been approved by ann and has been merged.", ""},
		{`"jira": "sprint", "status": "In QA"`, "sprint-in-qa-nudge", "'In QA'", "{count} sprint tickets are In QA.", ""},
		{`"jira": "sprint", "status": "Review"`, "sprint-review-nudge", sprintQuery + " AND status = 'Review'", "{count} sprint tickets are in Review.", ""},
	} {
		w, err := watchOf(strings.Split(c.requests, ";")...)
		if err != nil {
			t.Fatalf("%s: %v", c.requests, err)
		}
		rendered, _ := w.Condition()
		asks, says := rendered.Query+": "+rendered.Predicate.Source+"$", strings.TrimSuffix(w.Message(language.English), " {about}")
		if w.Name() != c.name || !strings.Contains(asks, c.asks) || says != c.says || w.CauseGone() != c.causeGone {
			t.Errorf("%s: %s, %q, %q, until %q", c.requests, w.Name(), asks, says, w.CauseGone())
		}
	}
}

func TestRefusedRequests(t *testing.T) {
	for _, request := range []string{
		`"pr": "7", "when": "merged", "until": "closed"`, `"pr": "7", "status": "Done"`, `"jira": "AA-1"`, `"jira": "AA-1", "when": "assigned", "status": "Done"`,
		`"pr": "7 or 8", "jira": "AA-1", "status": "Done"`, `"pr": "7", "when": "merged", "reviewer": "ann"`, `"pr": "7", "reviewer": "Bob Smith"`, `"pr": "x"`,
	} {
		if w, err := watchOf(request); err == nil {
			t.Errorf("%s gave %+v", request, w)
		}
	}
}

func TestSeveralQueries(t *testing.T) {
	w, _ := watchOf(`"pr": "7 or 8", "whenever": "merged"`)
	w.Text = "deploy"
	c, _ := w.Condition()
	if c.Kind != condition.Any || c.Parts[1].Changes != condition.ComesTrue || w.Message(language.Russian) != "Напоминание: deploy. {found}" {
		t.Errorf("got %+v", c)
	}
	c.Parts[0].Says = "mine"
	if parts := w.Reword(c, language.Russian).Parts; parts[0].Says != "mine" || parts[1].Says != "PR #8 влит. {about}" {
		t.Errorf("the parts say %q and %q", parts[0].Says, parts[1].Says)
	}
	described := w.Describes(c)
	if err := c.Parts[1].SetPredicate("state == 'CLOSED'"); err != nil || !described || w.Describes(c) {
		t.Errorf("the watch must describe its condition, and only until that is edited: %v", err)
	}
}

func TestEveryStateIsStoredRecoveredAndTranslated(t *testing.T) {
	targets := []string{`"pr": "7"`, `"pr": "7 or 8"`}
	var requests []string
	for _, mode := range []string{"when", "whenever", "until"} {
		for state := range gitHubStates {
			requests = append(requests, fmt.Sprintf(`%s, %q: %q`, targets[len(requests)%2], mode, state))
		}
		for _, state := range []string{"reviewed by @xyz", "approved by @me", "changes-requested by @xyz", "merged into xyz", "conflicts with xyz", "labelled xyz", "assigned to me"} {
			requests = append(requests, fmt.Sprintf(`"pr": "7", %q: %q`, mode, state))
		}
		for _, state := range []string{"assigned", "assigned to me", "labelled xyz", "open", "'XYZ'"} {
			requests = append(requests, fmt.Sprintf(`"jira": "BB-1", %q: %q`, mode, state))
		}
	}
	for _, request := range append(requests, `"when": "#7 is closed"`, `"issue": "7", "when": "commented or reopened"`, `"jira": "sprint", "status": "XYZ"`) {
		w, err := watchOf(request)
		if err != nil {
			t.Fatalf("%s: %v", request, err)
		}
		w.Text = "1. 2"
		source, _ := yamlfile.Marshal(w.Node())
		file, err := yamlfile.Parse("watch", []byte(source))
		if err != nil || !reflect.DeepEqual(Read(file.Root()), w) {
			t.Errorf("%s is not read back from\n%s", request, source)
		}
		c, _ := w.Condition()
		message := w.Message(language.English)
		if got := Recover(c, w.Name(), message); !got.Wrote(message) || got.Text != w.Text {
			t.Errorf("%s is recovered as %+v", request, got)
		}
		for _, said := range w.statements(language.Russian) {
			if strings.ContainsAny(strings.TrimPrefix(predicate.Elide(said), "Issue"), "aeiou%") {
				t.Errorf("%s says %q in Russian", request, said)
			}
		}
	}
}

func TestATargetsOwnRepositoryHasToMatch(t *testing.T) {
	w, _ := watchOf(`"pr": "a/b#7"`)
	c, _ := w.Condition()
	moved := c.Map(func(c *condition.Condition) { c.Checkout.Repo = "o/r" })
	if !w.Describes(c) || w.Describes(moved) || !w.WithoutRepos().Describes(moved) {
		t.Errorf("%+v", w)
	}
}
