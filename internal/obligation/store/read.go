package store

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/clock"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/english"
	"keeptime/internal/english/sentence"
	"keeptime/internal/obligation/condition"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/obligation/watch"
	"keeptime/internal/schedule"
)

var errMissing = errors.New("is missing")

// ParseNew reads one YAML or JSON entry that is not stored yet. It refuses durations that are ambiguous, and unknown
// keys inside a condition, action or expiry, which could not be kept.
func ParseNew(name string, data []byte, now time.Time) (*Obligation, error) {
	file, err := yamlfile.Parse(name, data)
	if err != nil {
		return nil, err
	}
	items := file.Root().List()
	if len(items) != 1 {
		return nil, errors.New("give a sentence, flags, or exactly one entry on stdin; see `obligations-check add --help`")
	}
	o := reader{now: now, zone: now.Location(), strict: true}.read(items[0])
	if !o.source.Has("name") {
		o.Name = ""
	}
	return o, o.Err
}

// ParseCondition reads what MarshalCondition wrote.
func ParseCondition(written string, now time.Time) (condition.Condition, error) {
	file, err := yamlfile.Parse("a condition", []byte(written))
	if err != nil {
		return condition.Condition{}, err
	}
	root := file.Root()
	c := reader{now: now, zone: now.Location(), repeats: true}.condition(root, gh.Checkout{})
	return c, root.Err()
}

// reader reads entries at one moment, and gives their times in the zone of that moment.
type reader struct {
	now     time.Time
	zone    *time.Location // of the times that are written with no offset
	repeats bool           // the entry has `repeat`
	strict  bool           // see ParseNew
}

func (r reader) mapping(v yamlfile.Value, known ...string) yamlfile.Mapping {
	if r.strict {
		return v.Mapping(known...)
	}
	return v.Mapping()
}

func (r reader) time(v yamlfile.Value) time.Time {
	return yamlfile.Read(v, time.Time{}, func(s string) (time.Time, error) {
		t, err := english.ParseTime(s, r.zone)
		return t.In(r.now.Location()), err
	})
}

// pastTime reads a time that Keeptime recorded. One in the future was written by a clock that was ahead, and is ignored.
func (r reader) pastTime(v yamlfile.Value) time.Time {
	if t := r.time(v); !clock.InFuture(t, r.now) {
		return t
	}
	return time.Time{}
}

// spell prepares text that may be a duration for parsing, so that a stored one keeps its meaning.
func (r reader) spell(written string) string {
	if r.strict {
		return written
	}
	if length, hasPlus := strings.CutPrefix(written, "+"); hasPlus {
		return "+" + text.RespellDuration(length)
	}
	return text.RespellDuration(written)
}

func (r reader) duration(v yamlfile.Value, missing time.Duration) time.Duration {
	return yamlfile.Read(v, missing, func(s string) (time.Duration, error) { return text.ParseDuration(r.spell(s)) })
}

// read turns one entry into an obligation. What is wrong with the entry goes in Err, so that the others still work.
func (r reader) read(item yamlfile.Value) *Obligation {
	m := item.Apart().Mapping()
	r.repeats = !m.Get("repeat").Missing()
	o := &Obligation{
		source:       m,
		ID:           m.Get("id").Text(),
		Name:         text.OneLine(cmp.Or(m.Get("name").Text(), m.Get("id").Text())),
		Created:      r.time(m.Get("created")),
		CreatedBy:    m.Get("created_by").Text(),
		Condition:    r.condition(m.Get("condition"), gh.Checkout{}),
		Watch:        watch.Read(m.Get("watch")),
		Action:       r.action(m.Get("action")),
		Gate:         yamlfile.Read(m.Get("gate"), GateNotify, ParseGate),
		Cooldown:     r.duration(m.Get("cooldown"), DefaultCooldown),
		FiredCount:   yamlfile.Read(m.Get("fired_count"), 0, text.ParseCount),
		LastFired:    r.pastTime(m.Get("last_fired")),
		Status:       yamlfile.Choose(m.Get("status"), Active, Active, Expired, Resolved, Cancelled, "canceled"),
		DedupKey:     m.Get("dedup_key").Text(),
		SnoozedUntil: r.time(m.Get("snoozed_until")),
	}
	if o.Status == "canceled" {
		o.Status = Cancelled
	}
	if mark := m.Get("workspace").Apart(); mark.IsMapping() {
		o.Workspace = Workspace{mark.Mapping().Get("folder").Text(), mark.Mapping().Get("prefix").Text()}
	}
	if mark := m.Get(movedKey).Apart(); mark.IsMapping() {
		o.moved = movedAway{mark.Mapping().Get("archive").Text(), mark.Mapping().Get("digest").Text()}
	}
	if stated := m.Get("time_stated"); !stated.Missing() {
		o.TimeStated = new(stated.Bool(false))
	}
	if limit := m.Get("max_fires"); !limit.Missing() || !m.Has("max_fires") && !r.repeats {
		o.MaxFires = new(yamlfile.Read(limit, DefaultMaxFires, text.ParseCount))
	}
	start := o.Created
	if start.IsZero() || clock.InFuture(start, r.now) {
		start = r.now
	}
	if o.Created.IsZero() {
		o.Created = dateOfID(o.ID, r.zone)
	}
	o.Expiry = r.expiry(m.Get("expiry"), start.In(r.zone), o.Condition)
	o.LimitToExpiryCount(m.Has("max_fires"))
	if r.repeats {
		o.Repeat = r.repeat(m.Get("repeat"), cmp.Or(o.Condition.Begins(), start))
		o.LastSlot = r.pastTime(m.Get("last_slot"))
	}
	o.Err = m.Err()
	return o
}

