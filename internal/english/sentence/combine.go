package sentence

import (
	"cmp"
	"errors"
	"slices"
)

// isAny reports whether links mean "or". A comma takes the meaning of the others.
func isAny(links []string) (bool, error) {
	or := slices.Contains(links, "or")
	if or && slices.Contains(links, "and") {
		return false, errors.New(`it mixes "and" and "or" in a way that can be read twice; add two watches`)
	}
	if !or && slices.Contains(links, ",") && !slices.Contains(links, "and") {
		return false, errors.New(`a list needs "and" or "or" before its last part`)
	}
	return or, nil
}

// spreadNot lets a "not" reach the states that follow it: "not approved or merged" is neither of them.
func spreadNot(phrases []phrase) error {
	for i := 1; i < len(phrases); i++ {
		ph, previous := &phrases[i], phrases[i-1]
		follows := (previous.denied || previous.ended) && !ph.denied && !ph.ended && !ph.whole && ph.test.State != "" &&
			(ph.target.Kind == "" || previous.target.Kind == "")
		switch {
		case previous.test.State == "" && previous.denied, ph.link == "nor" && !follows:
			return errors.New(`"neither" joins only states; for targets, say "if #1 and #2 are not merged"`)
		case follows && ph.link == "and":
			return errors.New(`"not … and …" can be read twice; repeat the verb, as in "is not approved and is not merged"`)
		case follows:
			ph.denied = true
			ph.test.Not = !ph.test.Not
			ph.link = "and"
		}
	}
	return nil
}

// group is some targets and the tests that are asked of each.
type group struct {
	link                   string
	targets                []Target
	tests                  []Test
	targetLinks, testLinks []string
}

// groupPhrases gives each test its targets. A new group starts where a phrase has a target and a test of its own, or
// starts a list of targets that has a test at its end.
func groupPhrases(phrases []phrase) []group {
	groups := []group{{}}
	for i, ph := range phrases {
		g := &groups[len(groups)-1]
		hasTarget := ph.target.Kind != "" && !slices.Equal(g.targets, []Target{ph.target})
		testFollows := slices.ContainsFunc(phrases[i:], func(later phrase) bool { return later.test.State != "" })
		if hasTarget && testFollows && len(g.targets) > 0 && len(g.tests) > 0 {
			groups = append(groups, group{link: ph.link})
			g = &groups[len(groups)-1]
		}
		if hasTarget {
			if len(g.targets) > 0 {
				g.targetLinks = append(g.targetLinks, ph.link)
			}
			g.targets = append(g.targets, ph.target)
		}
		if ph.test.State != "" {
			if len(g.tests) > 0 {
				g.testLinks = append(g.testLinks, ph.link)
			}
			g.tests = append(g.tests, ph.test)
		}
	}
	return groups
}

// combine makes a watch of phrases. Those with no target are about the known ones.
func (r *watchReader) combine(phrases []phrase, known Targets) (Watch, error) {
	if err := spreadNot(phrases); err != nil {
		return Watch{}, err
	}
	// In "merge #1 when it is approved and #2 is merged", the first phrase is about #1.
	if first := &phrases[0]; first.target.Kind == "" && len(known.List) == 1 {
		first.target = known.List[0]
	}
	var w Watch
	var clauseLinks []string
	for _, g := range groupPhrases(phrases) {
		if len(g.targets) == 0 {
			g.targets = known.List
			if len(g.targets) > 1 {
				g.targetLinks = []string{"and"}
				// "Watch #1 and #2, and tell me if CI fails" is about either.
				if known.Any || r.has(cueEither) || r.has(cueWatch) && !r.has(cueAll) && !r.said.Has("they|they're") {
					g.targetLinks = []string{"or"}
				}
			}
		}
		if len(g.targets) == 0 {
			return w, errors.New(`it names nothing to watch; give a number, a Jira key or a URL, as in "when #482 is merged" or --pr 482`)
		}
		if len(g.tests) == 0 {
			return w, errNoState
		}
		onlyChanges := !slices.ContainsFunc(g.tests, func(t Test) bool { return !t.State.IsChange() })
		anyTest, err := isAny(g.testLinks)
		if err != nil {
			return w, err
		}
		if len(g.targets) > 1 && (onlyChanges && !r.has(cueAll) || r.has(cueEither) && !slices.Contains(g.targetLinks, "or")) {
			g.targetLinks = []string{"or"}
		}
		clauseLinks = append(append(clauseLinks, g.link), g.targetLinks...)
		// In "#1 and #2 in acme/app", the repository is that of both.
		for _, target := range g.targets {
			if last := g.targets[len(g.targets)-1]; !target.InJira() && target.Repo == "" {
				target.Repo = cmp.Or(last.Repo, g.targets[0].Repo)
			}
			w.Clauses = append(w.Clauses, Clause{target, slices.Clone(g.tests), anyTest || onlyChanges})
		}
	}
	anyClause, err := isAny(clauseLinks)
	w.Any = anyClause
	return w, err
}
