package obligation

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"keeptime/internal/schedule"
	"keeptime/internal/text"
)

// A sentence is one of two kinds.
//
// A watch has a target and a state, joined by if, when, until or the like, and perhaps a time and a cadence. Its
// parts may come in any order, but every word has to be a part or a known filler.
//
// A reminder has none of those joining words: it is free text, with a time or a cadence at either end.

const longestSentence = 1000

var (
	joiners = []string{"if", "when", "whenever", "once", "as soon as", "until", "till", "unless", "while"}
	leads   = []string{"please", "can you", "could you", "remind me", "nudge me", "tell me", "notify me", "ping me", "alert me", "warn me", "let me know"}
	// watchers make "until" mean "when": who watches until it is merged wants to hear of the merge.
	watchers = []string{"watch", "track", "monitor", "follow", "keep an eye on"}
	fillers  = strings.Fields("to check on about look at and then the my it it's its is are has have been be gets get got was were still yet for of in there any " +
		"ticket tickets issue issues jira pull request pr")
	negations = []string{"not", "no", "isn't", "hasn't", "haven't", "wasn't", "aren't", "nobody has", "no one has", "waiting for", "waiting on", "awaiting", "needs"}
	// statusCues are followed by a Jira status.
	statusCues = []string{"moves to", "moved to", "move to", "goes to", "changes to", "transitions to", "reaches", "reached", "becomes", "hits", "enters", "status is", "marked as", "marked"}
	statuses   = []string{"Done", "To Do", "In Progress", "In Review", "Code Review", "In QA", "Blocked", "Closed", "Resolved", "Reopened", "Open", "Backlog", "Ready"}
	prWords    = map[string][]string{
		"reviewed": {"reviewed", "a review", "review"}, "approved": {"approved", "approval"}, "merged": {"merged", "merges", "lands"}, "closed": {"closed", "closes"},
		"checks-failing": {"checks failing", "failing checks", "checks fail", "ci fails", "fails ci", "fails its checks", "failing ci", "failing", "failed", "fails", "fail", "red"},
	}
)

type sentence struct {
	typed, words []string // as typed, and in lower case
	now          time.Time

	pr, jira, state            string
	sprint, checks             bool
	joiner                     string
	watches, negated, deadline bool
	after                      time.Time
	cadence, lifetime          time.Duration
}

func parseSentence(typed string, now time.Time) (Draft, error) {
	s := sentence{now: now}
	for word := range strings.FieldsSeq(strings.ReplaceAll(text.Shorten(text.Printable(typed), longestSentence+1), "’", "'")) {
		s.typed = append(s.typed, word)
		s.words = append(s.words, strings.ToLower(strings.TrimRight(word, ".,!?;:")))
	}
	draft, err := s.parse()
	if utf8.RuneCountInString(typed) > longestSentence {
		err = fmt.Errorf("it is longer than the limit of %d characters", longestSentence)
	}
	if err != nil {
		return Draft{}, fmt.Errorf("nothing was added: %w. Use flags instead: --pr N --until|--when STATE, --jira KEY --status S, --gh or --jql QUERY, --after TIME, --cooldown D, --message TEXT", err)
	}
	return draft, nil
}

func (s *sentence) parse() (Draft, error) {
	for s.take(leads...) != "" {
		continue
	}
	for i := range s.words {
		if rest := (sentence{typed: s.typed[i:], words: s.words[i:]}); !rest.takeCadence() && rest.take(joiners...) != "" {
			return s.parseWatch()
		}
	}
	return s.parseReminder()
}

func (s *sentence) skip(n int) string {
	taken := strings.Join(s.typed[:n], " ")
	s.typed, s.words = s.typed[n:], s.words[n:]
	return strings.TrimRight(taken, ".,!?;:")
}

// take consumes the first of the phrases that comes next, and returns it.
func (s *sentence) take(phrases ...string) string {
	for _, phrase := range phrases {
		if words := strings.Fields(strings.ToLower(phrase)); len(s.words) >= len(words) && slices.Equal(s.words[:len(words)], words) {
			s.skip(len(words))
			return phrase
		}
	}
	return ""
}

func (s *sentence) takeCadence() bool {
	if s.cadence != 0 || len(s.words) == 0 {
		return false
	}
	used := 1
	switch rest := s.words[1:]; s.words[0] {
	case "hourly", "daily", "weekly":
		s.cadence = map[string]time.Duration{"hourly": time.Hour, "daily": text.Day, "weekly": 7 * text.Day}[s.words[0]]
	case "every", "each", "once":
		if s.cadence, used = schedule.Span(rest); used == 0 && s.words[0] != "once" {
			s.cadence, used = schedule.Span(append([]string{"a"}, rest...))
			used--
		}
		used++
	}
	if s.cadence != 0 {
		s.skip(used)
	}
	return s.cadence != 0
}

