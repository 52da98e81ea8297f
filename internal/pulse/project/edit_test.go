package project

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

var noon = time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)

func projectOf(t *testing.T, content string) *Project {
	path := filepath.Join(t.TempDir(), "acme.yaml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return NewFolder([]string{path}).Get("acme")
}

// listed gives the teammates and the events that a project's file has.
func listed(t *testing.T, p *Project) (words string) {
	data, _ := os.ReadFile(p.Path)
	_, root, err := parseFile(p.Path, data)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range root.Get("team_context").List() {
		words += field(entry, "from") + ":" + field(entry, "relevance") + " "
	}
	for _, event := range root.Get("timeline").List() {
		words += field(event, "source") + ","
	}
	return words
}

// team writes a team_context from words such as ann:high:2026-01-01.
func team(entries string) string {
	return "team_context:\n" + regexp.MustCompile(`(\w+):(\w+):(\S+) ?`).ReplaceAllString(entries, "- {from: $1, relevance: $2, last_updated: $3}\n")
}

func TestRecord(t *testing.T) {
	const fourHigh = "a:high:2026-02-01 b:high:2026-01-01 c:high:2026-03-01 d:high:2026-03-01 "
	nineOwn := "timeline:\n" + strings.Repeat("- {event: own}\n", 9)
	for name, c := range map[string]struct {
		file      string
		relevance Relevance
		previous  time.Time
		recorded  bool
		want      string
	}{
		"the first":               {"status: x\n", Low, noon, true, "bob:low new,"},
		"a later one":             {team("Bob:high:2026-01-01"), Low, noon, true, "Bob:low new,"},
		"an older one":            {team("bob:low:2026-01-01"), High, noon.Add(time.Second), false, "bob:low "},
		"none after high":         {team("bob:high:2026-01-01"), None, noon, false, "bob:high "},
		"the oldest goes":         {team(fourHigh + "e:high:2026-03-01"), Low, noon, true, "a:high c:high d:high e:high bob:low new,"},
		"high ones go last":       {team(fourHigh + "e:low:2026-12-01"), Low, noon, true, "a:high b:high c:high d:high bob:low new,"},
		"none pushes out no high": {team(fourHigh + "e:high:2026-03-01"), None, noon, true, "a:high b:high c:high d:high e:high new,"},
		"a team event makes room": {nineOwn + "- {event: '[TEAM] old', source: old}\n", Low, noon, true, "bob:low ,,,,,,,,,new,"},
		"an own event never does": {nineOwn + "- {event: own}\n", Low, noon, true, "bob:low ,,,,,,,,,,"},
	} {
		p := projectOf(t, c.file)
		for range 2 { // a repeat changes nothing
			recorded, err := Editor{Now: noon}.Record(p, Answer{Insight: Insight{Relevance: c.relevance}, From: "bob", Source: "new", Written: noon, Previous: c.previous})
			if got := listed(t, p); err != nil || recorded != c.recorded || got != c.want {
				t.Errorf("%s: got %q, %t, %v", name, got, recorded, err)
			}
		}
	}
}

func TestMarkPending(t *testing.T) {
	for dryRun, want := range map[bool]string{true: "a:high b:low ", false: "a:high b:pending c:pending "} {
		p := projectOf(t, team("a:high:2026-01-01 b:low:2026-01-01"))
		if err := (Editor{Now: noon, DryRun: dryRun}).MarkPending(p, []string{"a", "b", "c"}); err != nil || listed(t, p) != want {
			t.Errorf("got %q, %v", listed(t, p), err)
		}
	}
	if err := (Editor{}).MarkPending(projectOf(t, "team_context: my own words\n"), []string{"a"}); err == nil {
		t.Error("a team_context that is no list was overwritten")
	}
}

func TestSummarize(t *testing.T) {
	p := projectOf(t, "project: Big Move\nstakeholders: [{name: Dana Reyes}, {name: Bob}]\ncommitments: [{what: Deliver the runbook}]\n")
	for answer, want := range map[string]Relevance{
		"I ran the big move": High, "Dana Reyes called": High, "We delivered runbooks": High, "Dana called": Low, "Dana called Bob": Low, "A runbook": Low,
	} {
		if got := p.Summarize(answer, "", "bob").Relevance; got != want {
			t.Errorf("%q: got %s", answer, got)
		}
	}
	if got := p.Summarize("One\nTwo\nDana left\n- Budget: 9k", "What is the budget?"); got.Headline != "Budget: 9k" || got.Summary != "One\nDana left\nBudget: 9k" {
		t.Errorf("got %+v", got)
	}
}

func TestMarkers(t *testing.T) {
	for line, want := range map[string]bool{
		"share: false": true, "share: true": false, "private: true": true, "private: maybe": true, "private: no": false,
		"tags: [x, Confidential]": true, "tags: [x]": false,
	} {
		if got := markerOf(projectOf(t, line).root) != ""; got != want {
			t.Errorf("%s: got %t", line, got)
		}
	}
}

func TestOnlyAStatedDateCanBeOverdue(t *testing.T) {
	lines := projectOf(t, "commitments: [{what: c, due: 2026-03-01}, {what: b, due: 2026-02-01, due_inferred: true}, {what: a, due: 2026-01-01, status: done}]").Text().Lines
	if len(lines) != 3 || lines[0].Due+lines[1].Due != "" || lines[2].Due != "2026-03-01" || !strings.Contains(lines[1].Details, "[inferred]") {
		t.Errorf("got %+v", lines)
	}
}
