//go:build unix

package condition

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"keeptime/internal/english/sentence"
	"keeptime/internal/language"
	"keeptime/internal/obligation/gh"
)

func TestWhatGitHubIsAsked(t *testing.T) {
	dir := t.TempDir()
	// The stand-in for gh answers with its own arguments as the title.
	script := "#!/bin/sh\necho '{\"login\": \"ann\", \"author\": \"ann\", \"state\": \"OPEN\", \"url\": \"https://github.com/o/r/pull/1\", \"title\": \"'\"$*\"'\"}'\n"
	if err := os.WriteFile(filepath.Join(dir, "gh"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	for _, c := range []struct {
		query, predicate string
		changes          sentence.State
		want             string
	}{
		{"gh pr view 1 --json author", "author == '@me'", "", "“pr view 1 --json author,state” in o/r https://github.com/o/r/pull/1"},
		{"gh pr list --head x --json state", "", "", "--state all"},
		{"gh pr list --json state", "", "", "pr list --json state --limit"},
		{"gh issue view 1 --json state", "", sentence.Pushed, "“pr view 1 --json state,title,url,body,comments,assignees,labels,updatedAt,reviews,"},
	} {
		watch := query(t, GitHub, c.query, c.predicate)
		watch.Changes = c.changes
		seen := NewObserver(nil, nil, nil, nil).Observe(t.Context(), monday, watch.WithCheckout(gh.Checkout{Repo: "o/r"}), watch)
		if got := seen[0].Fill(About, watch, language.English); !strings.Contains(got, c.want) || seen[0].Holds != (c.changes == "") {
			t.Errorf("%s: got %q, %+v", c.query, got, seen[0])
		}
		if seen[1].Err == nil {
			t.Errorf("%s ran with no repository", c.query)
		}
	}
}

func TestAnEditedConditionHasAnotherKey(t *testing.T) {
	whole := Join(All, []Condition{query(t, Jira, "a", "x == 1"), {}})
	for name, edit := range map[string]func(*Condition){
		"query": func(c *Condition) { c.Query = "b" }, "predicate": func(c *Condition) { _ = c.SetPredicate("") },
		"repository": func(c *Condition) { c.Checkout.Repo = "o/r" }, "baseline": func(c *Condition) { c.Baseline = Baseline{"a": "b"} },
	} {
		if edited := Join(All, []Condition{whole.Parts[0].Map(edit), {}}); edited.Key() == whole.Key() {
			t.Errorf("the key ignores the %s", name)
		}
	}
	if got := whole.JiraFields(MessageFields("{count} {about} {labels}")...); !slices.Equal(got, []string{"x", "labels"}) {
		t.Errorf("Jira would be asked for %q", got)
	}
}