func (r reader) condition(v yamlfile.Value, outer gh.Checkout) condition.Condition {
	m := r.mapping(v, "type", "query", "predicate", "after", "repo", "dir", "conditions", "changes", "seen", "says")
	c := condition.Condition{
		Kind:     yamlfile.Choose(m.Get("type"), "", condition.GitHub, condition.Jira, condition.All, condition.Any, condition.Time),
		Query:    m.Get("query").Text(),
		After:    r.time(m.Get("after")),
		Checkout: gh.Checkout{Repo: cmp.Or(m.Get("repo").Text(), outer.Repo), Dir: cmp.Or(m.Get("dir").Text(), outer.Dir)},
	}
	require := func(key string) {
		if value := m.Get(key); value.Missing() || !value.IsList() && value.Text() == "" || len(value.List()) == 0 {
			value.Check(errMissing)
		}
	}
	switch c.Kind {
	case "":
		require("type")
	case condition.Time:
		if !r.repeats {
			require("after")
		}
	case condition.All, condition.Any:
		require("conditions")
		for _, part := range m.Get("conditions").List() {
			c.Parts = append(c.Parts, r.condition(part, c.Checkout))
		}
	default:
		require("query")
		m.Get("predicate").Check(c.SetPredicate(m.Get("predicate").Text()))
		m.Get("query").Check(c.SetQuery(c.Query))
		c.Changes = yamlfile.Choose(m.Get("changes"), "", append(slices.Clone(sentence.Changes), condition.ComesTrue)...)
		c.Baseline = yamlfile.Read(m.Get("seen"), nil, condition.ParseBaseline)
		c.Says = m.Get("says").Text()
	}
	return c
}

func (r reader) action(v yamlfile.Value) Action {
	m := r.mapping(v, "type", "message", "skill", "args")
	a := Action{Kind: yamlfile.Read(m.Get("type"), Notify, ParseActionKind), Message: m.Get("message").Text(), Skill: m.Get("skill").Text()}
	for _, arg := range m.Get("args").List() {
		a.Args = append(a.Args, arg.Verbatim())
	}
	switch {
	case a.Kind != Notify && a.Skill == "":
		m.Get("skill").Check(errMissing)
	case a.Skill != "" && m.Get("type").Missing():
		m.Get("type").Failf("is missing; to run the skill, write invoke_skill or approve_then_invoke")
	}
	return a
}

// expiry reads a mapping of type and value, a bare date, or `never`. A duration counts from start.
func (r reader) expiry(value yamlfile.Value, start time.Time, c condition.Condition) Expiry {
	kind := ByDate
	if value.IsMapping() {
		m := r.mapping(value, "type", "value")
		kind, value = yamlfile.Choose(m.Get("type"), ByDate, ByDate, ByCondition, ByCount, Never), m.Get("value")
	}
	written := value.Text()
	switch {
	case kind == ByCount:
		return Expiry{Kind: ByCount, Count: yamlfile.Read(value, 0, text.ParseCount)}
	case kind == ByCondition:
		e, err := ExpiryOn(written, c)
		value.Check(err)
		return e
	case kind == Never, strings.EqualFold(written, string(Never)), written == "" && r.repeats:
		return Expiry{Kind: Never}
	case written == "":
		return DefaultExpiry(start, c)
	}
	date, dateErr := english.ParseTime(written, r.zone)
	if lifetime, isDistance, err := english.ParseDistance(r.spell(written)); dateErr != nil && isDistance {
		value.Check(err)
		return Expiry{Kind: ByDate, Date: schedule.Add(start, lifetime), relative: true}
	}
	value.Check(dateErr)
	return Expiry{Kind: ByDate, Date: date}
}

// timingKeys maps each key that looks meant to say when an entry fires to the one that does.
var timingKeys = map[string]string{
	"repeat": "repeat", "repeats": "repeat", "recurrence": "repeat",
	"rrule": "repeat.rrule", "cron": "repeat.cron", "every": "repeat.every", "timezone": "repeat.timezone",
	"expiry": "expiry", "expire": "expiry", "expires": "expiry", "until": "expiry",
	"after": "condition.after", "max_fires": "max_fires", "cooldown": "cooldown",
}

// StrayKeys warns of each such key that is misspelt or misplaced. An entry may hold keys of its author's own, so these
// are no errors.
func (o *Obligation) StrayKeys() (warnings []string) {
	if o.Err != nil || o.Status != Active || !o.source.Has("condition") { // the last is an entry that is not in a file yet
		return nil
	}
	look := func(prefix string, m yamlfile.Mapping) {
		for key := range m.All {
			if meant := timingKeys[strings.ReplaceAll(strings.ToLower(key), "-", "_")]; meant != "" && meant != prefix+key {
				warnings = append(warnings, text.Inert(fmt.Sprintf("Obligation %s ignores its key `%s%s`; did you mean `%s`?", o.Label(), prefix, key, meant)))
			}
		}
	}
	look("", o.source)
	look("condition.", o.source.Get("condition").Mapping())
	return warnings
}
