package sentence

import (
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/schedule"
)

var (
	// joiners start a condition.
	joiners = []string{"if", "when", "whenever", "once", "as soon as", "in case", "until", "till", "unless", "while"}
	// openers address the program, and add no meaning.
	openers = []string{"please", "can you", "could you", "remind me", "nudge me", "tell me", "notify me", "ping me", "alert me", "warn me", "let me know"}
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

// parser takes words off the front of a sentence, and notes what they said. A method named take… reports whether it
// took any. To look ahead, copy the parser.
type parser struct {
	typed []string // the words that are left, as typed
	words []string // the same in lower case, without punctuation at the end
	now   time.Time

	pr       PullRequest
	jira     string // a ticket's key
	state    string // a PRState or a Jira status
	sprint   bool   // the target is the current sprint
	tickets  bool   // the sentence speaks of tickets
	checks   bool   // the sentence speaks of CI checks
	joiner   string // the word that starts the condition
	watches  bool   // it has one of watchVerbs
	negated  bool   // it is about the state not being reached
	deadline bool   // the time came after "by"
	after    time.Time
	cadence  time.Duration
	lifetime time.Duration
}

func (p *parser) parse() (Request, error) {
	for p.take(openers...) != "" {
		continue
	}
	for i := range p.words {
		if rest := (parser{typed: p.typed[i:], words: p.words[i:]}); !rest.takeCadence() && rest.take(joiners...) != "" {
			return p.parseWatch()
		}
	}
	// "Nudge me daily about unstarted tickets in my sprint" has a condition, though no joiner.
	if slices.ContainsFunc(p.words, func(w string) bool { return slices.Contains(negatedStates, w) }) {
		p.joiner = "if"
		return p.parseWatch()
	}
	return p.parseReminder()
}

// skip drops n words, and returns them as typed.
func (p *parser) skip(n int) string {
	taken := strings.Join(p.typed[:n], " ")
	p.typed = p.typed[n:]
	p.words = p.words[n:]
	return strings.TrimRight(taken, ".,!?;:")
}

// take consumes the first of the phrases that comes next, and returns it.
func (p *parser) take(phrases ...string) string {
	for _, phrase := range phrases {
		if words := strings.Fields(strings.ToLower(phrase)); len(p.words) >= len(words) && slices.Equal(p.words[:len(words)], words) {
			p.skip(len(words))
			return phrase
		}
	}
	return ""
}

// takeCadence reads how often to fire, such as "daily" or "every 4 hours".
func (p *parser) takeCadence() bool {
	if p.cadence != 0 || len(p.words) == 0 {
		return false
	}
	if p.after.IsZero() && p.take("every morning", "each morning") != "" {
		p.cadence = text.Day
		p.after, _ = schedule.Phrase([]string{"morning"}, p.now)
		return true
	}
	used := 1
	switch rest := p.words[1:]; p.words[0] {
	case "hourly", "daily", "weekly":
		p.cadence = map[string]time.Duration{"hourly": time.Hour, "daily": text.Day, "weekly": 7 * text.Day}[p.words[0]]
	case "every", "each", "once":
		p.cadence, used = schedule.Span(rest)
		if used == 0 && p.words[0] != "once" {
			// "every day" is read as "every a day", and the added word is not counted.
			p.cadence, used = schedule.Span(append([]string{"a"}, rest...))
			used--
		}
		used++
	}
	if p.cadence != 0 {
		p.skip(used)
	}
	return p.cadence != 0
}

// takeTime reads when to start ("tomorrow", "by Friday") or how long to go on ("for 2 days").
func (p *parser) takeTime() bool {
	if len(p.words) > 1 && p.words[0] == "for" && p.lifetime == 0 && p.state == "" { // after a state, it would say how long that has lasted
		if span, used := schedule.Span(p.words[1:]); used > 0 {
			p.lifetime = span
			return p.skip(used+1) != ""
		}
	}
	lead := 0
	if len(p.words) > 0 && slices.Contains([]string{"by", "starting", "from"}, p.words[0]) {
		lead = 1
	}
	at, used := schedule.Phrase(p.words[lead:], p.now)
	if used == 0 || !p.after.IsZero() {
		return false
	}
	p.after = at
	p.deadline = p.words[0] == "by"
	if p.deadline && at.Hour()+at.Minute() == 0 {
		p.after = at.AddDate(0, 0, 1) // by the end of that day
	}
	return p.skip(lead+used) != ""
}
