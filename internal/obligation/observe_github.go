package obligation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"keeptime/internal/obligation/gh"
	"keeptime/internal/obligation/predicate"
)

// stillOpen holds the fields that change when a pull request ends, as they are while it is open.
var stillOpen = predicate.Row{"state": "OPEN", "closed": false, "closedAt": nil, "mergedAt": nil, "mergedBy": nil, "mergeCommit": nil}

// needsClosedPR is true of a predicate that a merged or closed pull request can satisfy, and an open one cannot.
func needsClosedPR(p *predicate.Predicate) bool {
	holdsFor := func(state predicate.Row) bool {
		row := predicate.Row{}
		for _, field := range p.Fields {
			row[strings.Split(field, ".")[0]] = nil
		}
		maps.Copy(row, state)
		return match(p, predicate.Result{Rows: []predicate.Row{row}, Count: 1}).holds
	}
	const once = "2000-01-01T00:00:00Z"
	merged := predicate.Row{"state": "MERGED", "closed": true, "closedAt": once, "mergedAt": once}
	closed := predicate.Row{"state": "CLOSED", "closed": true, "closedAt": once}
	return !holdsFor(stillOpen) && (holdsFor(merged) || holdsFor(closed) || p.Mentions("MERGED") && !strings.Contains(p.Source, "!="))
}

// observeGitHub evaluates a gh query, and notices when the pull request that it watches has been merged or closed.
func (o *observer) observeGitHub(ctx context.Context, c condition) observation {
	if c.command.NeedsRepo() && c.checkout == (gh.Checkout{}) && o.env.get("GH_REPO") == "" {
		return observation{err: errors.New("its repository is not known; run `obligations-check` once inside its checkout, or give it `condition.repo`")}
	}
	query := c.command
	addedState := false // "state" was added to the query, to see whether the pull request has ended
	if query.WatchesPullRequest() && query.Returns("state") || needsClosedPR(c.predicate) {
		query = query.WithClosed()
	}
	if query.WatchesPullRequest() {
		query, addedState = query.WithField("state")
	}
	where := cmp.Or(c.checkout.Repo, c.checkout.Dir)
	full, err := o.ask(ctx, fmt.Sprintf("gh %q in %q", query, where), func() (predicate.Result, error) { return query.Run(ctx, c.checkout, o.env) })
	if err != nil {
		return observation{err: err}
	}
	// The predicate sees only what its own query asked for.
	own := editRows(full, func(row predicate.Row) {
		if addedState {
			delete(row, "state")
		}
	})
	seen := match(c.predicate, own)
	isOpen := func(row predicate.Row) bool { return row.Text("state") != "MERGED" && row.Text("state") != "CLOSED" }
	if !query.WatchesPullRequest() || len(full.Rows) == 0 || slices.ContainsFunc(full.Rows, isOpen) {
		return seen
	}
	// The condition is about the end if it names it, or would not hold without it.
	state := full.Rows[0].Text("state")
	withoutEnd := match(c.predicate, editRows(own, func(row predicate.Row) { maps.Copy(row, stillOpen) }))
	seen.ended = "the pull request is " + strings.ToLower(state)
	if base := full.Rows[0].Text("baseRefName"); base != "" && state == "MERGED" {
		seen.ended += " into " + base
	}
	seen.holds = seen.holds && (c.predicate.Mentions(state) || !withoutEnd.holds)
	return seen
}

func editRows(result predicate.Result, edit func(predicate.Row)) predicate.Result {
	edited := result
	edited.Rows = nil
	for _, row := range result.Rows {
		row = maps.Clone(row)
		edit(row)
		edited.Rows = append(edited.Rows, row)
	}
	return edited
}
