package condition

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/language"
	"keeptime/internal/obligation/jira"
	"keeptime/internal/obligation/predicate"
)

var sayTicketIs = language.NewPhrase("%s is %s", "%s в статусе %s")

// JiraFields returns the fields of Jira issues that the condition looks at, followed by also. It returns none if the
// condition does not ask Jira.
func (c Condition) JiraFields(also ...string) (fields []string) {
	for _, part := range c.Flatten() {
		if part.Kind != Jira {
			continue
		}
		fields = slices.Concat(fields, part.Predicate.Fields, also)
		if part.Changes.IsChange() {
			fields = append(fields, jiraChangeFields...)
		}
	}
	return fields
}

// SearchJira runs a JQL query.
func (o *Observer) SearchJira(ctx context.Context, jql string) (predicate.Result, error) {
	return o.once(ctx, "jql "+jql, func() (predicate.Result, error) { return o.jira.Search(ctx, jql, o.jiraFields) })
}

// askJira evaluates a JQL query, and notices when the one ticket that it watches is done.
func (o *Observer) askJira(ctx context.Context, c Condition) (seen Observation, err error) {
	result, err := o.SearchJira(ctx, c.Query)
	if err != nil {
		return seen, err
	}
	named, err := o.namedTickets(ctx, c.Query, result)
	if err != nil {
		return seen, err
	}
	if seen, err = match(c.Predicate, result); err != nil {
		return seen, err
	}
	seen.about = aboutRow(seen.row())
	// The address of Atlassian's API gateway has no pages.
	if key := seen.row().Text("key"); key != "" && o.jira.URL != "" && !strings.Contains(o.jira.URL, "/ex/jira/") {
		seen.about.link = strings.TrimRight(o.jira.URL, "/") + "/browse/" + key
	}
	if key := jira.SingleKey(c.Query); jira.IsDone(named[key]) {
		seen.Ended = sayTicketIs.With(key, named[key].Text("status"))
		seen.Holds = seen.Holds && c.asksForEnd(named[key], result.Count > 0)
	}
	return seen, nil
}

// namedTickets returns, by key, the tickets that a query names. One that does not exist is an error: Jira answers a
// search for it with no issues, just as it does when the rest of the query leaves the ticket out.
func (o *Observer) namedTickets(ctx context.Context, jql string, found predicate.Result) (map[string]predicate.Row, error) {
	tickets := map[string]predicate.Row{}
	for _, key := range jira.NamedKeys(jql) {
		if i := slices.IndexFunc(found.Rows, func(issue predicate.Row) bool { return issue.Text("key") == key }); i >= 0 {
			tickets[key] = found.Rows[i]
			continue
		}
		alone, err := o.SearchJira(ctx, "key = "+key)
		switch {
		case err != nil:
			return nil, err
		case alone.Count == 0:
			return nil, fmt.Errorf("%s does not exist in Jira, or this account cannot see it", key)
		case len(alone.Rows) == 1:
			tickets[key] = alone.Rows[0]
		}
	}
	return tickets, nil
}

var exclusion = text.Pattern(`(!=|not in)\s*(\(.*?\)|'.*?'|".*?"|\w+)`)

// asksForEnd reports whether the condition is about the end of a ticket that is done. If the query matched the ticket,
// what it excludes does not count: "status != Done" has then matched a ticket that ended some other way.
func (c Condition) asksForEnd(ticket predicate.Row, matched bool) bool {
	asked := strings.ToLower(c.Query + " " + c.Predicate.Source)
	if matched {
		asked = exclusion().ReplaceAllString(asked, "")
	}
	ends := []string{ticket.Text("status"), jira.UntranslatedStatus(ticket), "done", "resolution", "resolved"}
	return slices.ContainsFunc(ends, func(end string) bool { return strings.Contains(asked, strings.ToLower(end)) })
}
