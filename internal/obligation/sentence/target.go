package sentence

import (
	"regexp"
	"strings"

	"keeptime/internal/obligation/gh"
)

// PullRequest names a pull request. Repo is "" if only the number was given.
type PullRequest struct{ Number, Repo string }

// PRState is a state that a pull request can be watched for.
type PRState string

// The states of a pull request.
const (
	Reviewed      PRState = "reviewed"
	Approved      PRState = "approved"
	Merged        PRState = "merged"
	Closed        PRState = "closed"
	ChecksFailing PRState = "checks-failing"
)

// PRStates lists every PRState.
var PRStates = []PRState{Reviewed, Approved, Merged, Closed, ChecksFailing}

// ParsePullRequest reads 482, #482, owner/name#482 or a URL.
func ParsePullRequest(s string) (PullRequest, bool) {
	if match := regexp.MustCompile(`^(?:([\w.-]+/[\w.-]+)#|#?)(\d+)$`).FindStringSubmatch(s); match != nil {
		return PullRequest{Number: match[2], Repo: match[1]}, true
	}
	if match := regexp.MustCompile(`^https?://\S+/pull/(\d+)(?:[/?#].*)?$`).FindStringSubmatch(s); match != nil {
		return PullRequest{Number: match[1], Repo: gh.RepoOf(s)}, true
	}
	return PullRequest{}, false
}

// JiraKey reads PROJ-1234 or its URL. It returns "" for anything else.
func JiraKey(s string) string {
	if match := regexp.MustCompile(`^(?:https?://\S+/browse/)?([A-Za-z][A-Za-z0-9_]+-\d+)$`).FindStringSubmatch(s); match != nil {
		return strings.ToUpper(match[1])
	}
	return ""
}
