package sentence

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/base/text"
)

func (p *parser) parseWatch() (Request, error) {
	// "Nudge me daily about unstarted tickets in my sprint" has a condition, though no joiner.
	if !slices.ContainsFunc(p.words, func(w string) bool { return slices.Contains(joiners, w) || w == "soon" || w == "case" }) {
		p.joiner = "if"
	}
	p.tickets = slices.ContainsFunc(p.words, func(w string) bool {
		return strings.HasPrefix(w, "ticket") || strings.HasPrefix(w, "issue") || w == "unstarted"
	})
	for len(p.words) > 0 {
		if !p.takeCadence() && !p.takeTime() && !p.takeTarget() && !p.takeLogic() && !p.takeState() && p.take(fillers...) == "" {
			return Request{}, fmt.Errorf("%q was not understood", strings.Join(p.typed, " "))
		}
	}
	// "Nudge me until it is merged" fires while it is not merged.
	if p.joiner == "unless" || (p.joiner == "until" || p.joiner == "till") && (!p.watches || p.repeats()) {
		p.negated = !p.negated
	}
	switch {
	case !p.hasPR() && p.jira == "" && !p.sprint:
		return Request{}, errors.New("it names no pull request, Jira key or sprint")
	case p.state == "":
		return Request{}, errors.New("it names no state to look for")
	case p.deadline && !p.negated:
		return Request{}, errors.New(`"by" needs something that has not happened by then`)
	case p.sprint && !p.tickets:
		return Request{}, errors.New("a sprint can be watched only for its tickets")
	case p.checks && p.state != string(ChecksFailing):
		return Request{}, errors.New("checks can be watched only for failing")
	}
	return p.watchRequest()
}

// watchRequest returns what was read, if the state is one that the target can have.
func (p *parser) watchRequest() (Request, error) {
	r := Request{Negated: p.negated, Once: p.tellsOnce()}
	switch {
	case p.hasPR():
		state, err := text.Choose(p.state, PRStates...)
		if err != nil {
			return Request{}, fmt.Errorf("a pull request cannot be %q", p.state)
		}
		r.Subject = AboutPullRequest
		r.PR = p.pr
		r.PRState = state
	case p.checks || p.state == string(ChecksFailing) || p.sprint && p.negated:
		return Request{}, errors.New("that cannot be asked of Jira in a sentence")
	case p.sprint:
		r.Subject = AboutSprint
		r.Status = p.state
	default:
		r.Subject = AboutTicket
		r.Ticket = p.jira
		r.Status = p.state
	}
	return p.timed(r)
}

// tellsOnce reports whether the sentence waits for one event, as "tell me when it is merged" does.
func (p *parser) tellsOnce() bool {
	if p.repeats() || p.sprint {
		return false
	}
	switch p.joiner {
	case "when", "once", "as soon as":
		return !p.negated || p.jira != ""
	case "until", "till":
		return !p.negated
	}
	return false
}

func (p *parser) hasPR() bool { return p.pr.Number != "" }

// takeLogic reads a word that shapes the condition: a joiner, a watch verb, a negation or a word for CI checks.
func (p *parser) takeLogic() bool {
	if p.joiner == "" {
		p.joiner = p.take(joiners...)
		if p.joiner != "" {
			return true
		}
	}
	if p.take(watchVerbs...) != "" {
		p.watches = true
		return true
	}
	if !p.negated && p.joiner != "" && p.take(negations...) != "" {
		p.negated = true
		return true
	}
	if p.take("checks", "ci", "build", "tests") != "" {
		p.checks = true
		return true
	}
	return p.take(openers...) != ""
}

// takeTarget reads what is watched: a pull request, a Jira ticket or the sprint.
func (p *parser) takeTarget() bool {
	if p.hasPR() || p.jira != "" || p.sprint {
		return false
	}
	if p.take("my sprint", "my current sprint", "the sprint", "this sprint") != "" {
		p.sprint = true
		return true
	}
	named := *p
	isPR := named.take("pr", "pull request") != "" && len(named.words) > 0
	if isPR {
		if _, ok := ParsePullRequest(named.words[0]); !ok {
			return false
		}
		*p = named
	}
	word := strings.TrimSuffix(strings.TrimRight(strings.Trim(p.typed[0], "<>"), ".,!?;:"), "'s")
	if bare := strings.TrimLeft(word, "PRpr-"); strings.HasPrefix(p.words[0], "pr") && strings.Trim(bare, "#0123456789") == "" {
		word = bare
		isPR = true
	}
	// A bare number is a pull request only after "PR".
	if pr, ok := ParsePullRequest(word); ok && (isPR || pr.Number != word) {
		p.pr = pr
		return p.skip(1) != ""
	}
	p.jira = JiraKey(word)
	return p.jira != "" && p.skip(1) != ""
}

// takeState reads the state to look for. The target may come later in the sentence, and so may not be known yet.
func (p *parser) takeState() bool {
	if p.state != "" || p.joiner == "" {
		return false
	}
	switch word := p.take(negatedStates...); {
	case word == "unstarted":
		p.state = "To Do"
		return true
	case word != "":
		p.state = strings.TrimPrefix(word, "un")
		p.negated = !p.negated
		return true
	case p.hasPR() && p.take("open") != "":
		p.state = string(Closed)
		p.negated = !p.negated
		return true
	case !p.hasPR() && p.take("finished", "completed", "complete") != "":
		p.state = "Done"
		return true
	}
	if p.jira == "" && !p.sprint {
		for _, state := range PRStates {
			if p.take(prWords[state]...) != "" {
				p.state = string(state)
				return true
			}
		}
	}
	cued := p.take(statusCues...) != ""
	p.state = p.takeStatus(cued)
	return p.state != ""
}

// takeStatus reads a Jira status that is quoted, capitalised, announced by a cue, or a usual one.
func (p *parser) takeStatus(cued bool) string {
	end := 0
	for ; end < len(p.words); end++ {
		rest := parser{typed: p.typed[end:], words: p.words[end:], now: p.now}
		if rest.takeTime() || rest.takeCadence() || rest.take(joiners...) != "" || rest.take("and", "or", "but", "by", "tickets", "issues", "yet", "please", "thanks", "asap") != "" {
			break
		}
	}
	if end == 0 || end > 4 {
		return p.take(statuses...)
	}
	name := strings.TrimRight(strings.Join(p.typed[:end], " "), ".,!?;:")
	bare := strings.Trim(name, `"'“”‘`)
	if i := slices.IndexFunc(statuses, func(known string) bool { return strings.EqualFold(known, bare) }); i >= 0 {
		p.skip(end)
		return statuses[i]
	}
	capitalised := p.typed[0] != strings.ToLower(p.typed[0]) && p.typed[end-1] != strings.ToLower(p.typed[end-1])
	quoted := len(bare) <= len(name)-2
	startsWithFiller := slices.Contains(fillers, p.words[0]) && !slices.Contains([]string{"in", "to", "on"}, p.words[0])
	looksLikeStatus := quoted || (cued || capitalised) && !startsWithFiller
	aboutJira := p.jira != "" || p.sprint
	if !aboutJira || !looksLikeStatus {
		return p.take(statuses...)
	}
	p.skip(end)
	return bare
}
