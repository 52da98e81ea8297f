package testhost

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// PullRequest is one as GitHub's GraphQL API gives it, cut down to the fields that the tests ask for.
type PullRequest struct {
	ID             string          `json:"id,omitempty"`
	Number         int             `json:"number"`
	Title          string          `json:"title"`
	State          string          `json:"state"`
	Head           string          `json:"headRefName"`
	Base           string          `json:"baseRefName,omitempty"`
	ReviewDecision *string         `json:"reviewDecision"`
	URL            string          `json:"url,omitempty"`
	IsDraft        bool            `json:"isDraft"`
	Mergeable      string          `json:"mergeable,omitempty"`
	UpdatedAt      string          `json:"updatedAt,omitempty"`
	Comments       json.RawMessage `json:"comments,omitempty"`
	Assignees      json.RawMessage `json:"assignees,omitempty"`
	// Type is "Issue" for an issue, which only `gh issue view` finds.
	Type          string          `json:"__typename,omitempty"`
	Reviews       json.RawMessage `json:"reviews,omitempty"`
	LatestReviews json.RawMessage `json:"latestReviews,omitempty"`
	Rollup        json.RawMessage `json:"statusCheckRollup,omitempty"`
}

// ServeGitHub answers the real gh on a socket, for the one repository o/r, and returns the environment that sends
// gh there. pulls is called for every request; its error is a 502.
func ServeGitHub(t testing.TB, pulls func() ([]PullRequest, error)) []string {
	t.Helper()
	NotShort(t)
	if _, err := exec.LookPath("gh"); err != nil {
		Missing(t, "gh", "sudo apt-get install gh")
	}
	dir, err := os.MkdirTemp("", "gh") //nolint:usetesting // a socket's path is short, and a test's folder is not
	if err != nil {
		t.Fatal(err)
	}
	socket := filepath.Join(dir, "socket")
	listener, err := net.Listen("unix", socket)
	err = errors.Join(err, os.WriteFile(filepath.Join(dir, "config.yml"), []byte("http_unix_socket: "+socket+"\n"), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case strings.HasSuffix(r.URL.Path, "/user"):
			_, _ = fmt.Fprint(w, `{"login": "owner"}`)
		case r.Method == http.MethodGet:
			answerREST(w, r, pulls)
		default:
			answerGraphQL(w, r, pulls)
		}
	})}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _, _ = server.Close(), os.RemoveAll(dir) })
	return []string{"GH_CONFIG_DIR=" + dir, "GH_HOST=github.localhost", "GH_TOKEN=dummy"}
}

func answerGraphQL(w http.ResponseWriter, r *http.Request, pulls func() ([]PullRequest, error)) {
	var request struct {
		Query     string
		Variables struct {
			ID, Owner, Repo, HeadBranch string
			Number                      int `json:"pr_number"`
			IssueNumber                 int `json:"number"`
			State                       []string
			Limit                       int
			EndCursor                   int `json:",string"`
		}
	}
	all, err := pulls()
	err = errors.Join(err, json.NewDecoder(r.Body).Decode(&request))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	asked, isList := request.Variables, strings.Contains(request.Query, "PullRequestList")
	found := slices.DeleteFunc(slices.Clone(all), func(pr PullRequest) bool {
		if isList {
			return !slices.Contains(asked.State, pr.State) || asked.HeadBranch != "" && asked.HeadBranch != pr.Head
		}
		return pr.Number != asked.IssueNumber && (pr.Number != asked.Number || pr.Type == "Issue")
	})
	switch {
	case strings.Contains(request.Query, "PullRequestStatusChecks"): // `gh pr checks` asks by the id that it was given
		for _, pr := range all {
			if pr.ID == asked.ID {
				_, _ = fmt.Fprintf(w, `{"data": {"node": {"statusCheckRollup": %s}}}`, pr.Rollup)
			}
		}
	case strings.Contains(request.Query, "CommentsForIssue"): // `gh issue view` asks for them again, by the id
		comments := json.RawMessage(`{"nodes": []}`)
		for _, issue := range all {
			if issue.ID == asked.ID && issue.Comments != nil {
				comments = issue.Comments
			}
		}
		_, _ = fmt.Fprintf(w, `{"data": {"node": {"comments": %s}}}`, comments)
	case asked.Owner+"/"+asked.Repo != "o/r" || !isList && len(found) == 0:
		_, _ = fmt.Fprint(w, `{"data": {"repository": null}, "errors": [{"type": "NOT_FOUND", "message": "Could not resolve to a PullRequest"}]}`)
	case asked.IssueNumber != 0:
		node, _ := json.Marshal(found[0])
		_, _ = fmt.Fprintf(w, `{"data": {"repository": {"hasIssuesEnabled": true, "issue": %s}}}`, node)
	case isList:
		end := min(len(found), asked.EndCursor+asked.Limit)
		nodes, _ := json.Marshal(found[asked.EndCursor:end])
		_, _ = fmt.Fprintf(w, `{"data": {"repository": {"pullRequests": {"totalCount": %d, "nodes": %s, "pageInfo": {"hasNextPage": %t, "endCursor": "%d"}}}}}`,
			len(found), nodes, end < len(found), end)
	default:
		node, _ := json.Marshal(found[0])
		_, _ = fmt.Fprintf(w, `{"data": {"repository": {"pullRequest": %s}}}`, node)
	}
}
