package obligation

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	"keeptime/internal/english/sentence"
)

// retargets reports whether the flags change what is watched.
func (f Flags) retargets() bool {
	return f.namesTarget() || f.namesState() || anySet(f.Reviewer, f.Base, f.GH, f.JQL)
}

func (f Flags) isEmpty() bool { return reflect.ValueOf(f).IsZero() }

// editCondition changes what is watched, and where.
func (o *obligation) editCondition(f Flags, now time.Time, found *problems) error {
	var err error
	switch {
	case f.retargets():
		err = o.retarget(f, now)
	case f.Text.Set:
		err = o.editText(f)
	}
	if err != nil {
		return err
	}
	if f.Repo.Value != "" {
		o.condition = o.condition.inRepo(strings.TrimSpace(f.Repo.Value))
		o.watch = o.watch.withoutRepos()
	}
	if f.Predicate.Set {
		if o.condition.predicate == nil {
			return errors.New("--predicate needs one query; for a compound condition, edit the file")
		}
		o.condition.parseQuery(strings.TrimSpace(f.Predicate.Value), found.under("condition."))
		o.watch = intent{}
	}
	for _, c := range o.condition.all() {
		if f.retargets() && c.kind == ghQuery && c.command.NeedsRepo() && c.checkout.Repo == "" {
			return errors.New("which repository? Give --repo OWNER/NAME")
		}
	}
	return nil
}

func (c condition) inRepo(repo string) condition {
	c.checkout.Repo = repo
	c.parts = slices.Clone(c.parts)
	for i, part := range c.parts {
		c.parts[i] = part.inRepo(repo)
	}
	return c
}

// editText replaces the owner's words at the start of the message.
func (o *obligation) editText(f Flags) error {
	_, statement := o.splitMessage()
	if statement == "" || f.Message.Set {
		return errTextNeedsWatch
	}
	o.watch.text = strings.TrimSpace(f.Text.Value)
	o.action.message = withOwnText(o.watch.text, statement)
	return nil
}

// retarget changes the fields of the watch that the flags give, and renders its condition again. A name, a message or
// an expiry that Keeptime worded follows.
func (o *obligation) retarget(f Flags, now time.Time) error {
	before := *o
	if !o.watch.describes(o.condition) {
		before.watch = intent{}
	}
	text, statement := o.splitMessage()
	if statement == "" {
		text = ""
	}
	text = strings.TrimSpace(f.Text.or(text))
	fresh, err := before.retargeted(f, text, now)
	if err != nil {
		return err
	}
	fresh.condition.after = o.condition.after
	fresh.condition.fillCheckout(o.condition.checkout)
	fresh.condition.startBaselines(now)
	if fresh.action.message != "" && (statement != "" || f.Text.Set) {
		o.action.message = fresh.action.message
	}
	if o.hasWordedName() {
		o.name = cmp.Or(fresh.name, fresh.defaultName())
	}
	o.condition, o.watch = fresh.condition, fresh.watch
	if o.expiry.kind != byCondition || anySet(f.Expires, f.ExpiresIf, f.ExpiresAfterFires) {
		return nil
	}
	if len(before.watch.Clauses) == 0 || len(o.watch.Clauses) == 0 || o.expiry.until.Source != causeGone(before.watch.Watch) || causeGone(o.watch.Watch) == "" {
		return errors.New("its expiry is a condition on the present query; give --expires or --expires-if too")
	}
	o.expiry, err = conditionExpiry(causeGone(o.watch.Watch), o.condition)
	return err
}

// retargeted returns the condition, watch, name and message that the flags lead to. The last two may be empty.
func (o *obligation) retargeted(f Flags, text string, now time.Time) (*obligation, error) {
	d := draft{watch: o.watch.Watch, ownText: text, ghQuery: f.GH.Value, jql: f.JQL.Value}
	target, hasTarget := o.condition.target()
	switch {
	case len(o.condition.parts) > 0 && (len(d.watch.Clauses) == 0 || anySet(f.GH, f.JQL)):
		return nil, errors.New("it watches several things; edit the file, or add it again")
	case anySet(f.GH, f.JQL):
		d.watch = sentence.Watch{}
		if !f.namesTarget() && (f.GH.Set && o.condition.kind == ghQuery || f.JQL.Set && o.condition.kind == jqlQuery) {
			d.predicate = o.condition.predicate.Source
		}
	case f.leavesService(o.condition):
		d.watch = sentence.Watch{}
	case len(d.watch.Clauses) > 0, !o.condition.hasQuery():
	case f.namesState() && hasTarget:
		d.watch.Clauses = []sentence.Clause{{Target: target}} // the flags give all the rest
	case f.namesState():
	case hasTarget && !anySet(f.Reviewer, f.Base):
		return o.withTargetSwapped(f, target, text)
	default:
		return nil, errNeedsState
	}
	if err := f.applyWatch(&d, now); err != nil {
		return nil, err
	}
	if !d.hasQuery() {
		return nil, errors.New("that leaves nothing to watch")
	}
	if err := d.checkQueries(); err != nil {
		return nil, err
	}
	d.describeWatch()
	var found problems
	fresh := &obligation{condition: buildCondition(d, now, &found), watch: d.intent(), name: d.name, action: action{message: d.message}}
	return fresh, errors.Join(found...)
}

// leavesService reports whether the flags name a target, and none on GitHub or in Jira where the condition has one.
func (f Flags) leavesService(c condition) bool {
	return f.namesTarget() && !slices.ContainsFunc(c.all(), func(part condition) bool {
		return part.kind == ghQuery && anySet(f.PR, f.Issue) || part.kind == jqlQuery && f.Jira.Set
	})
}
