//go:build unix

package jira

import (
	"encoding/json"
	"errors"
	"testing"

	"keeptime/internal/base/web"
	"keeptime/internal/obligation/predicate"
)

func TestTheAnswerOfACommand(t *testing.T) {
	const fails = -1
	for answer, want := range map[string]int{
		`[{}, {}]`: 2, `{"issues": [{}], "total": 7}`: 7, `{"count": 0}`: 0, `{"issues": []}`: 0,
		`{}`: fails, `{"issues": [{}], "isLast": false}`: fails, `{"count": 0, "errorMessages": ["no"]}`: fails, `[`: fails,
	} {
		site := Site{Command: []string{"/bin/sh", "-c", `echo "$0"`, answer}}
		if result, err := site.Search(t.Context(), "a", nil); errors.Is(err, ErrCommand) != (want == fails) || err == nil && result.Count != want {
			t.Errorf("%s: got %d, %v", answer, result.Count, err)
		}
	}
}

func TestIsDone(t *testing.T) {
	for status, want := range map[string]bool{
		`{"name": "Shipped", "statusCategory": {"key": "done"}}`: true, `{"name": "Done", "statusCategory": {"key": "new"}}`: false,
		`{"name": "Fertig", "untranslatedName": "Done"}`: true, `"Open"`: false,
	} {
		var issue predicate.Row
		if err := json.Unmarshal([]byte(`{"status": `+status+`}`), &issue); err != nil || IsDone(issue) != want {
			t.Errorf("%s: want %t (%v)", status, want, err)
		}
	}
}

func TestWhichRepliesMeanThatJiraIsDown(t *testing.T) {
	for code, want := range map[int]bool{400: false, 401: false, 429: true, 500: true} {
		if err := new(Site).replyError(web.Reply{Code: code}, "search", "token"); err == nil || errors.Is(err, ErrUnreachable) != want {
			t.Errorf("%d: got %v", code, err)
		}
	}
}
