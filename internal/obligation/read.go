package obligation

import (
	"cmp"
	"strings"
	"time"

	"keeptime/internal/base/clock"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/english"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/schedule"
)

// reader reads entries at one moment, in the zone of that moment.
type reader struct {
	now time.Time
	// zone, if set, is for the times that are written with no offset.
	zone *time.Location
	// repeats is set while an entry that has `repeat` is read.
	repeats bool
	// closedToo reads all of an entry that is no longer active.
	closedToo bool
	// strict is for an entry that is not stored yet. It refuses durations that are ambiguous, and unknown keys inside a
	// condition, action or expiry, where `add` could not keep them.
	strict bool
}

func (r reader) mapping(v yamlfile.Value, known ...string) yamlfile.Mapping {
	if r.strict {
		return v.Mapping(known...)
	}
	return v.Mapping()
}

func (r reader) fileZone() *time.Location { return cmp.Or(r.zone, r.now.Location()) }

func (r reader) time(v yamlfile.Value) time.Time {
	return yamlfile.Read(v, time.Time{}, func(s string) (time.Time, error) {
		t, err := english.ParseTime(s, r.fileZone())
		return t.In(r.now.Location()), err
	})
}

// spell prepares text that may be a duration for parsing, so that a stored one keeps its meaning.
func (r reader) spell(written string) string {
	if r.strict {
		return written
	}
	length, hasPlus := strings.CutPrefix(written, "+")
	if hasPlus {
		return "+" + text.RespellDuration(length)
	}
	return text.RespellDuration(length)
}

func (r reader) duration(v yamlfile.Value, missing time.Duration) time.Duration {
	return yamlfile.Read(v, missing, func(s string) (time.Duration, error) { return text.ParseDuration(r.spell(s)) })
}

// read turns one entry into an obligation. What is wrong with the entry goes in err, so that the others still work.
func (r reader) read(item yamlfile.Value) *obligation {
	m := item.Apart().Mapping()
	o := &obligation{source: m, id: m.Get("id").Text(), created: r.time(m.Get("created")), dedupKey: m.Get("dedup_key").Text()}
	o.belongs = readBelonging(m.Get("workspace"))
	o.name = text.OneLine(cmp.Or(m.Get("name").Text(), o.id))
	o.status = yamlfile.Choose(m.Get("status"), active, active, expired, resolved, cancelled, "canceled")
	if o.status == "canceled" {
		o.status = cancelled
	}
	start := o.created
	if o.created.IsZero() {
		start = r.now
		o.created = dateOfID(o.id, r.fileZone())
	}
	if clock.InFuture(start, r.now) {
		start = r.now
	}
	o.firedCount = yamlfile.Read(m.Get("fired_count"), 0, text.ParseCount)
	o.maxFires = new(yamlfile.Read(m.Get("max_fires"), defaultMaxFires, text.ParseCount))
	r.repeats = !m.Get("repeat").Missing()
	if m.Get("max_fires").Missing() && (m.Has("max_fires") || r.repeats) {
		o.maxFires = nil
	}
	o.lastFired = r.time(m.Get("last_fired"))
	if clock.InFuture(o.lastFired, r.now) {
		o.lastFired = time.Time{}
	}
	if o.status != active && !r.closedToo { // what a closed entry once watched no longer matters
		return o
	}
	o.createdBy = m.Get("created_by").Text()
	o.condition = r.condition(m.Get("condition"), gh.Checkout{})
	o.watch = readIntent(m.Get("watch"))
	o.action = r.action(m.Get("action"))
	o.gate = yamlfile.Read(m.Get("gate"), gateNotify, parseGate)
	o.cooldown = r.duration(m.Get("cooldown"), defaultCooldown)
	if stated := m.Get("time_stated"); !stated.Missing() {
		o.timeStated = new(stated.Bool(false))
	}
	o.snoozedUntil = r.time(m.Get("snoozed_until"))
	o.expiry = r.expiry(m.Get("expiry"), start, o.condition)
	o.applyExpiryCount(m.Has("max_fires"))
	r.readRepeat(o, start)
	o.err = m.Err()
	return o
}

