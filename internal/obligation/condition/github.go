package condition

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"keeptime/internal/english/sentence"
	"keeptime/internal/language"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/obligation/predicate"
)

var (
	sayPullClosed     = language.NewPhrase("the pull request is closed", "пул-реквест закрыт")
	sayPullMerged     = language.NewPhrase("the pull request is merged", "пул-реквест влит")
	sayPullMergedInto = language.NewPhrase("the pull request is merged into %s", "пул-реквест влит в %s")
)

// stillOpen holds the fields that change when a pull request ends, as they are while it is open.
var stillOpen = predicate.Row{"state": "OPEN", "closed": false, "closedAt": nil, "mergedAt": nil, "mergedBy": nil, "mergeCommit": nil}

// askGitHub evaluates a gh query.
func (o *Observer) askGitHub(ctx context.Context, c Condition) (seen Observation, err error) {
	if c.NeedsRepo() && c.Checkout == (gh.Checkout{}) && Getenv(o.env, "GH_REPO") == "" {
		return seen, errors.New("its repository is not known; run `obligations-check` once inside its checkout, or give it `condition.repo`")
	}
	if c.Predicate.Mentions(sentence.Me) {
		if c.Predicate, err = o.withOwnLogin(ctx, c); err != nil {
			return seen, err
		}
	}
	if c.Changes.IsChange() {
		if c.command, err = o.withChangeFields(ctx, c); err != nil {
			return seen, err
		}
	}
	query := c.command
	if query.WatchesPullRequest() && query.Returns("state") || needsClosedPR(c.Predicate) {
		query = query.WithClosed()
	}
	if query.WatchesPullRequest() {
		query = query.WithFields("state") // to see whether it has ended
	}
	result, err := o.runGitHub(ctx, query, c.Checkout)
	if err != nil {
		return seen, err
	}
	if seen, err = c.matchGitHub(result); err != nil {
		return seen, err
	}
	seen.about = aboutRow(seen.row())
	seen.about.repo = cmp.Or(gh.RepoOf(seen.about.link), c.Checkout.Repo)
	return seen, nil
}

func (o *Observer) runGitHub(ctx context.Context, query gh.Query, at gh.Checkout) (predicate.Result, error) {
	question := fmt.Sprintf("gh %q in %q", query, cmp.Or(at.Repo, at.Dir))
	return o.once(ctx, question, func() (predicate.Result, error) { return query.Run(ctx, at, o.env, o.jq) })
}

// withOwnLogin returns the condition's predicate with the owner's login in place of "@me".
func (o *Observer) withOwnLogin(ctx context.Context, c Condition) (*predicate.Predicate, error) {
	query := gh.Query{"api", "user"}
	if parts := strings.Split(c.Checkout.Repo, "/"); len(parts) == 3 {
		query = append(query, "--hostname", parts[0])
	}
	user, err := o.once(ctx, fmt.Sprintf("gh %q", query), func() (predicate.Result, error) { return query.Run(ctx, c.Checkout, o.env, o.jq) })
	if err != nil || len(user.Rows) != 1 {
		return nil, fmt.Errorf("cannot tell who %s is: %w", sentence.Me, cmp.Or(err, errors.New("GitHub names no user")))
	}
	return predicate.Parse(strings.ReplaceAll(c.Predicate.Source, predicate.Quote(sentence.Me), predicate.Quote(user.Rows[0].Text("login"))))
}

// withChangeFields returns the condition's query with the fields in which changes are found. An issue's number may
// turn out to be that of a pull request, which has more that can change.
func (o *Observer) withChangeFields(ctx context.Context, c Condition) (gh.Query, error) {
	query := c.command.WithFields(issueChangeFields...)
	if query[0] == "issue" {
		result, err := o.runGitHub(ctx, query, c.Checkout)
		if err != nil || len(result.Rows) == 0 || !strings.HasSuffix(strings.TrimRight(result.Rows[0].Text("url"), "0123456789"), "/pull/") {
			return query, err
		}
		query = slices.Concat(gh.Query{"pr"}, query[1:])
	}
	if query[0] == "pr" {
		query = query.WithFields(pullChangeFields...)
	}
	return query, nil
}

// matchGitHub evaluates the predicate, and notices when the pull request that it watches has been merged or closed.
func (c Condition) matchGitHub(result predicate.Result) (Observation, error) {
	if !c.command.WatchesPullRequest() {
		return match(c.Predicate, result)
	}
	asked := result
	if !c.command.Returns("state") { // the predicate sees only what its own query asked for
		asked = editRows(result, func(row predicate.Row) { delete(row, "state") })
	}
	seen, err := match(c.Predicate, asked)
	if err != nil || len(result.Rows) == 0 || slices.ContainsFunc(result.Rows, isOpen) {
		return seen, err
	}
	state, base := result.Rows[0].Text("state"), result.Rows[0].Text("baseRefName")
	switch {
	case state != "MERGED":
		seen.Ended = sayPullClosed.With()
	case base == "":
		seen.Ended = sayPullMerged.With()
	default:
		seen.Ended = sayPullMergedInto.With(base)
	}
	// The condition is about the end if it names it, or would not hold without it.
	_, holdsIfOpen, _ := c.Predicate.Match(editRows(asked, func(row predicate.Row) { maps.Copy(row, stillOpen) }))
	seen.Holds = seen.Holds && (c.Predicate.Mentions(state) || !holdsIfOpen)
	return seen, nil
}

func isOpen(row predicate.Row) bool {
	return row.Text("state") != "MERGED" && row.Text("state") != "CLOSED"
}

// needsClosedPR is true of a predicate that a merged or closed pull request can satisfy, and an open one cannot.
func needsClosedPR(p *predicate.Predicate) bool {
	holdsWith := func(state predicate.Row) bool {
		row := predicate.Row{}
		for _, field := range p.Fields {
			row[strings.Split(field, ".")[0]] = nil
		}
		maps.Copy(row, state)
		return holdsFor(p, row)
	}
	const once = "2000-01-01T00:00:00Z"
	merged := predicate.Row{"state": "MERGED", "closed": true, "closedAt": once, "mergedAt": once}
	closed := predicate.Row{"state": "CLOSED", "closed": true, "closedAt": once}
	return !holdsWith(stillOpen) && (holdsWith(merged) || holdsWith(closed) || p.Mentions("MERGED") && !strings.Contains(p.Source, "!="))
}

// editRows returns a result with edited copies of the rows, since other conditions share the originals.
func editRows(result predicate.Result, edit func(predicate.Row)) predicate.Result {
	result.Rows = slices.Clone(result.Rows)
	for i, row := range result.Rows {
		result.Rows[i] = maps.Clone(row)
		edit(result.Rows[i])
	}
	return result
}

// Getenv looks a name up in a list of NAME=value, in which the last one counts.
func Getenv(env []string, name string) string {
	for _, variable := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}
