// Package gh asks GitHub read-only questions through the gh program.
package gh

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/base/shell"
)

// Query is a gh command that only reads: its arguments, without "gh".
type Query []string

// Parse splits a command into words, and refuses any that could write, open a browser or wait.
func Parse(command string) (Query, error) {
	words, err := shell.Words(command)
	if err != nil {
		return nil, err
	}
	if len(words) > 0 && words[0] == "gh" {
		words = words[1:]
	}
	q := Query(words)
	switch q.command() {
	case "api":
		return q, q.checkAPI()
	case "pr view", "issue view", "run view", "release view", "pr status":
		if !q.has("--json") {
			return nil, errors.New("it needs --json with the fields to look at")
		}
	case "pr list", "issue list", "run list", "release list", "pr checks", "search":
	default:
		return nil, errors.New("only read-only gh commands are allowed: pr, issue, run and release view or list, pr checks, pr status, search, and api as a GET")
	}
	web := func(word string) bool {
		return isShort(word) && strings.HasPrefix(strings.TrimLeft(word[1:], "cdv"), "w") && q.command() != "run list" // where -w is a workflow
	}
	if q.has("--web", "--watch") || slices.ContainsFunc(q, web) {
		return nil, errors.New("--web and --watch are not allowed")
	}
	return q, nil
}

func (q Query) command() string {
	switch {
	case len(q) < 2:
		return ""
	case q[0] == "api", q[0] == "search":
		return q[0]
	}
	return q[0] + " " + q[1]
}

func isShort(word string) bool { return len(word) > 1 && word[0] == '-' && word[1] != '-' }

// cutFlag takes --name=value and -nvalue apart.
func cutFlag(word string) (name, value string, attached bool) {
	if isShort(word) {
		return word[:2], strings.TrimPrefix(word[2:], "="), len(word) > 2
	}
	return strings.Cut(word, "=")
}

func (q Query) has(flags ...string) bool {
	return slices.ContainsFunc(q, func(word string) bool {
		name, _, _ := cutFlag(word)
		return slices.Contains(flags, name)
	})
}

// checkAPI allows only the flags it knows, since a field alone turns the request into a POST.
func (q Query) checkAPI() error {
	get, fields := false, false
	for i := 1; i < len(q); i++ {
		name, value, attached := cutFlag(q[i])
		if !strings.HasPrefix(name, "-") || name == "--paginate" || name == "--slurp" {
			continue
		}
		if !attached && i+1 < len(q) {
			i++
			value = q[i]
		}
		allowed := slices.Contains([]string{"-q", "--jq", "--cache", "--hostname", "-p", "--preview"}, name)
		switch name {
		case "-X", "--method":
			get = strings.EqualFold(value, "GET")
			allowed = get
		case "-f", "--raw-field", "-F", "--field":
			fields = true
			allowed = !strings.Contains(value, "=@") // which would send a local file
		case "-H", "--header":
			allowed = !strings.Contains(strings.ToLower(value), "method")
		}
		if !allowed {
			return fmt.Errorf("only read-only gh commands are allowed, and %s is not allowed in a GET", strings.TrimSpace(name+" "+value))
		}
	}
	if fields && !get || slices.Contains(q, "graphql") {
		return errors.New("only read-only gh commands are allowed, and this would be a POST; fields need -X GET, and graphql is never one")
	}
	return nil
}

// NeedsRepo reports whether gh would look for the repository in its surroundings.
func (q Query) NeedsRepo() bool {
	switch q.command() {
	case "search":
		return false
	case "api":
		return slices.ContainsFunc(q, func(word string) bool { return strings.Contains(word, "{owner}") || strings.Contains(word, "{repo}") })
	}
	return !q.has("-R", "--repo") && !slices.ContainsFunc(q, func(word string) bool {
		return strings.HasPrefix(word, "https://") || strings.HasPrefix(word, "http://")
	})
}

// WatchesPullRequest is true of a query about one pull request or one branch, whose state can be added to it.
func (q Query) WatchesPullRequest() bool {
	about := q.command() == "pr view" || q.command() == "pr list" && q.has("--head", "-H")
	return about && q.has("--json") && !q.isFiltered()
}

// isFiltered is true if gh reshapes the answer before it prints it.
func (q Query) isFiltered() bool { return q.has("-q", "--jq", "-t", "--template") }

// WithFields also asks for those of the fields that the query lacks.
func (q Query) WithFields(fields ...string) Query {
	i := slices.IndexFunc(q, func(word string) bool { return Query{word}.has("--json") })
	if i >= 0 && q[i] == "--json" {
		i++
	}
	if i < 0 || i == len(q) {
		return q
	}
	q = slices.Clone(q)
	for _, field := range fields {
		if !q.Returns(field) {
			q[i] += "," + field
		}
	}
	return q
}

// value returns the value of a flag that has one of these names, or "".
func (q Query) value(names ...string) string {
	for i, word := range q {
		name, value, attached := cutFlag(word)
		switch {
		case !slices.Contains(names, name):
		case attached:
			return value
		case i+1 < len(q):
			return q[i+1]
		}
	}
	return ""
}

// Repo is the repository that the query names by a flag, or "".
func (q Query) Repo() string { return q.value("-R", "--repo") }

// Fields are those that the query asks for.
func (q Query) Fields() []string { return strings.Split(q.value("--json"), ",") }

// Returns reports whether the query asks for a field.
func (q Query) Returns(field string) bool { return slices.Contains(q.Fields(), field) }

// WithClosed makes `pr list` show merged and closed pull requests too, unless it says which it wants.
func (q Query) WithClosed() Query {
	if q.command() != "pr list" || q.has("--state", "-s") {
		return q
	}
	return slices.Concat(q, []string{"--state", "all"})
}