// dateOfID returns the day in an id such as ob-20260413-001, or the zero time.
func dateOfID(id string, zone *time.Location) time.Time {
	date, _, _ := strings.Cut(strings.TrimPrefix(id, "ob-"), "-")
	day, _ := time.ParseInLocation("20060102", date, zone)
	return day
}

func (r reader) condition(v yamlfile.Value, outer gh.Checkout) condition {
	m := r.mapping(v, "type", "query", "predicate", "after", "repo", "dir", "conditions", "changes", "seen", "says")
	c := condition{
		kind:     yamlfile.Choose(m.Get("type"), "", ghQuery, jqlQuery, compound, anyPart, onTime),
		query:    m.Get("query").Text(),
		after:    r.time(m.Get("after")),
		checkout: gh.Checkout{Repo: cmp.Or(m.Get("repo").Text(), outer.Repo), Dir: cmp.Or(m.Get("dir").Text(), outer.Dir)},
	}
	require := func(key string) {
		if value := m.Get(key); value.Missing() || !value.IsList() && value.Text() == "" || len(value.List()) == 0 {
			value.Check(errMissing)
		}
	}
	switch c.kind {
	case "":
		require("type")
	case onTime:
		if !r.repeats {
			require("after")
		}
	case compound, anyPart:
		require("conditions")
		for _, part := range m.Get("conditions").List() {
			c.parts = append(c.parts, r.condition(part, c.checkout))
		}
	default:
		require("query")
		c.parseQuery(m.Get("predicate").Text(), reportTo(m))
		c.changes = yamlfile.Choose(m.Get("changes"), "", changeKinds...)
		c.baseline = yamlfile.Read(m.Get("seen"), nil, parseBaseline)
		c.says = m.Get("says").Text()
	}
	return c
}

func (r reader) action(v yamlfile.Value) action {
	m := r.mapping(v, "type", "message", "skill", "args")
	a := action{kind: yamlfile.Read(m.Get("type"), notify, parseActionType), message: m.Get("message").Text(), skill: m.Get("skill").Text()}
	for _, arg := range m.Get("args").List() {
		a.args = append(a.args, arg.Verbatim())
	}
	a.validate(!m.Get("type").Missing(), reportTo(m))
	return a
}

// expiry reads a mapping of type and value, a bare date, or `never`. A duration counts from start.
func (r reader) expiry(v yamlfile.Value, start time.Time, c condition) expiry {
	kind := byDate
	value := v
	if v.IsMapping() {
		m := r.mapping(v, "type", "value")
		kind = yamlfile.Choose(m.Get("type"), byDate, byDate, byCondition, byCount, noExpiry)
		value = m.Get("value")
	}
	zone := r.fileZone()
	switch written := value.Text(); {
	case kind == byCount:
		return expiry{kind: byCount, count: yamlfile.Read(value, 0, text.ParseCount)}
	case kind == byCondition:
		e, err := conditionExpiry(written, c)
		value.Check(err)
		return e
	case kind == noExpiry, strings.EqualFold(written, string(noExpiry)), written == "" && r.repeats:
		return expiry{kind: noExpiry}
	case written == "":
		return defaultExpiry(start, c, zone)
	default:
		date, dateErr := english.ParseTime(written, zone)
		if lifetime, isDistance, err := english.ParseDistance(r.spell(written)); dateErr != nil && isDistance {
			value.Check(err)
			return expiry{kind: byDate, date: schedule.Add(start.In(zone), lifetime), relative: true}
		}
		value.Check(dateErr)
		return expiry{kind: byDate, date: date}
	}
}

// reportTo records each problem at the line of its key.
func reportTo(m yamlfile.Mapping) reporter {
	return func(key string, err error) { m.Get(key).Check(err) }
}
