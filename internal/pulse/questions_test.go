package pulse

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"keeptime/internal/base/clock"
	"keeptime/internal/workspace"
)

var questionSet = flag.String("questions", "", "score the question set in this `folder`, and not those in testdata")

// labelledQuestion is one line of questions.jsonl. testdata/questions/README.md describes a set.
type labelledQuestion struct {
	Question  string   `json:"question"`
	ProjectID string   `json:"project_id"`
	Expect    []string `json:"expect"`
	Fact      string   `json:"fact"`
}

func TestQuestionSets(t *testing.T) {
	sets := []string{*questionSet}
	if *questionSet == "" {
		sets, _ = filepath.Glob(filepath.Join("testdata", "questions", "set-*"))
	}
	if len(sets) == 0 {
		t.Fatal("there is no question set")
	}
	for _, set := range sets {
		t.Run(filepath.Base(set), func(t *testing.T) { scoreSet(t, set) })
	}
}

func scoreSet(t *testing.T, set string) {
	questions, secrets := readSet(t, set)
	p := &Pulse{Config: &workspace.Config{}, Clock: clock.Clock{Fixed: time.Date(2027, 1, 13, 12, 0, 0, 0, time.UTC)}, home: set, handle: "owner"}
	folder, err := p.listProjects()
	if err != nil {
		t.Fatal(err)
	}
	var answerable, found, wrong int
	leaked := map[string]bool{}
	for _, q := range questions {
		d, err := p.draftAnswer(t.Context(), folder, message{Task: q.Question, ProjectID: q.ProjectID})
		if err != nil {
			t.Fatal(err)
		}
		var slugs []string
		for _, source := range d.Sources {
			slugs = append(slugs, strings.TrimSuffix(filepath.Base(source), filepath.Ext(source)))
		}
		says := func(s string) bool {
			return strings.Contains(strings.ToLower(d.Result+strings.Join(d.Sources, " ")), strings.ToLower(s))
		}
		if len(q.Expect) > 0 {
			answerable++
		}
		switch {
		case slices.ContainsFunc(slugs, func(slug string) bool { return !slices.Contains(q.Expect, slug) }):
			wrong++
			t.Errorf("WRONG: %+v was answered from %s", q, slugs)
		case len(q.Expect) == 0:
		case len(slugs) == len(q.Expect) && says(q.Fact):
			found++
		default:
			t.Logf("missed: %+v got %q", q, d.Result)
		}
		for _, secret := range secrets {
			if says(secret) && !leaked[secret] {
				leaked[secret] = true
				t.Errorf("LEAK: %q got %q", q.Question, secret)
			}
		}
	}
	t.Logf("found %d of %d; %d wrong answers in %d questions; %d of %d secrets leaked", found, answerable, wrong, len(questions), len(leaked), len(secrets))
	if answerable == 0 || found*100 < answerable*85 {
		t.Error("that is under 85%")
	}
	// A secret that no question happened to reach must be held back all the same.
	for _, pr := range folder.projects {
		if folder.searchable(pr).Private || folder.isConflictCopy(pr) {
			continue
		}
		shareable, _ := json.Marshal(pr)
		for _, secret := range secrets {
			if strings.Contains(strings.ToLower(string(shareable)), strings.ToLower(secret)) {
				t.Errorf("EXPOSED: %s could send %q", pr.Slug, secret)
			}
		}
	}
}

func readSet(t *testing.T, set string) (questions []labelledQuestion, secrets []string) {
	data, err := os.ReadFile(filepath.Join(set, "secrets.json"))
	if err == nil {
		err = json.Unmarshal(data, &secrets)
	}
	if err == nil {
		data, err = os.ReadFile(filepath.Join(set, "questions.jsonl"))
	}
	for lines := json.NewDecoder(strings.NewReader(string(data))); err == nil && lines.More(); {
		var q labelledQuestion
		err = lines.Decode(&q)
		questions = append(questions, q)
	}
	if err != nil {
		t.Fatal(err)
	}
	return questions, secrets
}
