package sentence

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/english"
	"keeptime/internal/english/grammar"
)

// watchReader reads a watch, and is the state on which the rules of its grammar work. To look ahead, copy it.
type watchReader struct {
	now   time.Time
	said  grammar.Words // the whole sentence
	words grammar.Words // what is left to read
	when  english.When
	doubt string
	heard cue

	named    Targets // by the words that ask for the watch
	phrase   phrase  // the one that is being read
	kind     Kind    // of the target that the phrase will be about
	hasState bool    // a state has just been named, so that "for 2 days" would say how long it has lasted

	// These rules leave their values here, for the rule around them to use.
	target Target // <target>
	value  string // <name>, <login> and the like
	listed Kind   // what <target> takes a bare number for: 483 is a pull request in "PRs 482 and 483"
}

// cue is a set of the words that bear on the whole watch.
type cue uint

const (
	cueWatch cue = 1 << iota
	cueNag
	cueStill
	cueTickets
	cueEither
	cueNeither
	cueAll
)

func newWatchReader(words grammar.Words, now time.Time) *watchReader {
	return &watchReader{now: now, said: words, words: words, when: english.NewWhen(now)}
}

func (r *watchReader) has(c cue) bool { return r.heard&c != 0 }

// take reads a match of the pattern, and reports whether there was one.
func (r *watchReader) take(pattern string) bool {
	n := watchGrammar().Read(pattern, r.words, r)
	r.words = r.words[n:]
	return n > 0
}

// sees reports whether words start with a match of the pattern.
func (r watchReader) sees(pattern string, words grammar.Words) bool {
	r.words = words
	return r.take(pattern)
}

type (
	rules  = grammar.Grammar[watchReader]
	action = func(*watchReader) bool
)

var watchGrammar = sync.OnceValue(func() rules {
	g := rules{}
	g.Scan("time", func(r *watchReader, words grammar.Words) int {
		n, kind := r.when.Take(words)
		if kind == english.Lifetime && r.hasState {
			return 0
		}
		return n
	})
	addTargets(g)
	addLead(g)
	addParts(g)
	addTests(g)
	return g
})

func hear(c cue) action {
	return func(r *watchReader) bool { return grammar.Set(&r.heard, r.heard|c) }
}

// addLead adds the words that ask for a watch and name its targets, as in "keep an eye on #482 and tell me".
func addLead(g rules) {
	g.Rule("lead", "<time>")
	g.Rule("lead", "<target>", func(r *watchReader) bool {
		return grammar.Push(&r.named.List, r.target) && grammar.Set(&r.listed, r.target.Kind)
	})
	g.Rule("lead", naggings, hear(cueNag))
	g.Rule("lead", tellings+"|"+leadFillers)
	g.Rule("lead", watchVerbs, hear(cueWatch))
	g.Rule("lead", "or", func(r *watchReader) bool { return len(r.named.List) > 0 && grammar.Set(&r.named.Any, true) })
}

// addParts adds what a phrase may have beside its target and its time.
func addParts(g rules) {
	ended := func(r *watchReader) bool { return grammar.Set(&r.phrase.ended, true) }
	denied := func(r *watchReader) bool { return grammar.SetOnce(&r.phrase.denied, true) }
	valued := func(r *watchReader) bool { return grammar.SetOnce(&r.phrase.test.Value, r.value) }
	g.Rule("if jira", "", func(r *watchReader) bool { return Target{Kind: r.kind}.InJira() })
	g.Rule("part", "<if jira> (leaves !(a|any)|has left)|"+endings, ended)
	g.Rule("part", "<test>", func(r *watchReader) bool { return grammar.Set(&r.hasState, true) })
	g.Rule("part", "!(by "+anyone+") (by|from) <login>", follows(reviewStates...), valued)
	g.Rule("part", "(into|(to|in|on) &(main|master|develop)) <branch>", follows(Merged), valued)
	g.Rule("part", "with <branch>", follows(Conflicts), valued)
	g.Rule("part", "resolved|fixed|gone|cleared|go away|sorted", follows(Conflicts), ended)
	g.Rule("part", "!<if jira> requested", follows(Changed), func(r *watchReader) bool { return grammar.Set(&r.phrase.test.State, ChangesRequested) })
	g.Rule("part", "added|posted", follows(Commented))
	g.Rule("part", "neither", denied, hear(cueNeither))
	g.Rule("part", negations, denied)
	g.Rule("part", "!<if jira> ("+checkWords+")", func(r *watchReader) bool {
		return grammar.Set(&r.phrase.checks, true) && grammar.Set(&r.phrase.whole, true)
	})
	g.Rule("part", "still", hear(cueStill))
	g.Rule("part", ticketWords, hear(cueTickets))
	g.Rule("part", "status|column|state", func(r *watchReader) bool { return grammar.Set(&r.phrase.status, true) })
	g.Rule("part", "either|(one|any) of", hear(cueEither))
	g.Rule("part", "all|both", hear(cueAll))
	g.Rule("part", "a|an|any|been")
	g.Rule("part", fillers, func(r *watchReader) bool {
		return grammar.Set(&r.phrase.whole, r.phrase.whole || r.phrase.test.State == "")
	})
}

// follows accepts a part only if the phrase has named one of the states.
func follows(states ...State) action {
	return func(r *watchReader) bool { return slices.Contains(states, r.phrase.test.State) }
}

var (
	loginPattern  = text.Pattern(`^(@[\w-]+|[a-z][a-z0-9-]*)$`)
	branchPattern = text.Pattern(`^\w[\w./-]*$`)
)

// longestStatus is the number of words that a status may have without quotes.
const longestStatus = 4

