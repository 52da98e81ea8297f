package jira

import (
	"bytes"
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

	"keeptime/internal/base/errs"
	"keeptime/internal/base/retry"
	"keeptime/internal/base/secret"
	"keeptime/internal/base/text"
	"keeptime/internal/base/web"
	"keeptime/internal/obligation/predicate"
)

const (
	pageSize   = 100
	maxIssues  = 10_000
	maxRetries = 3
)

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

func (p page) errorText() string {
	return text.Shorten(text.OneLine(strings.Join(append(p.Messages, slices.Sorted(maps.Values(p.Errors))...), " ")), 300)
}

func (s *Site) isCloud() bool { return s.Email != "" }

func (s *Site) searchREST(ctx context.Context, jql string, fields []string) (predicate.Result, error) {
	next := request{JQL: jql, Fields: fields, MaxResults: pageSize}
	var issues []predicate.Row
	seen := map[string]bool{} // issues and page tokens
	for more := true; more; {
		p, err := s.fetch(ctx, next)
		if err != nil {
			return predicate.Result{}, err
		}
		before := len(issues)
		for _, issue := range p.Issues {
			if id := issue.Text("id") + " " + issue.Text("key"); !seen[id] {
				issues = append(issues, issue)
				seen[id] = true
			}
		}
		progress := len(issues) > before
		if s.isCloud() {
			// A Cloud page may be empty, and still lead on to the next.
			progress = p.Token != "" && !seen[p.Token] && (progress || len(p.Issues) == 0)
			more = p.hasMore()
			next.Token = p.Token
			seen[p.Token] = true
		} else {
			next.StartAt += len(p.Issues)
			more = next.StartAt < *p.Total || len(p.Issues) > 0 && !progress
		}
		if more && !progress {
			return predicate.Result{}, errors.New("Jira's answer was cut off: it repeated a page, or gave no way to the next")
		}
		if len(issues) > maxIssues {
			return predicate.Result{}, fmt.Errorf("it matches more than the limit of %d issues; narrow the query", maxIssues)
		}
	}
	// With a bad token, Jira may answer as it does when nobody is signed in: 200, and no issues. So check the token.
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
	var reply web.Reply
	err = retry.Do(ctx, maxRetries, func(attempt int) (time.Duration, error) {
		var err error
		if r == nil {
			reply, err = web.Get(ctx, address, header)
		} else {
			reply, err = web.PostJSON(ctx, address, header, r)
		}
		if err != nil {
			return retry.Stop, errs.Mark(fmt.Errorf("cannot reach Jira: %w", err), ErrUnreachable)
		}
		return retryWait(reply, attempt), s.replyError(reply, resource, token)
	})
	if err != nil {
		return nil, err
	}
	return reply.Body, nil
}

// retryWait says how long to wait before asking again. Only a rate limit that ends within a minute is waited for.
func retryWait(reply web.Reply, attempt int) time.Duration {
	if reply.Code != http.StatusTooManyRequests || reply.RetryAfter > time.Minute || rejectsToken(reply) {
		return retry.Stop
	}
	// Retry-After may be 0, so the wait has a minimum, which doubles each time.
	return max(reply.RetryAfter, 250*time.Millisecond<<attempt)
}

// rejectsToken also looks at a header, because Jira may answer a bad token with status 200.
func rejectsToken(reply web.Reply) bool {
	reason := reply.Header.Get("X-Seraph-LoginReason")
	return reply.Code == http.StatusUnauthorized || strings.Contains(reason, "FAILED") || strings.Contains(reason, "DENIED")
}

// replyError returns nil for a successful reply, and otherwise Jira's reason with the token hidden.
func (s *Site) replyError(reply web.Reply, resource, token string) error {
	if rejectsToken(reply) {
		return s.tokenError(reply, resource)
	}
	if reply.OK() {
		return nil
	}
	var refusal page
	_ = json.Unmarshal(reply.Body, &refusal) // it may be HTML
	err := errors.New(strings.TrimSuffix("Jira answered "+reply.Status+": "+secret.List{token}.Hide(refusal.errorText()), ": "))
	if reply.Code >= http.StatusInternalServerError || reply.Code == http.StatusTooManyRequests {
		return errs.Mark(err, ErrUnreachable)
	}
	return err
}

// tokenError says why a token was turned down. On Cloud a token may be limited to scopes, and then it can be good for
// one resource and not for another.
func (s *Site) tokenError(reply web.Reply, resource string) error {
	scope := "read:jira-work, which a search needs"
	if resource == "myself" {
		scope = "read:jira-user, which is needed to tell an empty answer from an expired token"
	}
	switch {
	case !s.isCloud():
		return ErrTokenRejected
	case bytes.Contains(reply.Body, []byte("scope does not match")):
		return errors.New("the Jira token lacks the scope " + scope)
	case resource == "myself":
		return fmt.Errorf("%w; or it is a scoped token without %s", ErrTokenRejected, scope)
	}
	return ErrTokenRejected
}
