package obligation

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"keeptime/internal/obligation/jira"
	"keeptime/internal/obligation/predicate"
)

// jiraFields are all that any watch looks at, so that watches with one query can share its answer.
func jiraFields(watches []*obligation) []string {
	paths := []string{"status", "summary"}
	for _, o := range watches {
		for _, c := range o.condition.all() {
			if c.kind == jqlQuery {
				paths = append(append(paths, c.predicate.Fields...), messageFields(o.action.message)...)
				if c.changes.IsChange() {
					paths = append(paths, jiraChangeFields...)
				}
				if o.expiry.until != nil {
					paths = append(paths, o.expiry.until.Fields...)
				}
			}
		}
	}
	for i, path := range paths {
		paths[i], _, _ = strings.Cut(strings.TrimPrefix(path, "fields."), ".")
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// observeJira evaluates a JQL query, and notices when the one ticket that it watches is done.
func (o *observer) observeJira(ctx context.Context, c condition) observation {
	search := func(jql string) (predicate.Result, error) {
		return o.ask(ctx, "jql "+jql, func() (predicate.Result, error) { return o.jira.Search(ctx, jql, o.jiraFields) })
	}
	result, err := search(c.query)
	if err != nil {
		return observation{err: err}
	}
	if err := requireTickets(jira.NamedKeys(c.query), result, search); err != nil {
		return observation{err: err}
	}
	seen := match(c.predicate, result)
	key := jira.SingleKey(c.query)
	if key == "" || seen.err != nil {
		return seen
	}
	if result.Count == 0 { // the query's own filter hides the ticket
		result, err = search("key = " + key)
		if err != nil {
			return observation{err: err}
		}
	}
	if len(result.Rows) == 1 && jira.IsDone(result.Rows[0]) {
		status := result.Rows[0].Text("status")
		asked := strings.ToLower(c.query + " " + c.predicate.Source)
		if seen.results[0].Count > 0 { // "status != Done" has matched a ticket that ended some other way
			asked = regexp.MustCompile(`(!=|not in)\s*(\(.*?\)|'.*?'|".*?"|\w+)`).ReplaceAllString(asked, "")
		}
		endWords := []string{strings.ToLower(status), strings.ToLower(jira.UntranslatedStatus(result.Rows[0])), "done", "resolution", "resolved"}
		aboutEnd := slices.ContainsFunc(endWords, func(word string) bool { return strings.Contains(asked, word) })
		seen.ended = key + " is " + status
		seen.holds = seen.holds && aboutEnd
	}
	return seen
}

// requireTickets returns an error if one of the keys names no ticket. Jira answers a search for such a key with no
// issues, just as it does when the rest of the query leaves the ticket out.
func requireTickets(keys []string, found predicate.Result, search func(jql string) (predicate.Result, error)) error {
	for _, key := range keys {
		if slices.ContainsFunc(found.Rows, func(issue predicate.Row) bool { return issue.Text("key") == key }) {
			continue
		}
		alone, err := search("key = " + key)
		if err != nil {
			return err
		}
		if alone.Count == 0 {
			return fmt.Errorf("%s does not exist in Jira, or this account cannot see it", key)
		}
	}
	return nil
}
