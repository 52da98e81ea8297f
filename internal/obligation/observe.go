package obligation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"keeptime/internal/base/fault"
	"keeptime/internal/base/safefile"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/obligation/jira"
	"keeptime/internal/obligation/predicate"
	"keeptime/internal/workspace"
)

const parallelQueries = 8

// observation is what the world says about a condition.
type observation struct {
	holds bool
	// ended says why there is nothing left to watch, such as "the pull request is merged". Then holds is true only
	// if the condition is about that end.
	ended string
	// hopeless means that it has ended and can never hold. A part that has ended and holds, such as "merged", is not:
	// it goes on holding while the other parts come true.
	hopeless bool
	results  []predicate.Result
	rows     []predicate.Row // that satisfied it
	err      error
}

// observer asks each distinct question once.
type observer struct {
	jira       *jira.Site
	jiraFields []string
	slots      *semaphore.Weighted
	asked      sync.Map
}

func newObserver(dir workspace.Dir, settings JiraSettings, watches []*obligation) *observer {
	site := &jira.Site{URL: settings.URL, Email: settings.Email, Command: settings.Command}
	site.URL, site.Email = cmp.Or(site.URL, os.Getenv("JIRA_URL")), cmp.Or(site.Email, os.Getenv("JIRA_EMAIL"))
	if len(site.Command) > 0 {
		site.Dir = string(dir)
	}
	site.Token = sync.OnceValues(func() (string, error) {
		if settings.TokenFile != "" {
			return safefile.ReadSecret(settings.TokenFile)
		}
		if token := strings.TrimSpace(os.Getenv("JIRA_API_TOKEN")); token != "" {
			return token, nil
		}
		return "", errors.New("Jira needs a token; set jira.token_file in keeptime.yaml, or JIRA_API_TOKEN")
	})
	return &observer{jira: site, jiraFields: jiraFields(watches), slots: semaphore.NewWeighted(parallelQueries)}
}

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

func (w *observer) ask(ctx context.Context, question string, query func() (predicate.Result, error)) (predicate.Result, error) {
	answer, _ := w.asked.LoadOrStore(question, sync.OnceValues(func() (_ predicate.Result, err error) {
		defer fault.Recover(&err)
		if w.slots.Acquire(ctx, 1) != nil {
			return predicate.Result{}, context.Cause(ctx)
		}
		defer w.slots.Release(1)
		return query()
	}))
	return answer.(func() (predicate.Result, error))()
}

// each runs n pieces of work side by side. The slots, not this, bound the queries.
func each(n int, work func(i int) observation) []observation {
	seen := make([]observation, n)
	var group sync.WaitGroup
	for i := range n {
		group.Go(func() {
			defer fault.Recover(&seen[i].err)
			seen[i] = work(i)
		})
	}
	group.Wait()
	return seen
}

func (w *observer) observe(ctx context.Context, c condition, now time.Time) observation {
	var seen observation
	switch c.kind {
	case onTime:
		seen.holds = true
	case ghQuery:
		seen = w.observeGitHub(ctx, c)
	case jqlQuery:
		seen = w.observeJira(ctx, c)
	case compound:
		seen.holds = true
		for _, part := range each(len(c.parts), func(i int) observation { return w.observe(ctx, c.parts[i], now) }) {
			seen.ended = cmp.Or(seen.ended, part.ended)
			seen.holds, seen.err = seen.holds && part.holds, cmp.Or(seen.err, part.err)
			seen.results, seen.rows = append(seen.results, part.results...), append(seen.rows, part.rows...)
			seen.hopeless = seen.hopeless || part.hopeless
		}
	}
	seen.hopeless = seen.hopeless || c.kind != compound && seen.ended != "" && !seen.holds
	seen.holds = seen.holds && !now.Before(c.after)
	return seen
}

func match(p *predicate.Predicate, result predicate.Result) observation {
	row, holds, err := p.Match(result)
	return observation{holds: holds, results: []predicate.Result{result}, rows: []predicate.Row{row}, err: err}
}

// stillOpen is how the fields that tell of a pull request's end look before it.
var stillOpen = predicate.Row{"state": "OPEN", "closed": false, "closedAt": nil, "mergedAt": nil, "mergedBy": nil, "mergeCommit": nil}

