//go:build unix

package gh

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"keeptime/internal/obligation/predicate"
)

// Each case has a stand-in for gh that is a line of shell.
func TestRun(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "gh"), []byte("#!/bin/sh\neval \"$SCRIPT\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	page := "[" + strings.Repeat("1,", apiPageSize-1) + "1]"
	paged := "echo " + page + `; case "$*" in *--paginate) echo [1]; esac`
	for _, c := range []struct{ command, script, want string }{
		{"pr list", `echo "$* in $GH_REPO"`, "1: pr list --limit 1000 in o/r"},
		{"pr list -L 5", `echo "$*"`, "1: pr list -L 5"},
		{"pr list --json number", "echo [" + strings.Repeat("1,", maxRows-1) + "1]", "1000 or more: 1"},
		{"pr view 1 --json state", "echo '{'", "error"},
		{"pr view 1 --json state", "echo {}; exit 1", "error"},
		{"pr checks 1", `printf 'test\tfail'; exit 1`, "1: test\tfail"},
		{"pr checks 1", "echo 'no checks reported on the branch' >&2; exit 1", "0:"},
		{"api x", paged, "31: 1"},
		{"api x?per_page=30", paged, "30: 1"},
		{"api search/x", `echo '{"total_count": 70}'`, "70:"},
		{"api search/x", `echo '{"total_count": 70, "incomplete_results": true}'`, "error"},
	} {
		result, err := Query(strings.Fields(c.command)).Run(t.Context(), Checkout{Repo: "o/r"}, []string{"SCRIPT=" + c.script}, nil)
		got := strconv.Itoa(result.Count) + map[bool]string{true: " or more"}[result.Cut] + ": "
		if err != nil {
			got = "error"
		} else if len(result.Rows) > 0 {
			got += result.Rows[0].Text("value")
		}
		if strings.TrimSpace(got) != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.command, got, err, c.want)
		}
	}
}

func TestWhatAQueryIsAbout(t *testing.T) {
	for command, want := range map[string][2]bool{ // it needs a repository; it watches one pull request
		"pr view 1 --json a": {true, true}, "pr view 1 -R o/r --json a": {false, true}, "pr view 1 --json a -q .a": {true, false},
		"pr list --head x --json a": {true, true}, "pr list --json a": {true, false}, "search prs x": {}, "api repos/{owner}/x": {true, false}, "api user": {},
	} {
		if q := Query(strings.Fields(command)); [2]bool{q.NeedsRepo(), q.WatchesPullRequest()} != want {
			t.Errorf("%s: want %v", command, want)
		}
	}
}

func TestOnlyALaterAttemptReplacesACheck(t *testing.T) {
	old := predicate.Row{"status": "COMPLETED", "startedAt": "2026-01-01T01:00:00Z", "completedAt": "2026-01-01T03:00:00Z"}
	running := predicate.Row{"status": "IN_PROGRESS", "startedAt": "2026-01-01T01:00:00Z"}
	for started, want := range map[string]bool{"2026-01-01T03:00:00Z": true, "2026-01-01T02:00:00Z": false, "": true} {
		if attempt := (predicate.Row{"status": "QUEUED", "startedAt": started}); follows(attempt, old) != want || follows(attempt, running) {
			t.Errorf("started at %q: want %t", started, want)
		}
	}
}

func TestWithClosed(t *testing.T) {
	for command, isWidened := range map[string]bool{"pr list": true, "pr list -s open": false, "issue list": false} {
		if q := Query(strings.Fields(command)); (len(q.WithClosed()) > len(q)) != isWidened {
			t.Errorf("%s: got %q", command, q.WithClosed())
		}
	}
}

func TestInspectPrefersRemotesAsGhDoes(t *testing.T) {
	dir := t.TempDir()
	for _, step := range []struct{ git, want string }{
		{"init -q", ""}, {"remote add mine git@github.com:me/r", "me/r"}, {"remote add upstream git@github.com:up/r", "up/r"},
		{"config remote.mine.gh-resolved base", "me/r"}, {"config remote.mine.gh-resolved a/b", "a/b"},
	} {
		err := exec.CommandContext(t.Context(), "git", append([]string{"-C", dir}, strings.Fields(step.git)...)...).Run()
		if got := Inspect(t.Context(), dir); err != nil || got != (Checkout{step.want, dir}) {
			t.Errorf("after %s: %+v, %v", step.git, got, err)
		}
	}
}