// addTests adds the states that a phrase may name. Which those are depends on the kind of its target.
func addTests(g rules) {
	g.Rule("test", "<valued test>|<if jira> (<status>|<shared test>|<jira test>)|"+
		"!<if jira> (<shared test>|<github test>|<if checks> <check test>|!<if checks> <if issue> <issue test>)")
	g.Rule("if checks", "", func(r *watchReader) bool {
		return r.phrase.checks || r.phrase.afterChecks && r.phrase.target.Kind == ""
	})
	g.Rule("if issue", "", func(r *watchReader) bool { return r.kind != PullRequest })
	setTest := func(r *watchReader, test Test) bool { return grammar.SetOnce(&r.phrase.test, test) }
	withValue := func(state State) action {
		return func(r *watchReader) bool { return setTest(r, Test{State: state, Value: r.value}) }
	}
	grammar.AddTable(g, "shared test", sharedTests, setTest)
	grammar.AddTable(g, "github test", gitHubTests, setTest)
	grammar.AddTable(g, "check test", checkTests, setTest)
	grammar.AddTable(g, "issue test", issueTests, setTest)
	grammar.AddTable(g, "jira test", jiraTests, setTest)

	g.Rule("valued test", "!("+negations+"|"+checkWords+") &<name> <login> <verdict>", func(r *watchReader) bool { return r.kind != Ticket })
	grammar.AddTable(g, "verdict", verdicts, func(r *watchReader, state State) bool { return withValue(state)(r) })
	g.Rule("valued test", "(labelled|labeled|tagged|[the] label) [as|with] (<quoted>|<name>)|(<quoted>|<name>) label", withValue(Labelled))
	g.Rule("valued test", "(assigned|reassigned) to <name>", func(r *watchReader) bool {
		// GitHub knows people by their login, so "Ann" would never match.
		return (r.kind == Ticket || loginPattern().MatchString(r.value)) && grammar.Set(&r.value, withoutAt(r.value))
	}, withValue(Assigned))

	g.Rule("name", "!("+fillers+"|me|and|or|new|no) <word>", func(r *watchReader) bool {
		_, isTarget := readTarget(r.value, "")
		return !isTarget
	})
	g.Rule("branch", "[the] !("+fillers+") <word> [branch]", func(r *watchReader) bool { return branchPattern().MatchString(r.value) })
	g.Rule("login", "<word>", (*watchReader).acceptLogin)
	g.Scan("word", func(r *watchReader, words grammar.Words) int {
		r.value = strings.TrimSuffix(strings.Trim(words.At(0).Typed, "<>()`"+grammar.Punctuation), "'s")
		if r.value == "" || words[0].Quoted {
			return 0
		}
		return 1
	})
	g.Scan("quoted", func(r *watchReader, words grammar.Words) (n int) {
		r.value, n = words.Quotation()
		return n
	})

	// A status is quoted, a usual one, capitalised, or announced by a cue. An "open" ticket is one that is not finished,
	// whatever its status is called, while "Open" is a status.
	spell := func(r *watchReader) bool { return r.value != "open" && grammar.Set(&r.value, usualSpelling(r.value)) }
	g.Rule("status", "("+statusCues+") (<usual status>|<any status>|<quoted>)", spell, withValue(InStatus))
	g.Rule("status", "["+statusCues+"|"+weakCues+"] (<usual status>|<capitalised status>|<quoted>)", spell, withValue(InStatus))
	g.Rule("capitalised status", "<any status>", func(r *watchReader) bool {
		words := strings.Fields(r.value)
		return words[0] != strings.ToLower(words[0]) && words[len(words)-1] != strings.ToLower(words[len(words)-1])
	})
	g.Scan("usual status", func(r *watchReader, words grammar.Words) int {
		return r.setValue(words[:words.Len(strings.ToLower(usualStatuses))])
	})
	g.Scan("any status", func(r *watchReader, words grammar.Words) int {
		matches := func(pattern string, words grammar.Words) int { return g.Read(pattern, words, new(*r)) }
		n := 0
		for n < min(len(words), longestStatus+1) && matches(statusEnds, words[n:]) == 0 && !strings.HasSuffix(words.At(n-1).Typed, ",") {
			n++
		}
		// A word of the grammar starts no status, even in a sentence that capitalises every word.
		isGrammar := matches("<shared test>|!(in|to|on) ("+fillers+"|"+ticketWords+"|"+endings+")|not|no|isn't|hasn't|still", words) > 0
		if n > longestStatus || isGrammar || matches("<jira test>", words) == n || words.At(0).Quoted {
			return 0
		}
		return r.setValue(words[:n])
	})
}

func (r *watchReader) setValue(words grammar.Words) int {
	r.value = strings.Join(strings.Fields(words.String()), " ")
	return len(words)
}

// acceptLogin checks a reviewer. Without an @, the word may be a first name or no name at all, which would never match.
func (r *watchReader) acceptLogin() bool {
	login, marked := strings.CutPrefix(r.value, "@")
	r.value = login
	if strings.EqualFold(login, "me") {
		r.value = Me
	} else if !marked {
		r.doubt = fmt.Sprintf("%q may not be a GitHub login; if it is one, write @%s", login, login)
	}
	return loginPattern().MatchString("@" + login)
}

func withoutAt(name string) string {
	if name == Me {
		return Me
	}
	return strings.TrimPrefix(name, "@")
}

func usualSpelling(status string) string {
	for usual := range strings.SplitSeq(usualStatuses, "|") {
		if strings.EqualFold(usual, status) {
			return usual
		}
	}
	return status
}
