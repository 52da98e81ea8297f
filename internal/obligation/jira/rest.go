package jira

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/retry"
	"keeptime/internal/base/text"
	"keeptime/internal/base/web"
	"keeptime/internal/obligation/predicate"
)

const (
	pageSize    = 100
	mostIssues  = 10_000
	mostRetries = 3
)

var errAnonymous = errors.New("Jira did not accept the token, which may have expired")

type request struct {
	JQL        string   `json:"jql"`
	Fields     []string `json:"fields"`
	MaxResults int      `json:"maxResults"`
	StartAt    int      `json:"startAt,omitempty"`
	Token      string   `json:"nextPageToken,omitempty"`
}

type page struct {
	Issues   []predicate.Row   `json:"issues"`
	Total    *int              `json:"total"` // Data Center only
	IsLast   *bool             `json:"isLast"`
	Token    string            `json:"nextPageToken"`
	Messages []string          `json:"errorMessages"`
	Errors   map[string]string `json:"errors"`
}

func (p page) hasMore() bool {
	if p.IsLast != nil {
		return !*p.IsLast
	}
	return p.Token != ""
}

func (p page) complaint() string {
	return text.Shorten(text.OneLine(strings.Join(append(p.Messages, slices.Sorted(maps.Values(p.Errors))...), " ")), 300)
}

func (s *Site) isCloud() bool { return s.Email != "" }

func (s *Site) searchREST(ctx context.Context, jql string, fields []string) (predicate.Result, error) {
	next := request{JQL: jql, Fields: fields, MaxResults: pageSize}
	var issues []predicate.Row
	seen := map[string]bool{}
	for more := true; more; {
		p, err := s.fetch(ctx, next)
		if err != nil {
			return predicate.Result{}, err
		}
		before := len(issues)
		for _, issue := range p.Issues {
			if id := issue.Text("id") + " " + issue.Text("key"); !seen[id] {
				issues, seen[id] = append(issues, issue), true
			}
		}
		progress := len(issues) > before
		if s.isCloud() { // whose pages may be empty
			progress = p.Token != "" && !seen[p.Token] && (progress || len(p.Issues) == 0)
			more, next.Token, seen[p.Token] = p.hasMore(), p.Token, true
		} else {
			next.StartAt += len(p.Issues)
			more = next.StartAt < *p.Total || len(p.Issues) > 0 && !progress
		}
		if more && !progress {
			return predicate.Result{}, errors.New("Jira's answer was cut off: it repeated a page, or gave no way to the next")
		}
		if len(issues) > mostIssues {
			return predicate.Result{}, fmt.Errorf("it matches more than the limit of %d issues; narrow the query", mostIssues)
		}
	}
	// With a bad token, Jira may answer as it would a stranger: 200, and no issues.
	if len(issues) == 0 {
		s.signedIn.Do(func() { _, s.signedIn.err = s.call(ctx, "myself", nil) })
		return predicate.Result{}, s.signedIn.err
	}
	return resultOf(issues), nil
}

func (s *Site) fetch(ctx context.Context, r request) (p page, err error) {
	resource := "search"
	if s.isCloud() {
		resource = "search/jql"
	}
	body, err := s.call(ctx, resource, &r)
	if err == nil && (json.Unmarshal(body, &p) != nil || p.Issues == nil || !s.isCloud() && p.Total == nil) {
		err = errors.New("Jira's answer is cut off, or is not a search result")
	}
	return p, err
}

// call posts the request, or gets the resource if there is none.
func (s *Site) call(ctx context.Context, resource string, r *request) ([]byte, error) {
	token, err := s.Token()
	if err != nil {
		return nil, err
	}
	version, credential := "2", "Bearer "+token
	if s.isCloud() {
		version, credential = "3", "Basic "+base64.StdEncoding.EncodeToString([]byte(s.Email+":"+token))
	}
	address := strings.TrimRight(s.URL, "/") + "/rest/api/" + version + "/" + resource
	header := http.Header{"Authorization": {credential}, "Accept": {"application/json"}}
	for retries := 0; ; retries++ {
		var reply web.Reply
		if r == nil {
			reply, err = web.Get(ctx, address, header)
		} else {
			reply, err = web.PostJSON(ctx, address, header, r)
		}
		switch reason := reply.Header.Get("X-Seraph-LoginReason"); {
		case err != nil:
			return nil, fmt.Errorf("cannot reach Jira: %w", err)
		case reply.Code == http.StatusUnauthorized || strings.Contains(reason, "FAILED") || strings.Contains(reason, "DENIED"):
			return nil, errAnonymous
		case reply.OK():
			return reply.Body, nil
		case reply.Code != http.StatusTooManyRequests || retries == mostRetries || reply.RetryAfter > time.Minute:
			var refusal page
			_ = json.Unmarshal(reply.Body, &refusal) // it may be HTML
			return nil, errors.New(strings.TrimSuffix("Jira answered "+reply.Status+": "+text.Hide(refusal.complaint(), token), ": "))
		}
		// Retry-After may be 0, which is no reason to hammer.
		if err := retry.Sleep(ctx, max(reply.RetryAfter, 250*time.Millisecond<<retries)); err != nil {
			return nil, err
		}
	}
}
