package pulse

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"keeptime/internal/pulse/shared"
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
		t.Run(filepath.Base(set)+"/approved", func(t *testing.T) { scoreSet(t, set, false) })
		t.Run(filepath.Base(set)+"/open", func(t *testing.T) { scoreSet(t, set, true) })
	}
}

// scoreSet shares every project that has no marker, and asks each question.
func scoreSet(t *testing.T, set string, isOpen bool) {
	folder, err := (&Pulse{home: set}).listProjects()
	if err != nil {
		t.Fatal(err)
	}
	store := shared.Store{Grants: map[string]shared.Grant{}}
	for _, pr := range folder.All() {
		grant := shared.Grant{Text: pr.Text(), IsOpen: isOpen}
		if !isOpen {
			grant.Text = grant.Brief()
		}
		if folder.Marker(pr) == "" {
			store.Grants[pr.Slug] = grant
		}
	}
	responder, questions := shared.NewResponder(store, "2027-01-13", nil), readQuestions(t, set)
	var answerable, found, wrong int
	for _, q := range questions {
		response, err := responder.Respond(t.Context(), shared.Request{Task: q.Question, ProjectID: q.ProjectID})
		if err != nil {
			t.Fatal(err)
		}
		answer, slugs := response.Answer(), response.Slugs
		if answer.Status != shared.Answered {
			slugs = nil
		}
		expect := slices.DeleteFunc(q.Expect, func(slug string) bool { return store.Grants[slug].Slug == "" })
		if len(expect) > 0 {
			answerable++
		}
		switch {
		case slices.ContainsFunc(slugs, func(slug string) bool { return !slices.Contains(expect, slug) }):
			wrong++
			t.Errorf("WRONG: %+v was answered from %s", q, slugs)
		case len(expect) == 0:
		case len(slugs) == len(expect) && (!isOpen || strings.Contains(strings.ToLower(answer.Result), strings.ToLower(q.Fact))):
			found++
		default:
			t.Logf("missed: %+v got %q", q, answer.Result)
		}
	}
	t.Logf("found %d of %d; %d wrong answers in %d questions", found, answerable, wrong, len(questions))
	if answerable == 0 || found*100 < answerable*85 {
		t.Error("that is under 85%")
	}
}

func readQuestions(t *testing.T, set string) (questions []labelledQuestion) {
	data, err := os.ReadFile(filepath.Join(set, "questions.jsonl"))
	for lines := json.NewDecoder(bytes.NewReader(data)); err == nil && lines.More(); {
		var q labelledQuestion
		err = lines.Decode(&q)
		questions = append(questions, q)
	}
	if err != nil {
		t.Fatal(err)
	}
	return questions
}
