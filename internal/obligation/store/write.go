package store

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/obligation/condition"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/obligation/watch"
)

var given = watch.Given

// stamp formats a time for the file. The zero time gives "".
func stamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.RFC3339)
}

// CanBeSet reports whether the entry has keys. A stray line of text in the list has none, and cannot be given any.
func (o *Obligation) CanBeSet() bool { return o.source.IsMapping() }

// SetStatus writes `status`.
func (o *Obligation) SetStatus(s Status) {
	o.Status = s
	o.source.Set("status", yamlfile.String(string(s)))
}

// SetFired writes `fired_count` and `last_fired`.
func (o *Obligation) SetFired(count int, at time.Time) {
	o.FiredCount, o.LastFired = count, at
	o.source.Set("fired_count", yamlfile.Int(count))
	o.source.Set("last_fired", yamlfile.Optional(stamp(at)))
}

// PassSlot records that the slot that is due, if any, has been judged and had nothing to report.
func (o *Obligation) PassSlot(now time.Time) {
	if slot, count := o.DueSlot(now); count > 0 {
		o.LastSlot = slot
		o.source.Set("last_slot", yamlfile.String(stamp(slot)))
	}
}

// SetCheckout writes where the condition's queries run.
func (o *Obligation) SetCheckout(at gh.Checkout) {
	o.Condition = o.Condition.WithCheckout(at)
	if repo := o.Condition.Checkout.Repo; repo != "" {
		o.own("condition").Set("repo", yamlfile.String(repo))
	}
	o.own("condition").Set("dir", yamlfile.String(o.Condition.Checkout.Dir))
}

// SetBaselines writes the baselines that an observation has found. Until the owner has been told, a part that has news
// keeps its old one, and so goes on holding.
func (o *Obligation) SetBaselines(seen condition.Observation, told bool) {
	// Asking for a mapping to edit may itself change the file, so source is called only when there is something to write.
	var walk func(c condition.Condition, seen condition.Observation, source func() yamlfile.Mapping)
	walk = func(c condition.Condition, seen condition.Observation, source func() yamlfile.Mapping) {
		if seen.Baseline != nil && (told || len(seen.News) == 0) && !maps.Equal(seen.Baseline, c.Baseline) {
			source().Set("seen", yamlfile.String(seen.Baseline.String()))
		}
		for i, part := range seen.Parts {
			walk(c.Parts[i], part, func() yamlfile.Mapping { return source().Own("conditions", yamlfile.Items()).List()[i].Mapping() })
		}
	}
	walk(o.Condition, seen, func() yamlfile.Mapping { return o.own("condition") })
}

// own returns the mapping under a key, ready to be edited.
func (o *Obligation) own(key string) yamlfile.Mapping {
	return o.source.Own(key, yamlfile.Object()).Mapping()
}

// Pin writes into an entry what was only worked out for it, and would otherwise change from one reading to the next:
// its id, its creation time, the start of its pattern and its expiry date. It also follows a move of its workspace.
func (f *File) Pin(o *Obligation) {
	if o.ID == "" {
		o.ID = f.newID()
		o.Name, f.byID[o.ID] = cmp.Or(o.Name, o.ID), o
		o.source.Set("id", yamlfile.String(o.ID))
	}
	if o.Created.IsZero() {
		o.source.Set("created", yamlfile.String(stamp(f.Now)))
	}
	if o.Repeat != nil && o.source.Get("repeat").Mapping().Get("from").Missing() {
		o.own("repeat").Set("from", yamlfile.String(o.repeatStart()))
	}
	if f.Workspace.Folder != "" && o.Workspace != f.Workspace && o.Workspace.IsGone() {
		o.source.Set("workspace", f.Workspace.node())
	}
	if o.Expiry.relative {
		expiry := o.own("expiry")
		expiry.Set("type", yamlfile.String(string(ByDate)))
		expiry.Set("value", yamlfile.String(stamp(o.Expiry.Date)))
	}
}

// PinCreated replaces a closed entry's creation time if that lies in the future, so that its week until the archive starts.
func (o *Obligation) PinCreated() {
	if o.createdAhead && o.Status != Active {
		o.source.Set("created", yamlfile.String(stamp(o.Created)))
	}
}

// Replace gives an entry the values of a changed copy. Only those that differ are written, so comments and unknown
// keys stay.
func (f *File) Replace(o *Obligation, changed Obligation) {
	f.Pin(o)
	changed.ID = o.ID
	o.source.Patch(o.node(), changed.node())
	*o = changed
	f.linkSuperseded()
}

