package sentence

import (
	"fmt"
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

var loginPattern = text.Pattern(`^(@[\w-]+|[a-z][a-z0-9-]*)$`)

// reviewVerbs returns the test that the next words name, if they say what a reviewer does.
func reviewVerbs(p parser) Test {
	return Test{State: map[string]State{"approves": Approved, "reviews": Reviewed, "requests changes": ChangesRequested}[p.take("approves", "reviews", "requests changes")]}
}

// takeLogin reads a reviewer. Without an @, the word may be a first name or no name at all, which would never match.
func (p *parser) takeLogin() string {
	login, marked := strings.CutPrefix(p.bare(), "@")
	if login == "" || !loginPattern().MatchString("@"+login) {
		return ""
	}
	p.skip(1)
	if strings.EqualFold(login, "me") {
		return Me
	}
	if !marked {
		p.doubt = fmt.Sprintf("%q may not be a GitHub login; if it is one, write @%s", login, login)
	}
	return login
}

var branchPattern = text.Pattern(`^\w[\w./-]*$`)

// takeQualifier reads "by @bob" after a review, "into main" after a merge, or "with main" after conflicts.
func (p *parser) takeQualifier(test *Test) bool {
	ahead := *p
	var value string
	switch {
	case test.Value != "" || p.lengthOf(fillers...) > 1: // "by anyone"
	case slices.Contains(reviewStates, test.State) && ahead.take("by", "from") != "":
		value = ahead.takeLogin()
	case test.State == Merged && ahead.take("into") != "", test.State == Conflicts && ahead.take("with") != "",
		test.State == Merged && ahead.take("to", "in", "on") != "" && ahead.lengthOf("main", "master", "develop") > 0:
		ahead.take("the")
		if branchPattern().MatchString(ahead.bare()) && ahead.lengthOf(fillers...) == 0 {
			value = ahead.bare()
			ahead.skip(1)
			ahead.take("branch")
		}
	}
	if value == "" {
		return false
	}
	test.Value = value
	*p = ahead
	return true
}

// takeValued reads a test that has a value: "@bob approves", "assigned to @ann", "labelled bug" or "the bug label".
func (p *parser) takeValued(kind Kind) (Test, bool) {
	ahead := *p
	isName := func() bool {
		_, isTarget := readTarget(ahead.bare(), "")
		return ahead.bare() != "" && !isTarget && ahead.lengthOf(fillers...) == 0 && ahead.lengthOf("me", "and", "or", "new", "no") == 0
	}
	var test Test
	switch {
	case kind != Ticket && len(p.words) > 1 && isName() && reviewVerbs(p.part(1, len(p.words))).State != "" &&
		p.lengthOf(slices.Concat(negations, checkWords)...) == 0:
		login := ahead.takeLogin()
		test = reviewVerbs(ahead)
		test.Value = login
		ahead.take("approves", "reviews", "requests changes")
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
