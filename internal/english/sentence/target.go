package sentence

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/english/grammar"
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

// addTargets adds what is watched, with the repository before or after it.
func addTargets(g rules) {
	ofKind := func(kind Kind) action { return func(r *watchReader) bool { return grammar.Set(&r.target.Kind, kind) } }
	g.Rule("target", "<new target> ([my|the|this|our] [current|active] <sprint>|[<repo>] [<kind> [number|no|#]] <id> [(in|on|of|from|at) <repo>])")
	g.Rule("new target", "", func(r *watchReader) bool { return grammar.Set(&r.target, Target{}) })
	g.Rule("sprint", "sprint", ofKind(Sprint))
	g.Rule("kind", "prs?|pull [requests?]|pull-request", ofKind(PullRequest))
	g.Rule("kind", "issues?", ofKind(Issue))
	g.Rule("id", "<word>", func(r *watchReader) bool {
		kind := r.target.Kind
		if r.listed == Issue || r.listed == Numbered || r.listed == PullRequest && !strings.Contains(r.value, "/") {
			kind = cmp.Or(kind, r.listed)
		}
		target, ok := readTarget(r.value, kind)
		if !target.InJira() {
			target.Repo = cmp.Or(target.Repo, r.target.Repo)
		}
		return ok && grammar.Set(&r.target, target)
	})
	g.Rule("repo", "[the] [repo|repository] !(ci/cd|and/or) <word> [repo|repository]", func(r *watchReader) bool {
		isRepo := repoPattern().MatchString(r.value) && strings.Trim(r.value, "0123456789/") != ""
		return isRepo && !r.target.InJira() && grammar.SetOnce(&r.target.Repo, r.value)
	})
}

// targetsIn returns every target that the words name.
func targetsIn(words grammar.Words) []Target {
	var found []Target
	for r := (watchReader{words: words}); len(r.words) > 0; {
		if !r.take("<target>") {
			r.words = r.words[1:]
		} else if !slices.Contains(found, r.target) {
			found = append(found, r.target)
		}
	}
	return found
}
