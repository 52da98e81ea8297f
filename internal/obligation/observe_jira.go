package obligation

import (
	"context"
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
				paths = append(append(paths, c.predicate.Fields...), predicate.Placeholders(o.action.message)...)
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
		aboutEnd := slices.ContainsFunc([]string{strings.ToLower(status), "done", "resolution", "resolved"}, func(word string) bool { return strings.Contains(asked, word) })
		seen.ended = key + " is " + status
		seen.holds = seen.holds && aboutEnd
	}
	return seen
}