func (s *sentence) takeTime() bool {
	if len(s.words) > 1 && s.words[0] == "for" && s.lifetime == 0 {
		if span, used := schedule.Span(s.words[1:]); used > 0 {
			s.lifetime = span
			return s.skip(used+1) != ""
		}
	}
	lead := 0
	if len(s.words) > 0 && slices.Contains([]string{"by", "starting", "from"}, s.words[0]) {
		lead = 1
	}
	at, used := schedule.Phrase(s.words[lead:], s.now)
	if used == 0 || !s.after.IsZero() {
		return false
	}
	if s.after, s.deadline = at, lead == 1 && s.words[0] == "by"; s.deadline && at.Hour()+at.Minute() == 0 {
		s.after = at.AddDate(0, 0, 1) // by the end of that day
	}
	return s.skip(lead+used) != ""
}

func (s *sentence) parseWatch() (Draft, error) {
	for len(s.words) > 0 {
		if !s.takeCadence() && !s.takeTime() && !s.takeTarget() && !s.takeLogic() && !s.takeState() && s.take(fillers...) == "" {
			return Draft{}, fmt.Errorf("%q was not understood", strings.Join(s.typed, " "))
		}
	}
	if s.joiner == "unless" || (s.joiner == "until" || s.joiner == "till") && !s.watches {
		s.negated = !s.negated
	}
	switch {
	case s.pr == "" && s.jira == "" && !s.sprint:
		return Draft{}, errors.New("it names no pull request, Jira key or sprint")
	case s.state == "":
		return Draft{}, errors.New("it names no state to look for")
	case s.deadline && !s.negated:
		return Draft{}, errors.New(`"by" needs something that has not happened by then`)
	case s.checks && s.state != "checks-failing":
		return Draft{}, errors.New("checks can be watched only for failing")
	}
	return s.watchDraft()
}

func (s *sentence) takeLogic() bool {
	if s.joiner == "" {
		if s.joiner = s.take(joiners...); s.joiner != "" {
			return true
		}
	}
	if s.take(watchers...) != "" {
		s.watches = true
		return true
	}
	if !s.negated && s.joiner != "" && s.take(negations...) != "" {
		s.negated = true
		return true
	}
	if s.take("checks", "ci", "build", "tests") != "" {
		s.checks = true
		return true
	}
	return s.take(leads...) != ""
}

func (s *sentence) takeTarget() bool {
	if s.pr != "" || s.jira != "" || s.sprint {
		return false
	}
	if s.sprint = s.take("my sprint", "my current sprint") != ""; s.sprint {
		return true
	}
	named := *s
	isPR := named.take("pr", "pull request") != "" && len(named.words) > 0
	if isPR {
		if number, _ := pullRequest(named.words[0]); number == "" {
			return false
		}
		*s = named
	}
	word := strings.TrimSuffix(strings.TrimRight(strings.Trim(s.typed[0], "<>"), ".,!?;:"), "'s")
	if bare := strings.TrimLeft(word, "PRpr-"); strings.HasPrefix(s.words[0], "pr") && strings.Trim(bare, "#0123456789") == "" {
		word, isPR = bare, true
	}
	if number, _ := pullRequest(word); number != "" && (isPR || number != word) {
		s.pr = word
	} else if s.jira = jiraKey(word); s.jira == "" {
		return false
	}
	return s.skip(1) != ""
}

// takeState does not yet know whether the target is a pull request: it may come later.
func (s *sentence) takeState() bool {
	if s.state != "" || s.joiner == "" {
		return false
	}
	if un := s.take("unreviewed", "unapproved", "unmerged"); un != "" {
		s.state, s.negated = un[2:], !s.negated
		return true
	}
	if s.take("unstarted") != "" {
		s.state = "To Do"
		return true
	}
	if s.jira == "" && !s.sprint {
		for _, state := range prStates {
			if s.take(prWords[state.name]...) != "" {
				s.state = state.name
				return true
			}
		}
	}
	cued := s.take(statusCues...) != ""
	s.state = s.takeStatus(cued)
	return s.state != ""
}

// takeStatus reads a Jira status that is quoted, capitalised, announced by a cue, or a usual one.
func (s *sentence) takeStatus(cued bool) string {
	end := 0
	for ; end < len(s.words); end++ {
		rest := sentence{typed: s.typed[end:], words: s.words[end:], now: s.now}
		if rest.takeTime() || rest.takeCadence() || rest.take(joiners...) != "" || rest.take("and", "or", "but", "by", "tickets", "issues", "yet", "please") != "" {
			break
		}
	}
	if end == 0 || end > 4 {
		return s.take(statuses...)
	}
	name := strings.TrimRight(strings.Join(s.typed[:end], " "), ".,!?;:")
	bare := strings.Trim(name, `"'“”‘`)
	if i := slices.IndexFunc(statuses, func(known string) bool { return strings.EqualFold(known, bare) }); i >= 0 {
		s.skip(end)
		return statuses[i]
	}
	capitalised := s.typed[0] != strings.ToLower(s.typed[0]) && s.typed[end-1] != strings.ToLower(s.typed[end-1])
	if s.jira == "" && !s.sprint || !cued && !capitalised && len(bare) > len(name)-2 {
		return s.take(statuses...)
	}
	s.skip(end)
	return bare
}

