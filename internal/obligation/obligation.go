// Package obligation keeps standing watches on pull requests, Jira tickets and times, in a file that an agent also
// edits by hand.
package obligation

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/obligation/predicate"
	"keeptime/internal/schedule"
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
	floating bool // the date is missing or relative in the file, and has to be pinned
	until    *predicate.Predicate
	count    int
}

// reader reads entries at one moment, in the zone of that moment.
type reader struct {
	now time.Time
	// strict refuses unknown keys inside a condition, action or expiry, where `add` could not keep them.
	strict bool
}

func (r reader) mapping(v yamlfile.Value, known ...string) yamlfile.Mapping {
	if r.strict {
		return v.Mapping(known...)
	}
	return v.Mapping()
}

func (r reader) time(v yamlfile.Value) time.Time {
	return yamlfile.Read(v, time.Time{}, func(s string) (time.Time, error) {
		t, err := schedule.ParseTime(s, r.now.Location())
		return t.In(r.now.Location()), err
	})
}

func (r reader) read(item yamlfile.Value) *obligation {
	m := item.Apart().Mapping()
	o := &obligation{source: m, id: m.Get("id").Text(), created: r.time(m.Get("created")), dedupKey: m.Get("dedup_key").Text()}
	o.name = text.OneLine(cmp.Or(m.Get("name").Text(), o.id))
	if o.status = yamlfile.Choose(m.Get("status"), active, active, expired, resolved, cancelled, "canceled"); o.status == "canceled" {
		o.status = cancelled
	}
	begins := o.created
	if o.created.IsZero() {
		begins, o.created = r.now, dateOfID(o.id, r.now.Location())
	}
	o.firedCount, o.maxFires = m.Get("fired_count").Int(0), new(m.Get("max_fires").Int(defaultMaxFires))
	if m.Has("max_fires") && m.Get("max_fires").Missing() {
		o.maxFires = nil
	}
	if o.status != active { // what a closed entry once watched no longer matters
		return o
	}
	o.createdBy = m.Get("created_by").Text()
	o.condition = r.condition(m.Get("condition"), gh.Checkout{})
	o.action = r.action(m.Get("action"))
	o.gate = yamlfile.Choose(m.Get("gate"), gateNotify, gateNotify, gateApprove, gateAutonomous)
	o.cooldown = m.Get("cooldown").Duration(defaultCooldown)
	o.lastFired = r.time(m.Get("last_fired"))
	o.expiry = r.expiry(m.Get("expiry"), begins, o)
	if o.expiry.kind == byCount && o.expiry.count > 0 && (o.maxFires == nil || !m.Has("max_fires") || o.expiry.count < *o.maxFires) {
		o.maxFires = &o.expiry.count
	}
	o.err = m.Err()
	return o
}

func dateOfID(id string, zone *time.Location) time.Time {
	date, _, _ := strings.Cut(strings.TrimPrefix(id, "ob-"), "-")
	day, _ := time.ParseInLocation("20060102", date, zone)
	return day
}

func (r reader) condition(v yamlfile.Value, outer gh.Checkout) condition {
	m := r.mapping(v, "type", "query", "predicate", "after", "repo", "dir", "conditions")
	c := condition{
		kind: yamlfile.Choose(m.Get("type"), "", ghQuery, jqlQuery, compound, onTime), query: m.Get("query").Text(), after: r.time(m.Get("after")),
		checkout: gh.Checkout{Repo: cmp.Or(m.Get("repo").Text(), outer.Repo), Dir: cmp.Or(m.Get("dir").Text(), outer.Dir)},
	}
	need := func(key string) {
		if value := m.Get(key); value.Missing() || !value.IsList() && value.Text() == "" || len(value.List()) == 0 {
			value.Failf("is missing")
		}
	}
	switch c.kind {
	case "":
		need("type")
	case onTime:
		need("after")
	case compound:
		need("conditions")
		for _, part := range m.Get("conditions").List() {
			c.parts = append(c.parts, r.condition(part, c.checkout))
		}
	default:
		need("query")
		var err error
		c.predicate, err = predicate.Parse(cmp.Or(m.Get("predicate").Text(), predicate.CountField+" > 0"))
		m.Get("predicate").Check(err)
		if c.kind == ghQuery {
			c.command = yamlfile.Read(m.Get("query"), nil, gh.Parse)
		}
	}
	return c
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

func (c condition) asks() bool {
	return c.query != "" && c.kind != onTime || slices.ContainsFunc(c.parts, condition.asks)
}

func (r reader) action(v yamlfile.Value) action {
	m := r.mapping(v, "type", "message", "skill", "args")
	a := action{kind: yamlfile.Choose(m.Get("type"), notify, notify, invokeSkill, approveThenInvoke), message: m.Get("message").Text(), skill: m.Get("skill").Text()}
	for _, arg := range m.Get("args").List() {
		a.args = append(a.args, arg.Verbatim())
	}
	if a.kind != notify && a.skill == "" {
		m.Get("skill").Failf("is missing")
	} else if a.skill != "" && m.Get("type").Missing() {
		m.Get("type").Failf("is missing; to run the skill, write invoke_skill or approve_then_invoke")
	}
	return a
}

func (r reader) expiry(v yamlfile.Value, begins time.Time, o *obligation) expiry {
	e, value := expiry{kind: byDate}, v
	if v.IsMapping() {
		m := r.mapping(v, "type", "value")
		e.kind, value = yamlfile.Choose(m.Get("type"), byDate, byDate, byCondition, byCount), m.Get("value")
	}
	var err error
	switch written := value.Text(); {
	case e.kind == byCount:
		e.count = value.Int(0)
	case e.kind == byCondition:
		if e.until, err = predicate.Parse(written); err == nil && !o.condition.asks() {
			err = errors.New("a condition needs a query to look at; use a date or a count")
		}
	case written == "":
		// A watch that starts later must not end before it has had its turn.
		if after := o.condition.begins(); after.Add(defaultCooldown).After(begins.Add(defaultLifetime)) {
			begins = after
		}
		e.date, e.floating = schedule.Add(begins.In(r.now.Location()), defaultLifetime), true
	default:
		if e.date, err = schedule.ParseTime(written, r.now.Location()); err != nil {
			if lifetime, notRelative := text.ParseDuration(strings.TrimPrefix(written, "+")); notRelative == nil {
				e.date, e.floating, err = schedule.Add(begins.In(r.now.Location()), lifetime), true, nil
			}
		}
	}
	value.Check(err)
	return e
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
