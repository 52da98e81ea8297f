package obligation

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/english/sentence"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/obligation/predicate"
)

// condition says when an obligation fires: a query with a predicate, a time, or several parts of which all, or any, must hold.
type condition struct {
	kind      conditionType
	query     string
	command   gh.Query
	predicate *predicate.Predicate
	after     time.Time // no kind of condition holds before this time
	checkout  gh.Checkout
	parts     []condition

	changes  sentence.State // the kind of change that it looks for, or ""
	baseline baseline
	says     string // its share of the message, as a part of another condition
}

// all returns the condition and all that is nested in it.
func (c condition) all() []condition {
	found := []condition{c}
	for _, part := range c.parts {
		found = append(found, part.all()...)
	}
	return found
}

// begins is the earliest time at which the condition can hold.
func (c condition) begins() time.Time {
	var starts []time.Time
	for _, part := range c.parts {
		starts = append(starts, part.begins())
	}
	switch {
	case len(starts) == 0:
		return c.after
	case c.kind == anyPart:
		return later(c.after, slices.MinFunc(starts, time.Time.Compare))
	}
	return later(c.after, slices.MaxFunc(starts, time.Time.Compare))
}

// hasQuery reports whether the condition, or a part of it, asks GitHub or Jira.
func (c condition) hasQuery() bool {
	return c.query != "" && c.kind != onTime || slices.ContainsFunc(c.parts, condition.hasQuery)
}

// looksForChanges reports whether the condition, or a part of it, compares with a baseline.
func (c condition) looksForChanges() bool {
	return c.changes != "" || slices.ContainsFunc(c.parts, condition.looksForChanges)
}

// fillCheckout gives the condition and its parts a checkout where they have none.
func (c *condition) fillCheckout(at gh.Checkout) {
	c.checkout = gh.Checkout{Repo: cmp.Or(c.checkout.Repo, at.Repo), Dir: cmp.Or(c.checkout.Dir, at.Dir)}
	for i := range c.parts {
		c.parts[i].fillCheckout(c.checkout)
	}
}

// key identifies a condition, so that equal conditions share one observation.
func (c condition) key() string {
	key := fmt.Sprintf("%s %q %q %d %q %q", c.kind, c.query, c.checkout, c.after.Unix(), c.changes, c.baseline)
	if c.predicate != nil {
		key += c.predicate.Source
	}
	for _, part := range c.parts {
		key += strconv.Quote(part.key())
	}
	return key
}

// String is the condition as `list` shows it.
func (c condition) String() string {
	var parts []string
	for _, part := range c.parts {
		parts = append(parts, "("+part.String()+")")
	}
	if c.changes.IsChange() {
		parts = append(parts, fmt.Sprintf("%s → %s", c.query, c.changes))
	} else if c.predicate != nil {
		parts = append(parts, fmt.Sprintf("%s → %s", c.query, c.predicate.Source))
	}
	described := strings.Join(parts, " and ")
	if c.kind == anyPart {
		described = strings.Join(parts, " or ")
	}
	if c.changes == comesTrue {
		described += ", each time it comes true"
	}
	if c.kind == ghQuery && c.checkout.Repo != "" && c.command.NeedsRepo() {
		described += ", in " + c.checkout.Repo
	}
	if !c.after.IsZero() {
		described = strings.TrimPrefix(described+", after "+c.after.Format(shownTime), ", ")
	}
	return text.OneLine(described)
}
