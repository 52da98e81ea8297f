// Package grammar cuts a sentence into words, and matches them against patterns. A pattern is made of:
//
//	word      that word; "days?" is "day" or "days"
//	a b       a, and then b
//	a|b       whichever takes more words; a, if they take as many
//	(a)       a
//	[a]       a, if it is there
//	{a}       a, as often as it is there
//	&a and !a nothing, but only if a comes next, or does not
//	<name>    one of a Grammar's rules of that name, chosen as by |
//
// Each part takes all the words that it can, and gives none back to the parts after it.
package grammar

import (
	"slices"
)

// Grammar holds rules by their names. A rule that matches notes what it read in a state of type S. Rules work on a
// copy of the state, so one that is not chosen leaves no trace, provided that it changes no slice in place.
type Grammar[S any] map[string][]scanner[S]

// A scanner is a rule, ready to run.
type scanner[S any] func(from position[S]) (to position[S], ok bool)

// position is how far a match has come.
type position[S any] struct {
	state *S
	rest  Words
}

// Rule adds a pattern. Once it has matched, the actions run in turn, and any of them can reject it by returning false.
func (g Grammar[S]) Rule(name, pattern string, actions ...func(*S) bool) {
	choices := compile(pattern)
	g[name] = append(g[name], func(from position[S]) (position[S], bool) {
		to, ok := g.matchAny(choices, from)
		if !ok || len(actions) == 0 {
			return to, ok
		}
		to.state = new(*to.state)
		return to, !slices.ContainsFunc(actions, func(act func(*S) bool) bool { return !act(to.state) })
	})
}

// Scan adds a rule that is written in Go. It returns the number of words that it takes, or 0 if it does not match.
func (g Grammar[S]) Scan(name string, scan func(*S, Words) int) {
	g[name] = append(g[name], func(from position[S]) (position[S], bool) {
		// Most scans do not match, so copy the state to the heap only for one that does.
		original := *from.state
		defer func() { *from.state = original }()
		if n := scan(from.state, from.rest); n > 0 {
			return position[S]{new(*from.state), from.rest[n:]}, true
		}
		return from, false
	})
}

// Word adds a rule that takes one word, if accept does.
func (g Grammar[S]) Word(name string, accept func(state *S, plain string) bool) {
	g.Scan(name, func(state *S, words Words) int {
		if len(words) > 0 && accept(state, words[0].Plain) {
			return 1
		}
		return 0
	})
}

// Read matches a pattern at the start of words, and returns the number that it took. If it matches, it updates state.
func (g Grammar[S]) Read(pattern string, words Words, state *S) int {
	to, ok := g.matchAny(compile(pattern), position[S]{state, words})
	if !ok {
		return 0
	}
	*state = *to.state
	return len(words) - len(to.rest)
}

// longest returns the end of the choice that takes the most words.
func longest[S, Choice any](choices []Choice, match func(Choice) (position[S], bool)) (best position[S], found bool) {
	for _, choice := range choices {
		if to, ok := match(choice); ok && (!found || len(to.rest) < len(best.rest)) {
			best, found = to, true
		}
	}
	return best, found
}

func (g Grammar[S]) matchAny(choices [][]part, from position[S]) (position[S], bool) {
	return longest(choices, func(parts []part) (to position[S], ok bool) {
		to, ok = from, true
		for i := 0; ok && i < len(parts); i++ {
			to, ok = g.matchPart(parts[i], to)
		}
		return to, ok
	})
}

func (g Grammar[S]) matchPart(p part, from position[S]) (position[S], bool) {
	switch p.operator {
	case "":
		if from.rest.At(0).Plain != p.name {
			return from, false
		}
		return position[S]{from.state, from.rest[1:]}, true
	case "<":
		if g[p.name] == nil {
			panic("grammar: no rule is named " + p.name)
		}
		return longest(g[p.name], func(scan scanner[S]) (position[S], bool) { return scan(from) })
	}
	to, ok := g.matchAny(p.choices, from)
	switch {
	case p.operator == "&", p.operator == "!":
		return from, ok == (p.operator == "&")
	case !ok:
		return from, p.operator != "("
	case p.operator == "{" && len(to.rest) < len(from.rest):
		return g.matchPart(p, to)
	}
	return to, true
}
