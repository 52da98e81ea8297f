package mcp

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/obligation/condition"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/obligation/store"
)

// Allowed names what the owner has given the agent beyond the defaults: gated tools, and gated fields of a watch.
type Allowed []string

const (
	allowSkill = "skill" // it starts obligations.skill_command
	allowGH    = "gh"    // a gh command can read the environment with --jq, and can call any host
)

// gatedFields has, for each field of a watch that is absent by default, the name that allows it.
var gatedFields = map[string]string{"skill": allowSkill, "args": allowSkill, "action": allowSkill, "gate": allowSkill, "gh": allowGH}

func allowable() (names []string) {
	for _, t := range tools() {
		if t.effect&gated != 0 {
			names = append(names, t.name)
		}
	}
	return append(names, allowSkill, allowGH)
}

// ParseAllowed reads the values of --allow, each of which may hold several names.
func ParseAllowed(values []string) (allowed Allowed, err error) {
	for _, value := range values {
		for word := range strings.SplitSeq(value, ",") {
			name, err := text.Choose(word, allowable()...)
			if err != nil {
				return nil, fmt.Errorf("--allow: %w", err)
			}
			allowed = append(allowed, name)
		}
	}
	slices.Sort(allowed)
	return slices.Compact(allowed), nil
}

func (a Allowed) has(name string) bool { return slices.Contains(a, name) }

func (a Allowed) offered() []tool {
	return slices.DeleteFunc(tools(), func(t tool) bool { return t.effect&gated != 0 && !a.has(t.name) })
}

// Tools names those that a server offers.
func (a Allowed) Tools() (names []string) {
	for _, t := range a.offered() {
		names = append(names, t.name)
	}
	return names
}

func notAllowed(what, name string) error {
	return fmt.Errorf("nothing was changed: %s, which the owner can allow with `reconcile mcp --allow %s`", what, name)
}

// permit judges what is about to be stored, and so covers every way to ask for it: a sentence, a URL or a snooze.
func (a Allowed) permit(before, after *store.Obligation) error {
	if !a.has(allowSkill) && after.RunsUnasked() {
		return notAllowed("it runs a skill without asking", allowSkill)
	}
	for _, host := range gitHubHosts(after.Condition) {
		if !a.has(allowGH) && !isKnownHost(host, before) {
			return notAllowed(fmt.Sprintf("it would send gh to %q", host), allowGH)
		}
	}
	return nil
}

// isKnownHost reports whether a host is GitHub's own, or one that the owner has chosen.
func isKnownHost(host string, before *store.Obligation) bool {
	known := []string{"github.com", os.Getenv("GH_HOST")}
	if before != nil {
		known = append(known, gitHubHosts(before.Condition)...)
	}
	if top := gh.TopLevel(); top != "" {
		known = append(known, gitHubHosts(condition.Condition{Checkout: gh.Inspect(context.Background(), top)})...)
	}
	return slices.ContainsFunc(known, func(k string) bool { return strings.EqualFold(k, host) })
}

// gitHubHosts are those that a condition names in a repository of the form HOST/OWNER/NAME.
func gitHubHosts(c condition.Condition) (hosts []string) {
	for _, part := range c.Flatten() {
		if names := strings.Split(part.Checkout.Repo, "/"); len(names) > 2 {
			hosts = append(hosts, names[0])
		}
	}
	return hosts
}
