package obligation

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/english/sentence"
	"keeptime/internal/obligation/jira"
)

// An entry that has no key `watch` was written by hand, from a query, or by an earlier release. Its query shows its
// target and nothing else, so `edit` can give it new states, or ask the same question of another target.

var errNeedsState = errors.New("its entry does not say which state it waits for; give --until or --when too")

// target returns the one pull request, issue or ticket that a condition asks about.
func (c condition) target() (sentence.Target, bool) {
	if key := jira.SingleKey(c.query); c.kind == jqlQuery && key != "" {
		return sentence.Target{Kind: sentence.Ticket, ID: key}, true
	}
	if len(c.command) < 3 || c.command[1] != "view" {
		return sentence.Target{}, false
	}
	kind, known := map[string]sentence.Kind{"pr": sentence.PullRequest, "issue": sentence.Issue}[c.command[0]]
	targets, err := sentence.ParseTargets(c.command[2], kind)
	if !known || err != nil || len(targets.List) != 1 {
		return sentence.Target{}, false
	}
	targets.List[0].Repo = cmp.Or(targets.List[0].Repo, c.command.Repo())
	return targets.List[0], true
}

// withTargetSwapped asks the obligation's question of the target that the flags name, in place of the old one.
func (o *obligation) withTargetSwapped(f Flags, old sentence.Target, ownText string) (*obligation, error) {
	onGitHub, inJira, err := f.targets(sentence.Watch{})
	if err != nil {
		return nil, err
	}
	targets := slices.Concat(onGitHub.List, inJira.List)
	if len(targets) != 1 { // a nudge about several needs one of them to hold, and a wait needs all
		return nil, errNeedsState
	}
	target := targets[0]
	fresh := &obligation{name: strings.Replace(o.name, slug(old.String()), slug(target.String()), 1)}
	_, statement := o.splitMessage()
	if match := statementPattern().FindStringSubmatch(statement); match != nil {
		fresh.action.message = withOwnText(ownText, target.String()+strings.TrimPrefix(statement, match[2]))
	}
	fresh.condition, err = o.condition.about(target, old)
	return fresh, err
}

var viewCommand = text.Pattern(`^(?:gh\s+)?\w+\s+view\s+\S+`)

// about returns the condition with another target in its query.
func (c condition) about(target, old sentence.Target) (condition, error) {
	fresh := condition{kind: c.kind, changes: c.changes}
	asksOfPullsOnly := slices.ContainsFunc(c.command.Fields(), func(field string) bool { return !slices.Contains(issueChangeFields, field) })
	switch {
	case target.InJira() != old.InJira(), target.Kind == sentence.Sprint, target.Kind == sentence.Issue && old.Kind == sentence.PullRequest && asksOfPullsOnly,
		target.Repo != "" && c.command.Repo() != "":
		return c, errNeedsState
	case target.InJira():
		fresh.query = regexp.MustCompile(`(?i)\b`+regexp.QuoteMeta(old.ID)+`\b`).ReplaceAllLiteralString(c.query, target.ID)
	default:
		fresh.query = viewCommand().ReplaceAllLiteralString(c.query, "gh "+targetKeys[target.Kind]+" view "+target.ID)
		fresh.checkout.Repo = cmp.Or(target.Repo, old.Repo)
	}
	var found problems
	fresh.parseQuery(c.predicate.Source, found.under("condition."))
	return fresh, errors.Join(found...)
}
