package gh

import (
	"strings"
	"testing"

	"keeptime/internal/obligation/predicate"
)

func TestTheDecisionOfSeveralReviews(t *testing.T) {
	for name, c := range map[string]struct {
		reviews      string // each is LOGIN:STATE, oldest first
		github, want string
	}{
		"only comments":                          {"ann:COMMENTED", "", ""},
		"an approval beside a comment":           {"ann:APPROVED bob:COMMENTED", "", "APPROVED"},
		"a request for changes after approval":   {"ann:APPROVED bob:CHANGES_REQUESTED", "", "CHANGES_REQUESTED"},
		"a request for changes before approval":  {"ann:CHANGES_REQUESTED bob:APPROVED", "", "CHANGES_REQUESTED"},
		"a reviewer changes their mind":          {"ann:CHANGES_REQUESTED bob:APPROVED ann:APPROVED", "", "APPROVED"},
		"a comment takes nothing back":           {"ann:CHANGES_REQUESTED ann:COMMENTED bob:APPROVED", "", "CHANGES_REQUESTED"},
		"a dismissed review does not count":      {"ann:APPROVED ann:DISMISSED", "", ""},
		"deleted accounts are different people":  {":CHANGES_REQUESTED :APPROVED", "", "CHANGES_REQUESTED"},
		"GitHub's own decision is never changed": {"ann:APPROVED", "REVIEW_REQUIRED", "REVIEW_REQUIRED"},
	} {
		var reviews []any
		for review := range strings.FieldsSeq(c.reviews) {
			login, state, _ := strings.Cut(review, ":")
			reviews = append(reviews, map[string]any{"author": map[string]any{"login": login}, "state": state})
		}
		pull := predicate.Row{"reviewDecision": c.github, "reviews": reviews, "latestReviews": []any{}}
		correctReviews(pull)
		if got := pull.Text("reviewDecision"); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
