package obligation

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/schedule"
)

// problems collects what is wrong with a new obligation. Each names the field that the value would be stored in.
type problems []error

// under returns a reporter for the fields whose paths start with prefix.
func (p *problems) under(prefix string) reporter {
	return func(key string, err error) {
		if err != nil {
			*p = append(*p, fmt.Errorf("%s%s: %w", prefix, key, err))
		}
	}
}

// parseFlag reads a flag's value. A blank or wrong one gives the fallback.
func parseFlag[T any](found *problems, field string, flag Flag, fallback T, parse func(string) (T, error)) T {
	typed := strings.TrimSpace(flag.Value)
	if typed == "" {
		return fallback
	}
	value, err := parse(typed)
	if err != nil {
		found.under("")(field, err)
		return fallback
	}
	return value
}

// build makes an obligation from a draft and the flags. It returns an error if they describe none. Wrong values
// are collected in the obligation's err, as they are for a stored entry.
func build(d draft, f Flags, now time.Time) (*obligation, error) {
	if err := f.apply(&d, now); err != nil {
		return nil, err
	}
	d.describeWatch()
	if err := checkComplete(d, f); err != nil {
		return nil, err
	}
	o := &obligation{
		name:       text.OneLine(strings.TrimSpace(d.name)),
		createdBy:  strings.TrimSpace(d.createdBy),
		dedupKey:   strings.TrimSpace(d.dedupKey),
		status:     active,
		timeStated: d.timeStated,
	}
	// The flags replace these two values of the draft, and are parsed below.
	if f.MaxFires.Set && (f.MaxFires.Value != "" || d.repeat.IsZero()) {
		d.maxFires = 0
	}
	if f.Cooldown.Set {
		d.cooldown = 0
	}
	var found problems
	if d.maxFires != unlimited && !slices.Contains([]string{"null", "none", "unlimited"}, strings.ToLower(f.MaxFires.Value)) {
		o.maxFires = new(parseFlag(&found, "max_fires", f.MaxFires, cmp.Or(d.maxFires, defaultMaxFires), text.ParseCount))
	}
	o.condition = buildCondition(d, now, &found)
	o.watch = d.intent()
	o.action, o.gate = buildAction(d, f, &found)
	o.cooldown = parseFlag(&found, "cooldown", f.Cooldown, cmp.Or(d.cooldown, defaultCooldown), text.ParseDuration)
	found.under("")("repeat", o.startRepeat(d.repeat, now))
	o.expiry = buildExpiry(d, f, o.condition, now, &found)
	o.applyExpiryCount(d.maxFires != 0 || f.MaxFires.Value != "")
	o.err = errors.Join(found...)
	if d.name == "" {
		o.name = o.defaultName()
	}
	return o, nil
}

var errOneExpiry = errors.New("give only one of --expires, --expires-if and --expires-after-fires")

func (d draft) hasQuery() bool { return len(d.watch.Clauses) > 0 || d.ghQuery != "" || d.jql != "" }

// checkComplete requires something to watch, and at most one way to expire.
func checkComplete(d draft, f Flags) error {
	var found []error
	if !d.hasQuery() && d.after.IsZero() && d.repeat.IsZero() {
		found = append(found, errors.New("there is nothing to watch; give a sentence, an entry on stdin, or one of --pr, --issue, --jira, --gh, --jql, --at, --rrule, --after and --every"))
	}
	hasDate := !d.expires.IsZero() || d.neverExpires
	hasCondition := d.expiresIf != ""
	hasCount := f.ExpiresAfterFires.Value != ""
	if hasDate && hasCondition || hasCount && (hasDate || hasCondition) {
		found = append(found, errOneExpiry)
	}
	return errors.Join(found...)
}

func buildCondition(d draft, now time.Time, found *problems) condition {
	checkout := gh.Checkout{Repo: strings.TrimSpace(d.repo)}
	query := func(path string, kind conditionType, source, predicateSource string) condition {
		c := condition{kind: kind, query: strings.TrimSpace(source), checkout: checkout}
		if c.query == "" {
			found.under(path)("query", errMissing)
		}
		c.parseQuery(strings.TrimSpace(predicateSource), found.under(path))
		return c
	}
	c := condition{kind: onTime, checkout: checkout}
	switch {
	case len(d.watch.Clauses) > 0:
		parts := []condition{d.watchCondition(found.under("condition."))}
		if d.ghQuery != "" {
			parts = slices.Insert(parts, 0, query("condition.conditions[1].", ghQuery, d.ghQuery, ""))
		}
		if d.jql != "" {
			parts = append(parts, query("condition.conditions[2].", jqlQuery, d.jql, ""))
		}
		c = joinConditions(compound, parts)
		c.checkout.Repo = cmp.Or(c.checkout.Repo, checkout.Repo)
	case d.ghQuery != "" && d.jql != "":
		c.kind = compound
		c.parts = []condition{
			query("condition.conditions[1].", ghQuery, d.ghQuery, d.predicate),
			query("condition.conditions[2].", jqlQuery, d.jql, ""),
		}
	case d.ghQuery != "":
		c = query("condition.", ghQuery, d.ghQuery, d.predicate)
	case d.jql != "":
		c = query("condition.", jqlQuery, d.jql, d.predicate)
	}
	c.after = d.after.In(now.Location())
	return c
}

// buildAction makes a skill wait for approval, unless the flags say otherwise.
func buildAction(d draft, f Flags, found *problems) (action, gate) {
	if f.Skill.Value != "" {
		f.Action.Value = cmp.Or(f.Action.Value, string(invokeSkill))
		f.Gate.Value = cmp.Or(f.Gate.Value, string(gateApprove))
	}
	a := action{
		kind:    parseFlag(found, "action.type", f.Action, notify, parseActionType),
		message: strings.TrimSpace(d.message),
		skill:   strings.TrimSpace(f.Skill.Value),
		args:    f.Args,
	}
	a.validate(f.Action.Value != "", found.under("action."))
	return a, parseFlag(found, "gate", f.Gate, gateNotify, parseGate)
}

func buildExpiry(d draft, f Flags, c condition, now time.Time, found *problems) expiry {
	switch {
	case f.ExpiresAfterFires.Value != "":
		return expiry{kind: byCount, count: parseFlag(found, "expiry.value", f.ExpiresAfterFires, 0, text.ParseCount)}
	case d.expiresIf != "":
		e, err := conditionExpiry(strings.TrimSpace(d.expiresIf), c)
		found.under("expiry.")("value", err)
		return e
	case !d.expires.IsZero():
		return expiry{kind: byDate, date: d.expires}
	case d.neverExpires || !d.repeat.IsZero():
		return expiry{kind: noExpiry}
	case d.watch.Each:
		return expiry{kind: byDate, date: schedule.Add(later(now, c.begins()), eachLifetime)}
	}
	return defaultExpiry(now, c, now.Location())
}
