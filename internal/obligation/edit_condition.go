package obligation

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/text"
)

var (
	watchedPR     = text.Pattern(`^gh pr view (\S+)`)
	watchedIssue  = text.Pattern(`^gh issue view (\S+)`)
	watchedTicket = text.Pattern(`^key = (\S+)(?: AND status = ['"](.*)['"]$)?`)
)

// commonStates are those in which a stored watch on GitHub is recognised.
var commonStates = []string{"reviewed", "approved", "merged", "closed", "checks-failing", "checks-passing", "changes-requested", "conflicts", "ready-for-review",
	"checks-finished", "ready-to-merge", "assigned", "changed", "commented"}

func setFlag(value string) Flag { return Flag{Value: value, Set: true} }

// target returns the flags that say what to watch: all but those that `edit` applies one by one.
func (f Flags) target() Flags {
	for _, flag := range []*Flag{
		&f.Repo, &f.Predicate, &f.After, &f.Every, &f.Timezone, &f.Name, &f.Message, &f.CreatedBy, &f.DedupKey,
		&f.Action, &f.Skill, &f.Gate, &f.Cooldown, &f.MaxFires, &f.Expires, &f.ExpiresIf, &f.ExpiresAfterFires,
	} {
		*flag = Flag{}
	}
	f.Args = nil
	return f
}

func (f Flags) retargets() bool { return !f.target().isEmpty() }

func (f Flags) isEmpty() bool { return reflect.ValueOf(f).IsZero() }

// editCondition changes what is watched, and where.
func (o *obligation) editCondition(f Flags, now time.Time, found *problems) error {
	if f.retargets() {
		if err := o.retarget(f, now); err != nil {
			return err
		}
	}
	if f.Repo.Value != "" {
		o.condition = o.condition.inRepo(strings.TrimSpace(f.Repo.Value))
	}
	if f.Predicate.Set {
		if o.condition.predicate == nil {
			return errors.New("--predicate needs one query; for a compound condition, edit the file")
		}
		o.condition.parseQuery(strings.TrimSpace(f.Predicate.Value), found.under("condition."))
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

// retarget replaces the query. What the flags leave out of it stays, and a name or a message that Keeptime worded
// follows it.
func (o *obligation) retarget(f Flags, now time.Time) error {
	if o.expiry.kind == byCondition && !f.Expires.Set && !f.ExpiresIf.Set && !f.ExpiresAfterFires.Set {
		return errors.New("its expiry is a condition on the present query; give --expires or --expires-if too")
	}
	if len(o.condition.parts) > 0 {
		return errors.New("it watches several things; edit the file, or add it again")
	}
	old, original := o.targetFlags(now)
	target := f.target()
	hasState := f.Until.Set || f.When.Set || f.Whenever.Set
	switch {
	case hasState && (f.PR.Set || f.Issue.Set || f.Jira.Set):
	case f.PR.Set, f.Issue.Set:
		target.Until, target.When = old.Until, old.When
		if original == nil && o.condition.kind == ghQuery {
			return errors.New("give --until or --when too")
		}
	case hasState:
		target.PR = old.PR
		target.Issue = old.Issue
		target.Jira = old.Jira
	case f.Jira.Set || f.Status.Set:
		target.Jira, target.Status = cmp.Or(f.Jira, old.Jira), cmp.Or(f.Status, old.Status)
	case f.GH.Set && o.condition.kind == ghQuery, f.JQL.Set && o.condition.kind == jqlQuery:
		target.Predicate = setFlag(o.condition.predicate.Source)
	}
	fresh, err := o.withTarget(target, now)
	if err != nil {
		return err
	}
	fresh.condition.after = o.condition.after
	fresh.condition.fillCheckout(o.condition.checkout)
	fresh.condition.startBaselines(now)
	o.condition = fresh.condition
	if original != nil && original.action.message == o.action.message && fresh.action.message != "" {
		o.action.message = fresh.action.message
	}
	if original != nil && original.name == o.name {
		o.name = fresh.name
	}
	return nil
}

// withTarget builds what `add` would, in the obligation's repository.
func (o *obligation) withTarget(target Flags, now time.Time) (*obligation, error) {
	built, err := build(draft{repo: o.condition.checkout.Repo}, target, now)
	if err != nil {
		return nil, err
	}
	return built, built.err
}

// targetFlags returns as much as is known of the flags that give the present query. If they give just that query,
// original is what `add` makes of them.
func (o *obligation) targetFlags(now time.Time) (known Flags, original *obligation) {
	var candidates []Flags
	if match := watchedPR().FindStringSubmatch(o.condition.query); match != nil {
		known.PR = setFlag(match[1])
	}
	if match := watchedIssue().FindStringSubmatch(o.condition.query); match != nil {
		known.Issue = setFlag(match[1])
	}
	for _, state := range commonStates {
		candidates = append(candidates, Flags{PR: known.PR, Issue: known.Issue, Until: setFlag(state)}, Flags{PR: known.PR, Issue: known.Issue, When: setFlag(state)})
	}
	if match := watchedTicket().FindStringSubmatch(o.condition.query); match != nil {
		known.Jira, known.Status = setFlag(match[1]), setFlag(match[2])
		candidates = append(candidates, known)
	}
	for _, candidate := range candidates {
		built, err := o.withTarget(candidate, now)
		if err == nil && built.condition.query == o.condition.query && built.condition.predicate.Source == o.condition.predicate.Source && built.condition.changes == o.condition.changes {
			return candidate, built
		}
	}
	return known, nil
}
