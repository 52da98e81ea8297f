package condition

import (
	"testing"
	"time"

	"keeptime/internal/english/sentence"
	"keeptime/internal/language"
	"keeptime/internal/obligation/predicate"
)

var monday = time.Date(2026, 4, 13, 9, 0, 0, 0, time.UTC)

func TestJiraChanges(t *testing.T) {
	ticket := func(status string, times ...string) predicate.Row {
		var list []any
		for _, at := range times {
			list = append(list, map[string]any{"created": at, "author": map[string]any{"displayName": "Ann"}})
		}
		return predicate.Row{"status": map[string]any{"name": status}, "comment": map[string]any{"comments": list}}
	}
	const old, fresh, fresher = "2026-04-13T17:30:00.000+0900", "2026-04-13T18:30:00.123+0900", "2026-04-13T19:30:00.000+0900"
	seen := Condition{Changes: sentence.Changed}.StartedAt(monday).Baseline
	for _, step := range []struct {
		row  predicate.Row
		want string
	}{
		{ticket("To Do", old), ""},
		{ticket("To Do", old, fresh), "has a new comment by Ann"},
		{ticket("To Do", old, fresh), ""},
		{ticket("In QA", old, fresher), "is now In QA and has a new comment by Ann"},
		{ticket("In QA", old), ""},
	} {
		next, news := seen.compare(step.row, sentence.Changed, false)
		if got := (Observation{News: news}).fill(Changed, "", language.English); got != step.want {
			t.Errorf("after %v: got %q, want %q", seen, got, step.want)
		}
		seen, _ = ParseBaseline(next.String())
	}
}

func TestNeedsClosedPR(t *testing.T) {
	for source, want := range map[string]bool{
		"state == 'MERGED'": true, "state == 'MERGED' AND title contains 'x'": true, "mergedAt is not null": true, "state != 'OPEN'": true,
		"state != 'MERGED'": false, "state == 'OPEN'": false, "result_count > 0": false, "reviewDecision is null": false,
	} {
		if p, _ := predicate.Parse(source); needsClosedPR(p) != want {
			t.Errorf("%s: want %t", source, want)
		}
	}
}

func TestChangesOnGitHub(t *testing.T) {
	for _, c := range []struct {
		kind          sentence.State
		before, after string
		want          string
		ends          bool
	}{
		{sentence.Pushed, `{"headRefOid": "a"}`, `{"headRefOid": "b"}`, "has new commits", false},
		{sentence.Pushed, `{"headRefOid": "a"}`, `{"headRefOid": "a", "isDraft": true}`, "", false},
		{sentence.Reopened, `{"state": "CLOSED"}`, `{"state": "OPEN"}`, "has been reopened", false},
		{sentence.Reopened, `{"state": "OPEN"}`, `{"state": "CLOSED"}`, "", false},
		{sentence.StatusChanged, `{"state": "OPEN"}`, `{"state": "CLOSED"}`, "is now closed", true},
		{sentence.Reassigned, `{"assignees": [{"login": "ann"}]}`, `{}`, "is now assigned to nobody", false},
		{sentence.Commented, `{}`, `{"comments": [{"viewerDidAuthor": true}], "reviews": [{"state": "APPROVED"}]}`, "", false},
		{sentence.Commented, `{}`, `{"reviews": [{"state": "COMMENTED", "author": {"login": "bob"}}]}`, "has a new comment by bob", false},
		{sentence.Changed, `{}`, `{"statusCheckRollup": [{"conclusion": "FAILURE"}], "reviewDecision": "APPROVED"}`, "has failing checks and has been approved", false},
		{sentence.Changed, `{"statusCheckRollup": [{"conclusion": "SUCCESS"}]}`, `{"statusCheckRollup": [{"conclusion": ""}]}`, "", false},
		{sentence.Changed, `{"updatedAt": "2026-01-01"}`, `{"updatedAt": "2026-01-02"}`, "has been updated", false},
		{ComesTrue, `[]`, `{}`, "has changed", false},
		{ComesTrue, `{}`, `{}`, "", false},
	} {
		watch := query(t, GitHub, "gh issue view 1 --json state", "")
		watch.Changes = c.kind
		watch.Baseline = watch.conclude(watch.matchGitHub(result(t, c.before))).Baseline
		seen := watch.conclude(watch.matchGitHub(result(t, c.after)))
		if got := seen.Fill(Changed, watch, language.English); got != c.want || seen.Holds != (got != "") || seen.HasEnded() != c.ends || (seen.NewsID() != "") != seen.Holds {
			t.Errorf("%s from %s to %s: %q, %+v", c.kind, c.before, c.after, got, seen)
		}
	}
}
