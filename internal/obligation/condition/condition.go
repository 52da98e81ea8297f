// Package condition holds what an obligation waits for, and asks GitHub, Jira and the clock whether that has come.
package condition

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"keeptime/internal/english/sentence"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/obligation/predicate"
)

// Kind is the `type` of a condition.
type Kind string

// The kinds. All and Any have parts, of which all, or one, must hold.
const (
	GitHub Kind = "gh_query"
	Jira   Kind = "jql"
	All    Kind = "compound"
	Any    Kind = "any"
	Time   Kind = "time"
)

// Condition says when an obligation fires: a query with a predicate, a time, or several parts.
type Condition struct {
	Kind      Kind
	Query     string               // see SetQuery
	Predicate *predicate.Predicate // nil unless it is a query
	After     time.Time            // no kind of condition holds before this time
	Checkout  gh.Checkout
	Parts     []Condition

	Changes  sentence.State // the kind of change that it looks for, ComesTrue, or ""
	Baseline Baseline
	Says     string // its share of the message, as a part of another condition

	command gh.Query
}

// NewQuery makes a condition of the kind GitHub or Jira.
func NewQuery(kind Kind, query, predicateSource string) (Condition, error) {
	c := Condition{Kind: kind}
	err := errors.Join(c.SetQuery(query), c.SetPredicate(predicateSource))
	return c, err
}

// Join makes one condition of the kind All or Any. A single part stands for itself.
func Join(kind Kind, parts []Condition) Condition {
	if len(parts) == 1 {
		return parts[0]
	}
	return Condition{Kind: kind, Parts: parts}
}

// SetQuery refuses a gh command that does not only read.
func (c *Condition) SetQuery(query string) (err error) {
	c.Query = query
	if c.Kind == GitHub && query != "" {
		c.command, err = gh.Parse(query)
	}
	return err
}

// SetPredicate parses the predicate. With an empty one, any result satisfies the condition.
func (c *Condition) SetPredicate(source string) (err error) {
	c.Predicate, err = predicate.Parse(cmp.Or(source, predicate.CountField+" > 0"))
	return err
}

// Flatten returns the condition and all that is nested in it.
func (c Condition) Flatten() []Condition {
	found := []Condition{c}
	for _, part := range c.Parts {
		found = append(found, part.Flatten()...)
	}
	return found
}

// Has reports whether the condition, or anything nested in it, is as described.
func (c Condition) Has(described func(Condition) bool) bool {
	return described(c) || slices.ContainsFunc(c.Parts, func(part Condition) bool { return part.Has(described) })
}

// Map returns a copy in which change has been applied to the condition and all that is nested in it.
func (c Condition) Map(change func(*Condition)) Condition {
	change(&c)
	c.Parts = slices.Clone(c.Parts)
	for i, part := range c.Parts {
		c.Parts[i] = part.Map(change)
	}
	return c
}

// HasQuery reports whether the condition asks GitHub or Jira.
func (c Condition) HasQuery() bool {
	return c.Has(func(c Condition) bool { return c.Kind == GitHub || c.Kind == Jira })
}

// LooksForChanges reports whether the condition compares with a baseline.
func (c Condition) LooksForChanges() bool {
	return c.Has(func(c Condition) bool { return c.Changes != "" })
}

// NeedsRepo reports whether this very condition is a gh query that names no repository.
func (c Condition) NeedsRepo() bool { return c.Kind == GitHub && c.command.NeedsRepo() }

// LacksRepo reports whether a query needs a repository, and its condition has none.
func (c Condition) LacksRepo() bool {
	return c.Has(func(c Condition) bool { return c.NeedsRepo() && c.Checkout.Repo == "" })
}

// WithCheckout gives the condition and its parts a repository and a folder where they have none.
func (c Condition) WithCheckout(at gh.Checkout) Condition {
	return c.Map(func(c *Condition) {
		c.Checkout = gh.Checkout{Repo: cmp.Or(c.Checkout.Repo, at.Repo), Dir: cmp.Or(c.Checkout.Dir, at.Dir)}
	})
}

// Begins is the earliest time at which the condition can hold.
func (c Condition) Begins() time.Time {
	var starts []time.Time
	for _, part := range c.Parts {
		starts = append(starts, part.Begins())
	}
	if c.Kind == Any && len(starts) > 0 {
		starts = []time.Time{slices.MinFunc(starts, time.Time.Compare)}
	}
	return slices.MaxFunc(append(starts, c.After), time.Time.Compare)
}

// Key identifies a condition, so that equal conditions share one observation.
func (c Condition) Key() string {
	key := fmt.Sprintf("%s %q %q %d %q %q", c.Kind, c.Query, c.Checkout, c.After.Unix(), c.Changes, c.Baseline)
	if c.Predicate != nil {
		key += c.Predicate.Source
	}
	for _, part := range c.Parts {
		key += strconv.Quote(part.Key())
	}
	return key
}