// node renders an obligation as YAML. Unknown keys are kept, at the end.
func (o *Obligation) node() yamlfile.Node {
	maxFires := yamlfile.Optional("")
	if o.MaxFires != nil {
		maxFires = yamlfile.Int(*o.MaxFires)
	}
	var timeStated yamlfile.Node
	if o.TimeStated != nil {
		timeStated = yamlfile.Bool(*o.TimeStated)
	}
	key := yamlfile.Key
	fields := []yamlfile.Field{
		given("id", o.ID), given("name", o.Name), given("created", stamp(o.Created)), given("created_by", o.CreatedBy),
		key("condition", conditionNode(o.Condition, gh.Checkout{})), key("repeat", o.repeatNode()),
		key("action", o.Action.node()), given("gate", string(o.Gate)),
		key("expiry", o.expiryNode()), given("cooldown", text.Duration(o.Cooldown)), key("max_fires", maxFires),
		key("fired_count", yamlfile.Int(o.FiredCount)), key("last_fired", yamlfile.Optional(stamp(o.LastFired))),
		given("status", string(o.Status)), key("dedup_key", yamlfile.Optional(o.DedupKey)),
		key("time_stated", timeStated), given("last_slot", stamp(o.LastSlot)), given("snoozed_until", stamp(o.SnoozedUntil)),
		key("workspace", o.Workspace.node()),
	}
	if !o.Watch.IsZero() || !watch.Read(o.source.Get("watch")).IsZero() { // or else the key is its author's own
		fields = append(fields, key("watch", o.Watch.Node()))
	}
	for name, value := range o.source.All {
		if !slices.ContainsFunc(fields, func(f yamlfile.Field) bool { return f.Key == name }) {
			fields = append(fields, key(name, value.Copy()))
		}
	}
	return yamlfile.Object(fields...)
}

func (o *Obligation) expiryNode() yamlfile.Node {
	var value yamlfile.Node
	switch kind := o.Expiry.Kind; {
	case kind == ByDate:
		value = yamlfile.String(stamp(o.Expiry.Date))
	case kind == ByCondition:
		value = yamlfile.String(o.Expiry.Until.Source)
	case kind == ByCount && o.MaxFires == nil:
		value = yamlfile.Optional("")
	case kind == ByCount:
		value = yamlfile.Int(*o.MaxFires)
	}
	return yamlfile.Object(given("type", string(o.Expiry.Kind)), yamlfile.Key("value", value))
}

// MarshalCondition writes a condition as a document of its own.
func MarshalCondition(c condition.Condition) (string, error) {
	return yamlfile.Marshal(conditionNode(c, gh.Checkout{}))
}

// conditionNode leaves out a checkout that is the same as that of the condition around it.
func conditionNode(c condition.Condition, outer gh.Checkout) yamlfile.Node {
	fields := []yamlfile.Field{given("type", string(c.Kind)), given("query", c.Query)}
	if c.Predicate != nil {
		fields = append(fields, given("predicate", c.Predicate.Source))
	}
	fields = append(fields, given("changes", string(c.Changes)), given("seen", c.Baseline.String()), given("says", c.Says), given("after", stamp(c.After)))
	if c.Checkout != outer {
		fields = append(fields, given("repo", c.Checkout.Repo), given("dir", c.Checkout.Dir))
	}
	return yamlfile.Object(append(fields, listField("conditions", c.Parts, func(part condition.Condition) yamlfile.Node { return conditionNode(part, c.Checkout) }))...)
}

func (a Action) node() yamlfile.Node {
	return yamlfile.Object(given("type", string(a.Kind)), given("message", a.Message), given("skill", a.Skill), listField("args", a.Args, yamlfile.String))
}

func (w Workspace) node() yamlfile.Node {
	if w.Folder == "" {
		return nil
	}
	return yamlfile.Flow(yamlfile.Object(given("folder", w.Folder), given("prefix", w.Prefix)))
}

// listField is a list that is left out if it is empty.
func listField[T any](key string, items []T, node func(T) yamlfile.Node) yamlfile.Field {
	if len(items) == 0 {
		return yamlfile.Key(key, nil)
	}
	var nodes []yamlfile.Node
	for _, item := range items {
		nodes = append(nodes, node(item))
	}
	return yamlfile.Key(key, yamlfile.Items(nodes...))
}
