package obligation

import (
	"slices"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/obligation/gh"
)

// given is a text field that is left out if it is empty.
func given(key, value string) yamlfile.Field {
	if value == "" {
		return yamlfile.Key(key, nil)
	}
	return yamlfile.Key(key, yamlfile.String(value))
}

// node renders a new obligation as YAML. Unknown keys of an entry from stdin are kept, at the end.
func (o *obligation) node() yamlfile.Node {
	maxFires := yamlfile.Optional("")
	if o.maxFires != nil {
		maxFires = yamlfile.Int(*o.maxFires)
	}
	fields := []yamlfile.Field{
		given("id", o.id), given("name", o.name), given("created", stamp(o.created)), given("created_by", o.createdBy),
		yamlfile.Key("condition", o.condition.node(gh.Checkout{})), yamlfile.Key("repeat", o.repeatNode()),
		yamlfile.Key("action", o.action.node()), given("gate", string(o.gate)),
		yamlfile.Key("expiry", yamlfile.Object(given("type", string(o.expiry.kind)), yamlfile.Key("value", o.expiryValue()))),
		given("cooldown", text.Duration(o.cooldown)), yamlfile.Key("max_fires", maxFires), yamlfile.Key("fired_count", yamlfile.Int(o.firedCount)),
		yamlfile.Key("last_fired", yamlfile.Optional(stamp(o.lastFired))), given("status", string(o.status)), yamlfile.Key("dedup_key", yamlfile.Optional(o.dedupKey)),
		yamlfile.Key("time_stated", o.timeStatedNode()), given("last_slot", stamp(o.lastSlot)), given("snoozed_until", stamp(o.snoozedUntil)),
		yamlfile.Key("workspace", o.belongs.node()),
	}
	if len(o.watch.Clauses) > 0 || len(readIntent(o.source.Get("watch")).Clauses) > 0 { // or else the key is its author's own
		fields = append(fields, yamlfile.Key("watch", o.watch.node()))
	}
	for key, value := range o.source.All {
		if !slices.ContainsFunc(fields, func(f yamlfile.Field) bool { return f.Key == key }) {
			fields = append(fields, yamlfile.Key(key, value.Copy()))
		}
	}
	return yamlfile.Object(fields...)
}

func (o *obligation) expiryValue() yamlfile.Node {
	switch {
	case o.expiry.kind == noExpiry:
		return nil
	case o.expiry.kind == byDate:
		return yamlfile.String(stamp(o.expiry.date))
	case o.expiry.kind == byCondition:
		return yamlfile.String(o.expiry.until.Source)
	case o.maxFires == nil:
		return yamlfile.Optional("")
	}
	return yamlfile.Int(*o.maxFires)
}

// node renders a condition. It leaves out a checkout that is the same as that of the condition around it.
func (c condition) node(outer gh.Checkout) yamlfile.Node {
	fields := []yamlfile.Field{given("type", string(c.kind)), given("query", c.query)}
	if c.predicate != nil {
		fields = append(fields, given("predicate", c.predicate.Source))
	}
	fields = append(fields, given("changes", string(c.changes)), given("seen", c.baseline.String()), given("says", c.says), given("after", stamp(c.after)))
	if c.checkout != outer {
		fields = append(fields, given("repo", c.checkout.Repo), given("dir", c.checkout.Dir))
	}
	if len(c.parts) > 0 {
		var parts []yamlfile.Node
		for _, part := range c.parts {
			parts = append(parts, part.node(c.checkout))
		}
		fields = append(fields, yamlfile.Key("conditions", yamlfile.Items(parts...)))
	}
	return yamlfile.Object(fields...)
}

func (a action) node() yamlfile.Node {
	var args []yamlfile.Node
	for _, arg := range a.args {
		args = append(args, yamlfile.String(arg))
	}
	fields := []yamlfile.Field{given("type", string(a.kind)), given("message", a.message), given("skill", a.skill)}
	if len(args) > 0 {
		fields = append(fields, yamlfile.Key("args", yamlfile.Items(args...)))
	}
	return yamlfile.Object(fields...)
}
