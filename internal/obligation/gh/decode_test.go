package gh

import (
	"errors"
	"strings"
	"testing"

	"keeptime/internal/obligation/jq"

	"keeptime/internal/base/child"
)

func TestAnswersAreCorrectedBeforeTheFilter(t *testing.T) {
	const (
		reviews = `{"reviewDecision": "", "latestReviews": [{"author": {"login": "ann"}, "state": "COMMENTED"}], "reviews": [
			{"author": {"login": "ann"}, "state": "CHANGES_REQUESTED"}, {"author": {"login": "ann"}, "state": "APPROVED"},
			{"author": {"login": "ann"}, "state": "PENDING"}]}`
		rerun = `{"statusCheckRollup": [
			{"name": "test", "detailsUrl": "/actions/runs/1", "conclusion": "FAILURE", "startedAt": "2026-01-01T01:00:00Z", "completedAt": "2026-01-01T02:00:00Z"},
			{"name": "test", "detailsUrl": "/actions/runs/2", "conclusion": "TIMED_OUT", "startedAt": "2026-01-01T01:00:00Z"},
			{"name": "test", "detailsUrl": "/actions/runs/1", "conclusion": "SUCCESS", "startedAt": "2026-01-01T03:00:00Z"},
			{"context": "ci", "state": "PENDING"}]}`
	)
	for _, c := range []struct{ command, asks, answer, field, want string }{
		{"pr view 1 --json reviewDecision", "pr view 1 --json reviewDecision,reviews,latestReviews", reviews, "reviewDecision", "APPROVED"},
		{"pr view 1 --json latestReviews", "pr view 1 --json latestReviews,reviews", reviews, "latestReviews.state", "APPROVED"},
		{"pr view 1 -q .reviewDecision --json=reviewDecision", "pr view 1 --json=reviewDecision,reviews,latestReviews", reviews, "value", "APPROVED"},
		{"pr view 1 --json reviewDecision --jq='keys[]'", "pr view 1 --json reviewDecision,reviews,latestReviews", reviews, "value", "reviewDecision"},
		{"pr view 1 --json statusCheckRollup", "pr view 1 --json statusCheckRollup", rerun, "statusCheckRollup.conclusion", "TIMED_OUT, SUCCESS, PENDING"},
		{"pr view 1 --json statusCheckRollup --jq '.statusCheckRollup | length'", "pr view 1 --json statusCheckRollup", rerun, "value", "3"},
		{"pr view 1 --json reviewDecision -t x", "pr view 1 --json reviewDecision -t x", "text", "value", "text"},
		{"api user --jq .login", "api user --jq .login", "ann", "value", "ann"},
	} {
		q, err := Parse(c.command)
		if err != nil {
			t.Fatal(err)
		}
		asked, added := q.withReviewFields()
		asked, filter := asked.cutFilter()
		result, err := q.decode(t.Context(), []byte(c.answer), added, filter, jq.Apply)
		if err != nil || strings.Join(asked, " ") != c.asks || len(result.Rows) != 1 || result.Rows[0].Text(c.field) != c.want {
			t.Errorf("%s: asked %q, and got %v, %v", c.command, asked, result.Rows, err)
		}
	}
}

func TestKindOfFailure(t *testing.T) {
	for stderr, want := range map[string]error{
		"HTTP 401": ErrSignedOut, "HTTP 403: API rate limit exceeded": ErrRateLimit, "HTTP 404": ErrNotFound, "HTTP 502": ErrUnreachable, "odd": ErrFailed,
	} {
		if got := kindOf(child.Result{Stderr: stderr}, nil); !errors.Is(got, want) {
			t.Errorf("%s: got %v", stderr, got)
		}
	}
}
