package sentence

import (
	"slices"
	"strings"
)

var (
	// joiners start a condition.
	joiners = []string{"if", "when", "whenever", "once", "as soon as", "in case", "until", "till", "unless", "while"}
	// watchVerbs make "until" mean "when": "watch it until it is merged" asks to be told of the merge.
	watchVerbs = []string{"watch", "track", "monitor", "follow", "keep an eye on"}
	fillers    = strings.Fields("to check on about look at and then the my it it's its is are has have been be gets get got was were still yet for of in there any " +
		"ticket tickets issue issues jira pull request pr i up please thanks")
	negations = []string{"not", "no", "isn't", "isnt", "hasn't", "hasnt", "pending", "haven't", "wasn't", "aren't", "nobody has", "no one has", "waiting for", "waiting on", "awaiting", "needs"}
	// statusCues are followed by a Jira status.
	statusCues    = []string{"moves to", "moved to", "move to", "goes to", "changes to", "transitions to", "reaches", "reached", "becomes", "hits", "enters", "status is", "marked as", "marked"}
	statuses      = []string{"Done", "To Do", "In Progress", "In Review", "Code Review", "In QA", "Blocked", "Closed", "Resolved", "Reopened", "Open", "Backlog", "Ready"}
	negatedStates = []string{"unreviewed", "unapproved", "unmerged", "unstarted"}
	prWords       = map[PRState][]string{
		Reviewed:      {"reviewed", "a review", "review", "reviews"},
		Approved:      {"approved", "approval"},
		Merged:        {"merged", "merges", "lands"},
		Closed:        {"closed", "closes"},
		ChecksFailing: {"checks failing", "failing checks", "checks fail", "ci fails", "fails ci", "fails its checks", "failing ci", "failing", "failed", "fails", "fail", "red"},
	}
)

// watchParts is what the parser has read of a watch.
type watchParts struct {
	pr      PullRequest
	jira    string // a ticket's key
	state   string // a PRState or a Jira status
	sprint  bool   // the target is the current sprint
	tickets bool   // the sentence speaks of tickets
	checks  bool   // the sentence speaks of CI checks
	joiner  string // the word that starts the condition
	watches bool   // it has one of watchVerbs
	negated bool   // it is about the state not being reached
}

// isWatch reports whether the sentence names a target and a condition on it. Any other sentence is a reminder.
func (p *parser) isWatch() bool {
	hasTarget, hasCondition := false, false
	for i, word := range p.words {
		rest := parser{typed: p.typed[i:], words: p.words[i:], now: p.now}
		if ahead := rest; ahead.takeTarget() {
			hasTarget = true
		}
		if !rest.takeCadence() && rest.take(joiners...) != "" || slices.Contains(negatedStates, word) {
			hasCondition = true
		}
	}
	return hasTarget && hasCondition
}

// allowsLifetime reports whether "for 2 days" would say how long to go on. After a state, it says how long that has
// lasted.
func (p *parser) allowsLifetime() bool { return p.state == "" }
