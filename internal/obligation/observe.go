package obligation

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"keeptime/internal/base/fault"
	"keeptime/internal/base/safefile"
	"keeptime/internal/language"
	"keeptime/internal/obligation/jira"
	"keeptime/internal/obligation/predicate"
)

const parallelQueries = 8

// observation is what GitHub, Jira or the clock says about a condition.
type observation struct {
	holds bool
	// ended says why there is nothing left to watch, such as "the pull request is merged". Then holds is true only
	// if the condition is about that end.
	ended string
	// neverHolds means that it has ended and does not hold, so it never will. A part that has ended and holds, such as
	// "merged", goes on holding while the other parts come true.
	neverHolds bool
	results    []predicate.Result
	rows       []predicate.Row // that satisfied it
	err        error

	parts    []observation // one for each part of the condition
	about    string        // the title, the repository and the link
	baseline baseline      // what to compare with next time
	news     []string      // words for each change that was found
}

// environment is a list of NAME=value, in which the last with a name counts.
type environment []string

func (env environment) get(name string) string {
	for _, variable := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// observer asks each distinct question once.
type observer struct {
	language   language.Language // of the notices
	env        environment
	jira       *jira.Site
	jiraFields []string
	slots      *semaphore.Weighted
	asked      sync.Map
}

func (w Watcher) newObserver(watches []*obligation) *observer {
	env := environment(w.Env)
	if env == nil {
		env = os.Environ()
	}
	settings := w.Settings.Jira
	site := &jira.Site{URL: settings.URL, Email: settings.Email, Command: settings.Command, Env: env}
	site.URL = cmp.Or(site.URL, env.get("JIRA_URL"))
	// An email means Cloud, so one from the shell must not change what a configured Data Center is.
	if settings.URL == "" || jira.IsCloudURL(settings.URL) {
		site.Email = cmp.Or(site.Email, env.get("JIRA_EMAIL"))
	}
	if len(site.Command) > 0 {
		site.Dir = string(w.Config.Dir)
	}
	site.Token = sync.OnceValues(func() (string, error) {
		if settings.TokenFile != "" {
			return safefile.ReadSecret(settings.TokenFile)
		}
		if token := strings.TrimSpace(env.get("JIRA_API_TOKEN")); token != "" {
			return token, nil
		}
		return "", errors.New("Jira needs a token; set jira.token_file in keeptime.yaml, or JIRA_API_TOKEN")
	})
	return &observer{language: w.Announcer.Language(), env: env, jira: site, jiraFields: jiraFields(watches), slots: semaphore.NewWeighted(parallelQueries)}
}

// ask runs a query, or waits for the answer if the same question has already been asked.
func (o *observer) ask(ctx context.Context, question string, query func() (predicate.Result, error)) (predicate.Result, error) {
	answer, _ := o.asked.LoadOrStore(question, sync.OnceValues(func() (_ predicate.Result, err error) {
		defer fault.Recover(&err)
		if o.slots.Acquire(ctx, 1) != nil {
			return predicate.Result{}, context.Cause(ctx)
		}
		defer o.slots.Release(1)
		return query()
	}))
	return answer.(func() (predicate.Result, error))()
}

// inParallel runs n pieces of work side by side. It sets no limit, because observer.ask limits the queries.
func inParallel(n int, work func(i int) observation) []observation {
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

func (o *observer) observe(ctx context.Context, c condition, now time.Time) observation {
	observeParts := func() []observation {
		return inParallel(len(c.parts), func(i int) observation { return o.observe(ctx, c.parts[i], now) })
	}
	var seen observation
	switch c.kind {
	case onTime:
		seen.holds = true
	case ghQuery, jqlQuery:
		seen = o.observeQuery(ctx, c)
	case anyPart:
		seen = eitherOf(observeParts())
	case compound:
		seen.holds = true
		seen.parts = observeParts()
		for _, part := range seen.parts {
			seen.ended = cmp.Or(seen.ended, part.ended)
			seen.holds = seen.holds && part.holds
			seen.err = cmp.Or(seen.err, part.err)
			seen.results = append(seen.results, part.results...)
			seen.rows = append(seen.rows, part.rows...)
			seen.neverHolds = seen.neverHolds || part.neverHolds
		}
	}
	seen.neverHolds = seen.neverHolds || len(c.parts) == 0 && seen.ended != "" && !seen.holds
	seen.holds = seen.holds && !now.Before(c.after)
	return seen
}

func match(p *predicate.Predicate, result predicate.Result) observation {
	row, holds, err := p.Match(result)
	return observation{holds: holds, results: []predicate.Result{result}, rows: []predicate.Row{row}, err: err}
}

// meets evaluates an expiry condition on the first result that has its fields.
func (seen observation) meets(until *predicate.Predicate) (holds bool, err error) {
	for _, result := range seen.results {
		_, holds, err = until.Match(result)
		if err == nil {
			break
		}
	}
	return holds, err
}
