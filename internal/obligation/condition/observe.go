package condition

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"keeptime/internal/base/fault"
	"keeptime/internal/language"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/obligation/jira"
	"keeptime/internal/obligation/predicate"
)

const parallelQueries = 8

// Observation is what GitHub, Jira or the clock says about a condition.
type Observation struct {
	Holds bool
	// Ended says why there is nothing left to watch, such as "the pull request is merged". Then Holds is true only
	// if the condition is about that end.
	Ended language.Text
	// NeverHolds means that it has ended and does not hold, so it never will. A part that has ended and holds, such as
	// "merged", goes on holding while the other parts come true.
	NeverHolds bool
	Err        error

	Results  []predicate.Result // one for each query
	Parts    []Observation      // one for each part of the condition
	Baseline Baseline           // what to compare with next time
	News     []Change

	matches []predicate.Row // the rows that satisfied it
	about   about
}

// HasEnded reports whether there is nothing left to watch.
func (seen Observation) HasEnded() bool { return !seen.Ended.IsZero() }

// HasFailure reports whether any query failed, even one whose error is hidden because another part holds.
func (seen Observation) HasFailure() bool {
	return seen.Err != nil || slices.ContainsFunc(seen.Parts, Observation.HasFailure)
}

// Meets evaluates another predicate on the first result that has its fields.
func (seen Observation) Meets(p *predicate.Predicate) (holds bool, err error) {
	for _, result := range seen.Results {
		if _, holds, err = p.Match(result); err == nil {
			break
		}
	}
	return holds, err
}

// Observer evaluates conditions. It runs each distinct query once, and a few of them side by side.
type Observer struct {
	env        []string
	jq         gh.JQ
	jira       *jira.Site
	jiraFields []string
	slots      *semaphore.Weighted
	answers    sync.Map
}

// NewObserver takes the environment and the filter for gh, and the fields of Jira issues that anything will look at.
func NewObserver(env []string, jq gh.JQ, site *jira.Site, jiraFields []string) *Observer {
	fields := []string{"status", "summary"}
	for _, path := range jiraFields {
		field, _, _ := strings.Cut(strings.TrimPrefix(path, "fields."), ".")
		fields = append(fields, field)
	}
	slices.Sort(fields)
	return &Observer{env: env, jq: jq, jira: site, jiraFields: slices.Compact(fields), slots: semaphore.NewWeighted(parallelQueries)}
}

// Observe returns one observation for each condition.
func (o *Observer) Observe(ctx context.Context, now time.Time, conditions ...Condition) []Observation {
	seen := make([]Observation, len(conditions))
	var group sync.WaitGroup
	for i, c := range conditions {
		group.Go(func() {
			defer fault.Recover(&seen[i].Err)
			seen[i] = o.observe(ctx, now, c)
		})
	}
	group.Wait()
	return seen
}

func (o *Observer) observe(ctx context.Context, now time.Time, c Condition) Observation {
	seen := Observation{Holds: true}
	switch c.Kind {
	case GitHub:
		seen = c.conclude(o.askGitHub(ctx, c))
	case Jira:
		seen = c.conclude(o.askJira(ctx, c))
	case Any:
		seen = anyOf(o.Observe(ctx, now, c.Parts...))
	case All:
		seen = allOf(o.Observe(ctx, now, c.Parts...))
	}
	seen.Holds = seen.Holds && !now.Before(c.After)
	return seen
}

// conclude completes the observation of one query.
func (c Condition) conclude(seen Observation, err error) Observation {
	if err != nil {
		return Observation{Err: err}
	}
	seen = c.findChanges(seen)
	seen.NeverHolds = seen.HasEnded() && !seen.Holds
	return seen
}

// once runs a query, or waits for the answer if the same question has already been asked.
func (o *Observer) once(ctx context.Context, question string, query func() (predicate.Result, error)) (predicate.Result, error) {
	answer, _ := o.answers.LoadOrStore(question, sync.OnceValues(func() (_ predicate.Result, err error) {
		defer fault.Recover(&err)
		if o.slots.Acquire(ctx, 1) != nil {
			return predicate.Result{}, context.Cause(ctx)
		}
		defer o.slots.Release(1)
		return query()
	}))
	return answer.(func() (predicate.Result, error))()
}

func match(p *predicate.Predicate, result predicate.Result) (Observation, error) {
	row, holds, err := p.Match(result)
	return Observation{Holds: holds, Results: []predicate.Result{result}, matches: []predicate.Row{row}}, err
}

// holdsFor reports whether a single row satisfies a predicate.
func holdsFor(p *predicate.Predicate, row predicate.Row) bool {
	_, holds, _ := p.Match(predicate.Result{Rows: []predicate.Row{row}, Count: 1})
	return holds
}

// row is the row that satisfied one query's predicate, or else the first, or else nil.
func (seen Observation) row() predicate.Row {
	if seen.matches[0] == nil && len(seen.Results[0].Rows) > 0 {
		return seen.Results[0].Rows[0]
	}
	return seen.matches[0]
}

// allOf joins parts that all have to hold. It has ended once one of them has.
func allOf(parts []Observation) Observation {
	seen := Observation{Parts: parts, Holds: true}
	for _, part := range parts {
		seen.Holds = seen.Holds && part.Holds
		seen.NeverHolds = seen.NeverHolds || part.NeverHolds
		seen.Err = cmp.Or(seen.Err, part.Err)
		seen.Results = append(seen.Results, part.Results...)
		seen.matches = append(seen.matches, part.matches...)
		if !seen.HasEnded() {
			seen.Ended = part.Ended
		}
	}
	return seen
}

// anyOf joins parts of which one has to hold. It has ended once they all have. A part that fails hides no other part's
// news, and is reported at the first check that has none.
func anyOf(parts []Observation) Observation {
	seen := Observation{Parts: parts, NeverHolds: true, Ended: parts[0].Ended}
	for _, part := range parts {
		seen.Holds = seen.Holds || part.Holds && part.Err == nil
		seen.NeverHolds = seen.NeverHolds && part.NeverHolds
		seen.Err = cmp.Or(seen.Err, part.Err)
		seen.Results = append(seen.Results, part.Results...)
		if part.Holds {
			seen.matches = append(seen.matches, part.matches...)
		}
		if !part.HasEnded() {
			seen.Ended = language.Text{}
		}
	}
	if seen.Holds {
		seen.Err = nil
	}
	return seen
}
