package sentence

import (
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/base/text"
)

// Kind is the kind of thing that is watched.
type Kind string

// The kinds. Numbered is a bare #482, which may be a pull request or an issue.
const (
	PullRequest Kind = "pull request"
	Issue       Kind = "GitHub issue"
	Numbered    Kind = "pull request or issue"
	Ticket      Kind = "Jira ticket"
	Sprint      Kind = "sprint"
)

// Target is what is watched. ID is a number or a Jira key. Repo is "" if it was not said.
type Target struct {
	Kind     Kind
	ID, Repo string
}

// InJira reports whether Jira, and not GitHub, knows the target.
func (t Target) InJira() bool { return t.Kind == Ticket || t.Kind == Sprint }

// String is the target as a message names it.
func (t Target) String() string {
	switch t.Kind {
	case PullRequest:
		return "PR #" + t.ID
	case Issue:
		return "Issue #" + t.ID
	case Numbered:
		return "#" + t.ID
	case Sprint:
		return "sprint"
	}
	return t.ID
}

var (
	numberPattern = text.Pattern(`(?i)^(?:([\w.-]+/[\w.-]+)#|(pr[-#]?|issue#|gh-|#))?(\d+)$`)
	urlPattern    = text.Pattern(`^(?:https?://)?(?:[^@/]+@)?([\w-]+\.[\w.-]+)(?::\d+)?/([\w.-]+/[\w.-]+)/(pull|issues)/(\d+)(?:[/?#].*)?$`)
	keyPattern    = text.Pattern(`^(?:https?://\S+(?:/browse/|[?&]selectedIssue=))?([A-Za-z][A-Za-z0-9_]+-\d+)(?:[?&]\S*)?$`)
	repoPattern   = text.Pattern(`^[\w.-]+/[\w.-]+$`)
)

// readTarget reads #482, owner/name#482, PROJ-1234 or a URL. kind is what the words before it said, or "". A number
// with no # counts only if there is a kind.
func readTarget(word string, kind Kind) (Target, bool) {
	if match := urlPattern().FindStringSubmatch(word); match != nil {
		kind = PullRequest
		if match[3] == "issues" {
			kind = Issue
		}
		repo := match[2]
		if host := strings.ToLower(match[1]); !strings.Contains(host, "github.com") && host != "github.localhost" {
			repo = host + "/" + repo
		}
		return Target{kind, match[4], repo}, true
	}
	if match := numberPattern().FindStringSubmatch(word); match != nil && kind != Ticket {
		switch prefix := strings.ToLower(match[2]); {
		case strings.HasPrefix(prefix, "pr"):
			kind = PullRequest
		case prefix == "issue#":
			kind = Issue
		case kind == "" && word != match[3]:
			kind = Numbered
		}
		return Target{kind, match[3], match[1]}, kind != ""
	}
	if match := keyPattern().FindStringSubmatch(word); match != nil {
		return Target{Kind: Ticket, ID: strings.ToUpper(match[1])}, true
	}
	return Target{}, false
}

// Targets are several targets. With Any it is enough that one of them is in a state.
type Targets struct {
	List []Target
	Any  bool
}

// ParseTargets reads the value of a flag that names targets of one kind: "482", "482,483" or "482 or 483".
func ParseTargets(value string, kind Kind) (Targets, error) {
	words := strings.Fields(strings.ReplaceAll(value, ",", " "))
	found := Targets{Any: slices.Contains(words, "or")}
	for _, word := range words {
		if word == "or" || word == "and" && !found.Any {
			continue
		}
		target, ok := readTarget(word, kind)
		switch {
		case kind == Ticket && (!ok || target.Kind != kind):
			return found, fmt.Errorf("%q is not a key, such as PROJ-1234", word)
		case !ok || target.Kind != kind:
			return found, fmt.Errorf("%q is neither a number nor a %s's URL", word, kind)
		}
		found.List = append(found.List, target)
	}
	return found, nil
}

// bare returns the next word as typed, without the punctuation around it.
func (p *parser) bare() string {
	if len(p.typed) == 0 || p.isQuoted(0) {
		return ""
	}
	return strings.TrimSuffix(strings.Trim(p.typed[0], "<>()`.,!?;:"), "'s")
}

// takeTarget reads what is watched, and the repository that follows it. listed is the kind of the target before it in
// a list, so that 483 is a pull request in "PRs 482 and 483".
func (p *parser) takeTarget(listed Kind) (Target, bool) {
	if p.take(sprintNames...) != "" {
		return Target{Kind: Sprint}, true
	}
	ahead := *p
	repo := ahead.takeRepo()
	var kind Kind
	switch {
	case ahead.take("pr", "prs", "pull request", "pull requests", "pull", "pull-request") != "":
		kind = PullRequest
	case ahead.take("issue", "issues") != "":
		kind = Issue
	case listed == PullRequest && !strings.Contains(ahead.bare(), "/"), listed == Issue, listed == Numbered:
		kind = listed
	}
	ahead.take("number", "no", "#")
	if kind == "" && len(ahead.words) != len(p.words) && repo == "" {
		return Target{}, false
	}
	target, ok := readTarget(ahead.bare(), kind)
	if !ok {
		return Target{}, false
	}
	ahead.skip(1)
	*p = ahead
	if target.Repo != "" || target.InJira() {
		return target, true
	}
	target.Repo = repo
	if repo == "" && ahead.take("in", "on", "of", "from", "at") != "" {
		target.Repo = ahead.takeRepo()
		if target.Repo != "" {
			*p = ahead
		}
	}
	return target, true
}

// takeRepo reads "acme/app" or "the acme/app repo".
func (p *parser) takeRepo() string {
	ahead := *p
	ahead.take("the")
	ahead.take("repo", "repository")
	repo := ahead.bare()
	if !repoPattern().MatchString(repo) || slices.Contains([]string{"ci/cd", "and/or"}, strings.ToLower(repo)) || strings.Trim(repo, "0123456789/") == "" {
		return ""
	}
	ahead.skip(1)
	ahead.take("repo", "repository")
	*p = ahead
	return repo
}

// targets returns every target that the remaining words name.
func (p *parser) targets() []Target {
	var found []Target
	for rest := *p; len(rest.words) > 0; {
		target, ok := rest.takeTarget("")
		if !ok {
			rest.skip(1)
		} else if !slices.Contains(found, target) {
			found = append(found, target)
		}
	}
	return found
}
