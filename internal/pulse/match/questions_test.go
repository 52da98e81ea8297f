package match_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"keeptime/internal/pulse/project"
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

// scores has how many questions of each set find their project, with approved and with open texts.
var scores = map[string][2]int{
	"set-1": {64, 68}, "set-2": {66, 67}, "set-3": {67, 68}, "set-4": {66, 68}, "set-5": {66, 68},
	"set-6": {65, 66}, "set-7": {41, 42}, "set-8": {40, 41}, "set-9": {43, 43},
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
		t.Run(filepath.Base(set)+"/approved", func(t *testing.T) { scoreSet(t, set, false, scores[filepath.Base(set)][0]) })
		t.Run(filepath.Base(set)+"/open", func(t *testing.T) { scoreSet(t, set, true, scores[filepath.Base(set)][1]) })
	}
}

// scoreSet shares every project that has no marker, and asks each question.
func scoreSet(t *testing.T, set string, isOpen bool, atLeast int) {
	paths, _ := filepath.Glob(filepath.Join(set, "projects", "*.yaml"))
	folder := project.NewFolder(paths)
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
	if answerable == 0 || found*100 < answerable*85 || found < atLeast {
		t.Errorf("that is under 85%%, or under the %d that were found before", atLeast)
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