// seeksEnd is true of a predicate that a merged or closed pull request can satisfy, and an open one cannot.
func seeksEnd(p *predicate.Predicate) bool {
	holdsFor := func(state predicate.Row) bool {
		row := predicate.Row{}
		for _, field := range p.Fields {
			row[strings.Split(field, ".")[0]] = nil
		}
		maps.Copy(row, state)
		return match(p, predicate.Result{Rows: []predicate.Row{row}, Count: 1}).holds
	}
	const once = "2000-01-01T00:00:00Z"
	merged, closed := predicate.Row{"state": "MERGED", "closed": true, "closedAt": once, "mergedAt": once}, predicate.Row{"state": "CLOSED", "closed": true, "closedAt": once}
	return !holdsFor(stillOpen) && (holdsFor(merged) || holdsFor(closed) || p.Mentions("MERGED") && !strings.Contains(p.Source, "!="))
}

func (w *observer) observeGitHub(ctx context.Context, c condition) observation {
	if c.command.NeedsRepo() && c.checkout == (gh.Checkout{}) && os.Getenv("GH_REPO") == "" {
		return observation{err: errors.New("its repository is not known; run `obligations-check` once inside its checkout, or give it `condition.repo`")}
	}
	query, borrowed := c.command, false
	if query.WatchesPullRequest() && query.Returns("state") || seeksEnd(c.predicate) {
		query = query.WithClosed()
	}
	if query.WatchesPullRequest() {
		query, borrowed = query.WithField("state")
	}
	place := cmp.Or(c.checkout.Repo, c.checkout.Dir)
	full, err := w.ask(ctx, fmt.Sprintf("gh %q in %q", query, place), func() (predicate.Result, error) { return query.Run(ctx, c.checkout) })
	if err != nil {
		return observation{err: err}
	}
	// The predicate sees only what its own query asked for.
	own := editRows(full, func(row predicate.Row) {
		if borrowed {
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
	seen.ended, seen.holds = "the pull request is "+strings.ToLower(state), seen.holds && (c.predicate.Mentions(state) || !withoutEnd.holds)
	return seen
}

func editRows(result predicate.Result, edit func(predicate.Row)) predicate.Result {
	edited := predicate.Result{Count: result.Count}
	for _, row := range result.Rows {
		row = maps.Clone(row)
		edit(row)
		edited.Rows = append(edited.Rows, row)
	}
	return edited
}

func (w *observer) observeJira(ctx context.Context, c condition) observation {
	search := func(jql string) (predicate.Result, error) {
		return w.ask(ctx, "jql "+jql, func() (predicate.Result, error) { return w.jira.Search(ctx, jql, w.jiraFields) })
	}
	result, err := search(c.query)
	if err != nil {
		return observation{err: err}
	}
	seen, key := match(c.predicate, result), jira.SingleKey(c.query)
	if key == "" || seen.err != nil {
		return seen
	}
	if result.Count == 0 { // the query's own filter hides the ticket
		if result, err = search("key = " + key); err != nil {
			return observation{err: err}
		}
	}
	if len(result.Rows) == 1 && jira.IsDone(result.Rows[0]) {
		status, said := result.Rows[0].Text("status"), strings.ToLower(c.query+" "+c.predicate.Source)
		if seen.results[0].Count > 0 { // "status != Done" has matched a ticket that ended some other way
			said = regexp.MustCompile(`(!=|not in)\s*(\(.*?\)|'.*?'|".*?"|\w+)`).ReplaceAllString(said, "")
		}
		aboutEnd := slices.ContainsFunc([]string{strings.ToLower(status), "done", "resolution", "resolved"}, func(word string) bool { return strings.Contains(said, word) })
		seen.ended, seen.holds = key+" is "+status, seen.holds && aboutEnd
	}
	return seen
}

// meets evaluates an expiry condition on the first result that has its fields.
func (seen observation) meets(until *predicate.Predicate) (holds bool, err error) {
	for _, result := range seen.results {
		if _, holds, err = until.Match(result); err == nil {
			break
		}
	}
	return holds, err
}
