// Package obligation keeps standing watches on pull requests, Jira tickets and times, in a file that an agent also
// edits by hand.
package obligation

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/obligation/predicate"
)

// The defaults of an obligation.
const (
	defaultCooldown = 24 * time.Hour
	defaultMaxFires = 3
	defaultLifetime = 3 * text.Day
)

// The enumerated fields.
type (
	status        string
	conditionType string
	actionType    string
	gate          string
	expiryType    string
)

const (
	active    status = "active"
	expired   status = "expired"
	resolved  status = "resolved"
	cancelled status = "cancelled"

	ghQuery  conditionType = "gh_query"
	jqlQuery conditionType = "jql"
	compound conditionType = "compound"
	onTime   conditionType = "time"

	notify            actionType = "notify"
	invokeSkill       actionType = "invoke_skill"
	approveThenInvoke actionType = "approve_then_invoke"

	gateNotify     gate = "notify"
	gateApprove    gate = "approve"
	gateAutonomous gate = "autonomous"

	byDate      expiryType = "date"
	byCondition expiryType = "condition"
	byCount     expiryType = "count"
)

// obligation is one entry, with its defaults filled in.
type obligation struct {
	id, name   string
	created    time.Time // zero if neither the entry nor its id says
	createdBy  string
	condition  condition
	action     action
	gate       gate
	expiry     expiry
	cooldown   time.Duration
	maxFires   *int // nil is unlimited
	firedCount int
	lastFired  time.Time
	status     status
	dedupKey   string

	source  yamlfile.Mapping
	learned bool  // it has just been given its checkout
	err     error // what is wrong with it; then it is kept as it is
}

type condition struct {
	kind      conditionType
	query     string
	command   gh.Query
	predicate *predicate.Predicate
	after     time.Time // of any kind: it does not hold before then
	checkout  gh.Checkout
	parts     []condition
}

type action struct {
	kind           actionType
	message, skill string
	args           []string
}

type expiry struct {
	kind     expiryType
	date     time.Time
	relative bool // the date is missing or relative in the file, and has to be pinned
	until    *predicate.Predicate
	count    int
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
	begins := c.after
	for _, part := range c.parts {
		if after := part.begins(); after.After(begins) {
			begins = after
		}
	}
	return begins
}

func (c condition) hasQuery() bool {
	return c.query != "" && c.kind != onTime || slices.ContainsFunc(c.parts, condition.hasQuery)
}

// label names an entry in messages, even one that has neither name nor id.
func (o *obligation) label() string { return cmp.Or(o.name, "(unnamed)") }

func (o *obligation) exhausted() bool { return o.maxFires != nil && o.firedCount >= *o.maxFires }

// cooledAt has a minute of slack, or a daily check that came a second early would skip a day.
func (o *obligation) cooledAt() time.Time {
	if o.lastFired.IsZero() {
		return time.Time{}
	}
	return o.lastFired.Add(o.cooldown - min(time.Minute, o.cooldown/2))
}

func (o *obligation) setStatus(s status) {
	o.status = s
	o.source.Set("status", yamlfile.String(string(s)))
}

func (o *obligation) setFired(count int, at time.Time) {
	o.firedCount, o.lastFired = count, at
	o.source.Set("fired_count", yamlfile.Int(count))
	o.source.Set("last_fired", yamlfile.Optional(stamp(at)))
}

func stamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.RFC3339)
}

// key is the same for conditions that one observation answers.
func (c condition) key() string {
	key := fmt.Sprintf("%s %q %q %d", c.kind, c.query, c.checkout, c.after.Unix())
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
	if c.predicate != nil {
		parts = append(parts, fmt.Sprintf("%s → %s", c.query, c.predicate.Source))
	}
	described := strings.Join(parts, " and ")
	if c.kind == ghQuery && c.checkout.Repo != "" && c.command.NeedsRepo() {
		described += ", in " + c.checkout.Repo
	}
	if !c.after.IsZero() {
		described = strings.TrimPrefix(described+", after "+c.after.Format(shownTime), ", ")
	}
	return text.OneLine(described)
}

const shownTime = "2006-01-02 15:04 MST"
