package obligation

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"keeptime/internal/base/text"
	"keeptime/internal/schedule"
)

// A sentence is one of two kinds.
//
// A watch has a target and a state, joined by if, when, until or the like, and perhaps a time and a cadence. Its
// parts may come in any order, but every word has to be a part or a known filler.
//
// A reminder has none of those joining words: it is free text, with a time or a cadence at either end.

const longestSentence = 1000

var (
	joiners = []string{"if", "when", "whenever", "once", "as soon as", "in case", "until", "till", "unless", "while"}
	leads   = []string{"please", "can you", "could you", "remind me", "nudge me", "tell me", "notify me", "ping me", "alert me", "warn me", "let me know"}
	// watchers make "until" mean "when": who watches until it is merged wants to hear of the merge.
	watchers = []string{"watch", "track", "monitor", "follow", "keep an eye on"}
	fillers  = strings.Fields("to check on about look at and then the my it it's its is are has have been be gets get got was were still yet for of in there any " +
		"ticket tickets issue issues jira pull request pr i up please thanks")
	negations = []string{"not", "no", "isn't", "isnt", "hasn't", "hasnt", "pending", "haven't", "wasn't", "aren't", "nobody has", "no one has", "waiting for", "waiting on", "awaiting", "needs"}
	// statusCues are followed by a Jira status.
	statusCues = []string{"moves to", "moved to", "move to", "goes to", "changes to", "transitions to", "reaches", "reached", "becomes", "hits", "enters", "status is", "marked as", "marked"}
	statuses   = []string{"Done", "To Do", "In Progress", "In Review", "Code Review", "In QA", "Blocked", "Closed", "Resolved", "Reopened", "Open", "Backlog", "Ready"}
	unStates   = []string{"unreviewed", "unapproved", "unmerged", "unstarted"}
	prWords    = map[string][]string{
		"reviewed": {"reviewed", "a review", "review", "reviews"}, "approved": {"approved", "approval"}, "merged": {"merged", "merges", "lands"}, "closed": {"closed", "closes"},
		"checks-failing": {"checks failing", "failing checks", "checks fail", "ci fails", "fails ci", "fails its checks", "failing ci", "failing", "failed", "fails", "fail", "red"},
	}
)

type sentence struct {
	typed, words []string // as typed, and in lower case
	now          time.Time

	pr, jira, state            string
	sprint, tickets, checks    bool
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
	// "Nudge me daily about unstarted tickets in my sprint" has its condition without a word for it.
	if slices.ContainsFunc(s.words, func(w string) bool { return slices.Contains(unStates, w) }) {
		s.joiner = "if"
		return s.parseWatch()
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
	if s.after.IsZero() && s.take("every morning", "each morning") != "" {
		s.cadence = text.Day
		s.after, _ = schedule.Phrase([]string{"morning"}, s.now)
		return true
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
	if len(s.words) > 1 && s.words[0] == "for" && s.lifetime == 0 && s.state == "" { // after a state, it would say how long that has lasted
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
	s.tickets = slices.ContainsFunc(s.words, func(w string) bool {
		return strings.HasPrefix(w, "ticket") || strings.HasPrefix(w, "issue") || w == "unstarted"
	})
	for len(s.words) > 0 {
		if !s.takeCadence() && !s.takeTime() && !s.takeTarget() && !s.takeLogic() && !s.takeState() && s.take(fillers...) == "" {
			return Draft{}, fmt.Errorf("%q was not understood", strings.Join(s.typed, " "))
		}
	}
	if s.joiner == "unless" || (s.joiner == "until" || s.joiner == "till") && (!s.watches || s.cadence != 0) {
		s.negated = !s.negated
	}
	switch {
	case s.pr == "" && s.jira == "" && !s.sprint:
		return Draft{}, errors.New("it names no pull request, Jira key or sprint")
	case s.state == "":
		return Draft{}, errors.New("it names no state to look for")
	case s.deadline && !s.negated:
		return Draft{}, errors.New(`"by" needs something that has not happened by then`)
	case s.sprint && !s.tickets:
		return Draft{}, errors.New("a sprint can be watched only for its tickets")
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
	if s.sprint = s.take("my sprint", "my current sprint", "the sprint", "this sprint") != ""; s.sprint {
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
	switch word := s.take(unStates...); {
	case word == "unstarted":
		s.state = "To Do"
		return true
	case word != "":
		s.state, s.negated = strings.TrimPrefix(word, "un"), !s.negated
		return true
	case s.pr != "" && s.take("open") != "":
		s.state, s.negated = "closed", !s.negated
		return true
	case s.pr == "" && s.take("finished", "completed", "complete") != "":
		s.state = "Done"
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
		if rest.takeTime() || rest.takeCadence() || rest.take(joiners...) != "" || rest.take("and", "or", "but", "by", "tickets", "issues", "yet", "please", "thanks", "asap") != "" {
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
	quoted := len(bare) <= len(name)-2
	if s.jira == "" && !s.sprint || !quoted && (!cued && !capitalised || slices.Contains(fillers, s.words[0]) && s.words[0] != "in" && s.words[0] != "to" && s.words[0] != "on") {
		return s.take(statuses...)
	}
	s.skip(end)
	return bare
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
	d.MaxFires = cmp.Or(d.MaxFires, "1")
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
