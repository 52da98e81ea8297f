package sentence

import (
	"slices"
	"strings"

	"keeptime/internal/base/text"
)

// phrase is the words between one "and" or "or" of a condition and the next. It has a target, a test, or both.
type phrase struct {
	link   string // the word before it: "and", "or", "nor", or "," if there is only a comma
	target Target
	test   Test
	denied bool // it has a "not", which is already counted in test
	ended  bool // it has a "no longer", which is already counted in test
	checks bool // it speaks of CI checks
	status bool // it speaks of the status
	whole  bool // it has a verb or a subject, so a "not" before it does not reach it
}

// takeTest reads the state that a phrase names. kind is that of the target it will be about.
func (p *parser) takeTest(kind Kind, checks bool) (Test, bool) {
	if test, ok := p.takeValued(kind); ok {
		return test, true
	}
	wordings := sharedWordings
	switch {
	case kind == Ticket || kind == Sprint:
		if status := p.takeStatus(); status != "" {
			return Test{State: InStatus, Value: status}, true
		}
		wordings = slices.Concat(wordings, jiraWordings)
	case checks:
		wordings = slices.Concat(wordings, gitHubWordings, checkWordings)
	case kind == PullRequest:
		wordings = slices.Concat(wordings, gitHubWordings)
	default:
		wordings = slices.Concat(wordings, gitHubWordings, issueWordings)
	}
	var found Test
	longest := 0
	for _, w := range wordings {
		for _, words := range w.phrases {
			if length := p.lengthOf(words); length > longest {
				found = w.test
				longest = length
			}
		}
	}
	p.skip(longest)
	return found, longest > 0
}

// lengthOf returns how many words the first of the phrases that comes next has, or 0.
func (p *parser) lengthOf(phrases ...string) int {
	ahead := *p
	return len(strings.Fields(ahead.take(phrases...)))
}

var loginPattern = text.Pattern(`^(@[\w-]+|[a-z][a-z0-9-]*)$`)

// takeValued reads a test that has a value: "assigned to @ann", "labelled bug" or "the bug label".
func (p *parser) takeValued(kind Kind) (Test, bool) {
	ahead := *p
	isName := func() bool {
		_, isTarget := readTarget(ahead.bare(), "")
		return ahead.bare() != "" && !isTarget && ahead.lengthOf(fillers...) == 0 && ahead.lengthOf("me", "and", "or", "new", "no") == 0
	}
	var test Test
	switch {
	case ahead.take("assigned to", "reassigned to") != "":
		// GitHub knows people by their login, so "Ann" would never match.
		if !isName() || kind != Ticket && !loginPattern().MatchString(ahead.bare()) {
			return test, false
		}
		test = Test{State: Assigned, Value: strings.TrimPrefix(ahead.bare(), "@")}
		if ahead.bare() == Me {
			test.Value = Me
		}
		ahead.skip(1)
	case ahead.take("labelled", "labeled", "tagged", "the label", "label") != "":
		ahead.take("as", "with")
		test = Test{State: Labelled, Value: ahead.takeQuoted()}
		if test.Value == "" && isName() {
			test.Value = ahead.skip(1)
		}
	default:
		test = Test{State: Labelled, Value: ahead.takeQuoted()}
		if test.Value == "" && isName() {
			test.Value = ahead.skip(1)
		}
		if ahead.take("label") == "" {
			return test, false
		}
	}
	if test.Value == "" {
		return test, false
	}
	*p = ahead
	return test, true
}

// takeQuoted reads words in quotes, and returns them without the quotes.
func (p *parser) takeQuoted() string {
	const quotes = "\"'“”‘`"
	if len(p.words) == 0 || strings.TrimLeft(p.words[0], quotes) == p.words[0] {
		return ""
	}
	for i, word := range p.words {
		if strings.TrimRight(word, quotes) != word {
			return strings.Trim(p.skip(i+1), quotes+".,")
		}
	}
	return ""
}

// takeStatus reads a Jira status that is quoted, a usual one, capitalised, or announced by a cue.
func (p *parser) takeStatus() string {
	ahead := *p
	// "Becomes overdue" and "reaches 5 votes" name no status.
	cue := ahead.take(statusCues...)
	cued := cue != "" && !slices.Contains([]string{"becomes", "reaches", "reached", "reach", "hits"}, cue)
	if quoted := ahead.takeQuoted(); quoted != "" {
		*p = ahead
		return usualSpelling(quoted)
	}
	length := ahead.statusLength()
	if length == 0 {
		return ""
	}
	first, last := ahead.typed[0], ahead.typed[length-1]
	capitalised := first != strings.ToLower(first) && last != strings.ToLower(last)
	// An "open" ticket is one that is not finished, whatever its status is called.
	if ahead.bare() == "open" {
		return ""
	}
	// Grammar is no status, even in a sentence that capitalises every word.
	isChange := slices.ContainsFunc(sharedWordings, func(w wording) bool { return ahead.lengthOf(w.phrases...) > 0 })
	isGrammar := isChange || ahead.lengthOf(slices.Concat(fillers, ticketWords, endings)...) > 0 && ahead.lengthOf("in", "to", "on") == 0 ||
		ahead.lengthOf("not", "no", "isn't", "hasn't", "still") > 0 || slices.ContainsFunc(jiraWordings, func(w wording) bool { return ahead.lengthOf(w.phrases...) == length })
	if length > 4 || isGrammar || !cued && !capitalised {
		length = ahead.lengthOf(statuses...)
	}
	if length == 0 {
		return ""
	}
	status := usualSpelling(ahead.skip(length))
	*p = ahead
	return status
}

// statusLength counts the words up to the next that cannot be part of a status.
func (p *parser) statusLength() int {
	for i := range p.words {
		rest := *p
		rest.skip(i)
		_, isTarget := rest.takeTarget("")
		stops := isTarget || rest.takeTime() || rest.takeCadence() || rest.lengthOf(slices.Concat(joiners(), tellings, naggings)...) > 0 ||
			rest.lengthOf("and", "or", "nor", "but", "by", "so", "then", "tickets", "issues", "yet", "again", "anymore", "status", "column", "in my", "in the", "in jira") > 0
		if stops {
			return i
		}
		if strings.HasSuffix(p.typed[i], ",") {
			return i + 1
		}
	}
	return len(p.words)
}

func usualSpelling(status string) string {
	if i := slices.IndexFunc(statuses, func(known string) bool { return strings.EqualFold(known, status) }); i >= 0 {
		return statuses[i]
	}
	return status
}
