package command

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"keeptime/internal/english/sentence"
	"keeptime/internal/language"
	"keeptime/internal/obligation/condition"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/obligation/store"
	"keeptime/internal/obligation/watch"
)

var errNeedsState = errors.New("its entry does not say which state it waits for; give --until or --when too")

// setCondition sets what is watched, and where. A name or a message that Keeptime worded follows.
func (d *draft) setCondition() (err error) {
	f, old := d.fields, d.Condition
	// words is the watch that the name and the message are rendered from. An old entry has one, but does not store it.
	words := d.Watch
	if words.IsZero() {
		words = watch.Recover(old, d.Name, d.Action.Message)
	}
	isOurName, isOurMessage := !words.IsZero() && words.Name() == d.Name, words.Wrote(d.Action.Message)
	if f.setsTarget() {
		if words.Watch, err = d.setTarget(words.Watch); err != nil {
			return err
		}
	}
	if !isOurMessage || f.Text != nil {
		words.Text = value(f.Text)
	}
	rewords := !words.IsZero() && (isOurMessage || f.setsTarget() && (d.isNew || f.Text != nil))
	if value(f.Text) != "" && (!rewords || value(f.Message) != "") {
		return errors.New("--text comes before the message that is worded for --pr, --issue or --jira; --message gives a whole message")
	}
	if rewords {
		d.Action.Message, d.Watch.Text = words.Message(language.English), words.Text
	}
	if !words.IsZero() && (d.isNew || isOurName) {
		d.Name = words.Name()
	} else if isOurName {
		d.Name = nameFrom(d.Condition.Query)
	}
	d.setRepo(value(f.Repo))
	d.Condition = d.Condition.WithCheckout(old.Checkout)
	switch {
	case f.setsTarget() && !d.isNew && d.Condition.LacksRepo():
		return errors.New("which repository? Give --repo OWNER/NAME")
	case f.Predicate == nil:
		return nil
	case d.Condition.Predicate == nil:
		return errors.New("--predicate needs a query, and cannot serve two; for those, write a compound entry")
	}
	return d.Condition.SetPredicate(value(f.Predicate))
}

// setRepo overrides the repository of every target. Of a new watch's several targets, it goes to those that name none.
func (d *draft) setRepo(repo string) {
	switch {
	case repo == "":
	case d.isNew && len(d.Watch.Clauses) > 1:
		d.Condition = d.Condition.WithCheckout(gh.Checkout{Repo: repo})
	default:
		d.Condition = d.Condition.Map(func(c *condition.Condition) { c.Checkout.Repo = repo })
		d.Watch = d.Watch.WithoutRepos()
	}
}

// setTarget replaces the watch and the condition, and returns what the name and the message should be rendered from.
func (d *draft) setTarget(words sentence.Watch) (_ sentence.Watch, err error) {
	f, old := d.fields, d.Condition
	var before watch.Watch
	if d.Watch.Describes(old) {
		before = d.Watch
	}
	target, hasTarget := old.Target()
	switch {
	case len(old.Parts) > 0 && (before.IsZero() || anyGiven(f.GH, f.JQL)):
		return words, errors.New("it watches several things; edit the file, or add it again")
	case anyGiven(f.GH, f.JQL), f.leavesService(old), !old.HasQuery():
		words, err = d.setWatch(sentence.Watch{})
	case !before.IsZero():
		words, err = d.setWatch(before.Watch)
	case f.NamesState() && hasTarget:
		words, err = d.setWatch(sentence.Watch{Clauses: []sentence.Clause{{Target: target}}})
	case f.NamesState():
		words, err = d.setWatch(sentence.Watch{})
	case anyGiven(f.Reviewer, f.Base):
		err = errNeedsState
	default:
		words, err = d.swapTarget(words)
	}
	if err != nil {
		return words, err
	}
	d.Condition.After = old.After
	d.Condition = d.Condition.StartedAt(d.now)
	return words, d.moveExpiry(before)
}

// leavesService reports whether the fields name a target, and none on GitHub or in Jira where the condition has one.
func (f Fields) leavesService(c condition.Condition) bool {
	return f.NamesTarget() && !c.Has(func(part condition.Condition) bool {
		return part.Kind == condition.GitHub && anyGiven(f.PR, f.Issue) || part.Kind == condition.Jira && f.Jira != nil
	})
}

// setWatch lays the fields over a watch, and joins its condition to any queries that they give.
func (d *draft) setWatch(before sentence.Watch) (w sentence.Watch, err error) {
	f, old := d.fields, d.Condition
	if w, err = f.Apply(before, d.now); err != nil {
		return w, err
	}
	d.Watch = watch.Watch{Watch: w}
	var parts []condition.Condition
	if !d.Watch.IsZero() {
		c, err := d.Watch.Condition()
		if err != nil {
			return w, err
		}
		parts = append(parts, c)
	}
	for _, raw := range []struct {
		flag, query string
		kind        condition.Kind
	}{{"--gh", value(f.GH), condition.GitHub}, {"--jql", value(f.JQL), condition.Jira}} {
		if raw.query == "" {
			continue
		}
		if slices.ContainsFunc(w.Clauses, func(c sentence.Clause) bool { return c.Target.InJira() == (raw.kind == condition.Jira) }) {
			return w, errors.New("give --pr or --gh, and --jira or --jql, not both")
		}
		c, err := condition.NewQuery(raw.kind, raw.query, "")
		if err != nil {
			return w, fmt.Errorf("%s: %w", raw.flag, err)
		}
		if old.Kind == raw.kind {
			c.Predicate = old.Predicate
		}
		parts = append(parts, c)
	}
	if len(parts) > 0 {
		d.Condition = condition.Join(condition.All, parts)
	} else if old.HasQuery() {
		return w, errors.New("that leaves nothing to watch")
	}
	return w, nil
}

// swapTarget asks the condition's own question of another target. It serves an entry that does not say what it means.
func (d *draft) swapTarget(words sentence.Watch) (sentence.Watch, error) {
	onGitHub, inJira, err := d.fields.Targets(sentence.Watch{})
	targets := slices.Concat(onGitHub.List, inJira.List)
	if err != nil || len(targets) != 1 { // a nudge about several needs one of them to hold, and a wait needs all
		return words, cmp.Or(err, errNeedsState)
	}
	swapped, ok := d.Condition.WithTarget(targets[0])
	if !ok {
		return words, errNeedsState
	}
	d.Condition, d.Watch = swapped, watch.Watch{}
	if len(words.Clauses) > 0 {
		words.Clauses = []sentence.Clause{{Target: targets[0], Tests: words.Clauses[0].Tests}}
	}
	return words, nil
}

// moveExpiry makes an expiry that ended the former nudge end the new one. It refuses any other condition on the old query.
func (d *draft) moveExpiry(before watch.Watch) (err error) {
	if d.Expiry.Kind != store.ByCondition || d.fields.setsExpiry() {
		return nil
	}
	if d.Expiry.Until.Source != before.CauseGone() || d.Watch.CauseGone() == "" {
		return errors.New("its expiry is a condition on the present query; give --expires or --expires-if too")
	}
	d.Expiry, err = store.ExpiryOn(d.Watch.CauseGone(), d.Condition)
	return err
}