func (s *sentence) watchDraft() (Draft, error) {
	d := s.timing()
	state, notPR := findPRState(s.state)
	switch {
	case s.pr != "" && notPR != nil:
		return d, fmt.Errorf("a pull request cannot be %q", s.state)
	case s.pr != "" && s.negated:
		d.PR, d.Until, d.ExpiresIf = s.pr, state.name, state.is
	case s.pr != "":
		d.PR, d.When = s.pr, state.name
	case s.checks || s.state == "checks-failing" || s.sprint && s.negated:
		return d, errors.New("that cannot be asked of Jira in a sentence")
	case s.sprint:
		d.JQL, d.ExpiresIf = "assignee = currentUser() AND sprint in openSprints() AND status = "+jqlText(s.state), "result_count == 0"
		d.Name, d.Message = slug("sprint "+s.state+" nudge"), "{count} sprint tickets are in "+s.state+"."
		if s.state == "To Do" {
			d.Name, d.Message = "sprint-unstarted-nudge", "{count} sprint tickets still in To Do. Consider swarming them."
		}
	case s.negated:
		d.JQL, d.ExpiresIf = fmt.Sprintf("key = %s AND status != %s", s.jira, jqlText(s.state)), "result_count == 0"
		d.Name, d.Message = slug("check "+s.jira+" "+s.state), s.jira+" is still not "+s.state+"."
	default:
		d.Jira, d.Status = s.jira, s.state
	}
	// A nudge with a cadence goes on until its cause is gone. News is told once, and is worth waiting a week for.
	if d.ExpiresIf != "" && s.cadence != 0 && s.lifetime == 0 {
		d.Expires = ""
		return d, nil
	}
	if d.ExpiresIf = ""; s.cadence == 0 && !s.negated && !s.sprint && slices.Contains([]string{"when", "once", "as soon as", "until", "till"}, s.joiner) {
		d.Cooldown, d.MaxFires, d.Expires = "1h", "1", stamp(schedule.Add(s.start(), cmp.Or(s.lifetime, 7*text.Day)))
	}
	return d, nil
}

func (s *sentence) start() time.Time {
	if s.after.After(s.now) {
		return s.after
	}
	return s.now
}

func (s *sentence) timing() Draft {
	d := Draft{After: stamp(s.after)}
	if s.cadence != 0 {
		d.Cooldown, d.MaxFires = text.Duration(s.cadence), "null"
	}
	if lifetime := cmp.Or(s.lifetime, max(defaultLifetime, 3*s.cadence)); s.lifetime+s.cadence != 0 {
		d.Expires = stamp(schedule.Add(s.start(), lifetime))
	}
	return d
}

func (s *sentence) parseReminder() (Draft, error) {
	if s.take(watchers...) != "" {
		return Draft{}, errors.New("it names no state to look for")
	}
	for s.takeTime() || s.takeCadence() {
		continue
	}
	s.take("to", "about", "that", "of")
	// The text ends where all the rest is a time or a cadence.
	message := s.typed
	for end := range s.words {
		rest := *s
		rest.skip(end)
		for rest.takeTime() || rest.takeCadence() {
			continue
		}
		if len(rest.words) == 0 {
			message, *s = message[:end], rest
			break
		}
	}
	for i, word := range message {
		if isTimeLike(strings.ToLower(strings.TrimRight(word, ".,!?;:")), message[i+1:]) {
			return Draft{}, fmt.Errorf("%q was not understood as a time", strings.Join(message[i:], " "))
		}
	}
	if len(message) == 0 || s.after.IsZero() && s.cadence == 0 || s.deadline {
		return Draft{}, errors.New("it needs something to be reminded of, and when")
	}
	d := s.timing()
	d.After, d.Message = stamp(cmp.Or(s.after, s.now)), "Reminder: "+strings.TrimRight(strings.Join(message, " "), ",;:")
	return d, nil
}

// isTimeLike finds what is left of a time that was only partly understood.
func isTimeLike(word string, following []string) bool {
	_, notWeekday := schedule.ParseWeekday(word)
	startsNumber := len(following) > 0 && strings.ContainsAny(following[0][:1], "0123456789")
	return notWeekday == nil && len(word) > 5 || word == "at" && startsNumber ||
		slices.Contains([]string{"every", "tomorrow", "today", "tonight", "weekend", "before", "after", "except"}, word) ||
		len(following) == 0 && slices.Contains([]string{"next", "last", "other", "or", "and", "not"}, word)
}
