package condition

import (
	"cmp"
	"regexp"
	"slices"

	"keeptime/internal/base/text"
	"keeptime/internal/english/sentence"
	"keeptime/internal/obligation/jira"
)

// Target returns the one pull request, issue or ticket that the condition's own query asks about. It reads the query,
// because an entry that was written by hand says so nowhere else.
func (c Condition) Target() (sentence.Target, bool) {
	if c.Kind == Jira {
		key := jira.SingleKey(c.Query)
		return sentence.Target{Kind: sentence.Ticket, ID: key}, key != ""
	}
	if len(c.command) < 3 || c.command[1] != "view" {
		return sentence.Target{}, false
	}
	kind, known := map[string]sentence.Kind{"pr": sentence.PullRequest, "issue": sentence.Issue}[c.command[0]]
	targets, err := sentence.ParseTargets(c.command[2], kind)
	if !known || err != nil || len(targets.List) != 1 {
		return sentence.Target{}, false
	}
	target := targets.List[0]
	target.Repo = cmp.Or(target.Repo, c.command.Repo())
	return target, true
}

// ViewCommand is the start of the gh command that shows a target. `gh issue view` answers for a pull request too, so it
// serves for a bare number.
func ViewCommand(target sentence.Target) string {
	if target.Kind == sentence.PullRequest {
		return "gh pr view " + target.ID
	}
	return "gh issue view " + target.ID
}

var viewCommand = text.Pattern(`^(?:gh\s+)?\w+\s+view\s+\S+`)

// WithTarget returns a condition that asks the same question of another target, and reports whether that is possible.
func (c Condition) WithTarget(target sentence.Target) (Condition, bool) {
	old, known := c.Target()
	onlyForPulls := slices.ContainsFunc(c.command.Fields(), func(field string) bool { return !slices.Contains(issueChangeFields, field) })
	swapped := Condition{Kind: c.Kind, Predicate: c.Predicate, Changes: c.Changes}
	var query string
	switch {
	case !known, target.InJira() != old.InJira(), target.Kind == sentence.Sprint:
		return c, false
	case target.InJira():
		query = regexp.MustCompile(`(?i)\b`+regexp.QuoteMeta(old.ID)+`\b`).ReplaceAllLiteralString(c.Query, target.ID)
	case target.Kind == sentence.Issue && old.Kind == sentence.PullRequest && onlyForPulls, target.Repo != "" && c.command.Repo() != "":
		return c, false
	default:
		query = viewCommand().ReplaceAllLiteralString(c.Query, ViewCommand(target))
		swapped.Checkout.Repo = cmp.Or(target.Repo, old.Repo)
	}
	err := swapped.SetQuery(query)
	return swapped, err == nil
}
