// Package jira runs JQL searches: over REST on Cloud and Data Center, or through a command.
package jira

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"keeptime/internal/base/child"
	"keeptime/internal/obligation/predicate"
)

// timeout bounds one search, with all of its pages and waits.
const timeout = 2 * time.Minute

// Some kinds of failure, for errors.Is.
var (
	ErrNotSetUp      = errors.New("Jira is not set up; give `jira:` a url and token_file in keeptime.yaml, or set JIRA_URL and JIRA_API_TOKEN")
	ErrTokenRejected = errors.New("Jira did not accept the token, which may have expired")
	ErrUnreachable   = errors.New("Jira is not answering")
	ErrCommand       = errors.New("jira.command")
)

// Site says how to reach Jira. With no Email it is Data Center, and the token is a bearer token.
type Site struct {
	URL, Email string
	Token      func() (string, error)
	Command    []string // JQL on stdin, JSON on stdout
	Dir        string   // where the command runs
	Env        []string // the command's environment

	signedIn struct {
		sync.Once
		err error
	}
}

// Search returns every issue, with at least the given fields. An issue's fields stand beside its key, and again
// under "fields".
func (s *Site) Search(ctx context.Context, jql string, fields []string) (result predicate.Result, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("Jira gave no whole answer in %s", timeout))
	defer cancel()
	switch {
	case s.URL != "":
		result, err = s.searchREST(ctx, jql, fields)
		if err == nil || len(s.Command) == 0 {
			return result, err
		}
	case len(s.Command) == 0:
		return result, ErrNotSetUp
	}
	result, commandErr := s.searchByCommand(ctx, jql)
	if commandErr != nil {
		return result, errors.Join(err, fmt.Errorf("%w: %w", ErrCommand, commandErr))
	}
	return result, nil
}

func (s *Site) searchByCommand(ctx context.Context, jql string) (predicate.Result, error) {
	out, err := child.Output(ctx, child.Command{Argv: s.Command, Dir: s.Dir, Env: s.Env, Stdin: strings.NewReader(jql + "\n")})
	if err != nil {
		return predicate.Result{}, err
	}
	var answer struct {
		page
		Count       *int `json:"count"`
		ResultCount *int `json:"result_count"`
	}
	if json.Unmarshal(out, &answer.Issues) != nil {
		if err := json.Unmarshal(out, &answer); err != nil {
			return predicate.Result{}, fmt.Errorf("its answer is cut off, or is not JSON: %w", err)
		}
	}
	result := resultOf(answer.Issues)
	count := cmp.Or(answer.ResultCount, answer.Count, answer.Total)
	switch {
	case answer.errorText() != "":
		return result, errors.New(answer.errorText())
	case count != nil:
		result.Count = *count
	case answer.Issues == nil:
		return result, errors.New("its answer has neither `issues` nor a count")
	case answer.hasMore():
		return result, errors.New("its answer is only one page")
	}
	return result, nil
}

func resultOf(issues []predicate.Row) predicate.Result {
	for _, issue := range issues {
		fields, _ := issue["fields"].(map[string]any)
		for name, value := range fields {
			issue[name] = value
		}
		status, _ := issue["status"].(map[string]any)
		if original, ok := status["untranslatedName"].(string); ok && original != "" {
			status["name"] = predicate.Aliased{Name: cmp.Or(issue.Text("status"), original), Alias: original}
		}
	}
	return predicate.Result{Rows: issues, Count: len(issues)}
}

// IsDone reports whether an issue is finished.
func IsDone(issue predicate.Row) bool {
	if category := issue.Text("status.statusCategory.key"); category != "" {
		return category == "done"
	}
	return slices.Contains([]string{"done", "closed", "resolved"}, strings.ToLower(UntranslatedStatus(issue)))
}

// UntranslatedStatus is the name that an issue's status has for every user, whatever their language.
func UntranslatedStatus(issue predicate.Row) string {
	return cmp.Or(issue.Text("status.untranslatedName"), issue.Text("status"))
}

// IsCloudURL reports whether an address is one of Atlassian's own.
func IsCloudURL(address string) bool {
	site, err := url.Parse(address)
	return err == nil && slices.ContainsFunc([]string{".atlassian.net", ".atlassian.com", ".jira.com"}, func(domain string) bool {
		return strings.HasSuffix(strings.ToLower(site.Hostname()), domain)
	})
}

// withoutTexts returns a query in upper case, with no quoted text other than keys, which lose their quotes.
func withoutTexts(jql string) string {
	return strings.ToUpper(regexp.MustCompile(`["']([A-Za-z]\w*-\d+)["']|"[^"]*"|'[^']*'`).ReplaceAllString(jql, "$1"))
}

// NamedKeys returns the keys of the issues that a query asks for, or whose children it asks for.
func NamedKeys(jql string) []string {
	var keys []string
	clause := regexp.MustCompile(`(\bNOT[\s(]+)?\b(?:KEY|ISSUEKEY|ISSUE|ID|PARENT)\s*(=\s*[\w-]+|\sIN\s*\([^)]*\))`)
	for _, match := range clause.FindAllStringSubmatch(withoutTexts(jql), -1) {
		if match[1] == "" {
			keys = append(keys, regexp.MustCompile(`[A-Z]\w*-\d+`).FindAllString(match[2], -1)...)
		}
	}
	return keys
}

// SingleKey returns the key of the one issue that a query can match, or "".
func SingleKey(jql string) string {
	unquoted := withoutTexts(jql)
	match := regexp.MustCompile(`(?:^|\bAND\s)[\s(]*(?:KEY|ISSUEKEY|ISSUE|ID)\s*(?:=|IN\s*\()\s*([A-Z]\w*-\d+)\s*(?:\)|$|AND\b|ORDER\b)`).FindStringSubmatch(unquoted)
	if match == nil || regexp.MustCompile(`\bOR\b|\|\|`).MatchString(unquoted) {
		return ""
	}
	return match[1]
}
