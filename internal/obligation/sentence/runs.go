package sentence

import (
	"slices"
	"strings"
	"time"

	"keeptime/internal/schedule"
	"keeptime/internal/schedule/spoken"
)

var (
	// binders tie the time after them to the text: "a table for Friday", "the 3pm meeting".
	binders = []string{
		"for", "about", "of", "from", "re", "regarding", "the", "a", "an", "my", "our", "your", "their", "since", "to", "until", "till", "last",
		"past", "plan",
	}
	// timeLeads start a time that says when something happens.
	timeLeads = []string{"at", "@", "on", "in", "by", "every", "each", "next", "this", "tomorrow", "today", "tonight", "starting", "until", "except"}
	// smallWords cannot be what a time describes, as "meeting" is in "3pm meeting".
	smallWords = []string{
		"to", "about", "re", "regarding", "and", "but", "so", "because", "as", "for", "with", "without", "that", "if", "when", "before", "after",
		"at", "on", "in", "by", "from", "or", "then", "please", "i", "i'm", "it", "the", "a", "an", "my", "not", "-", "—", "–", "remind", "via",
		"using", "over", "too", "though", "instead",
	}
	// clauseWords start a statement, whose time is its own: "that the shop closes at 6".
	clauseWords = []string{
		"that", "is", "are", "was", "were", "will", "due", "starts", "begins", "closes", "opens", "expires", "ends", "leaves", "arrives",
		"because", "whether", "if", "i'm", "i'll", "it's", "we're",
	}
	// duties make a statement into something to do.
	duties = []string{"need to", "needs to", "have to", "got to", "gotta", "must", "should", "want to", "supposed to", "meant to", "promised to"}
	// topicWords start a topic, whose time may be its own: "about the meeting at 3".
	topicWords = []string{"about", "for", "re", "regarding", "of", "before", "after"}
)

// run is a row of words in the text that say a time.
type run struct{ start, end int }

// extend adds to when the pieces between start and end, and returns how many words they take. A limit, a lifetime or a
// count is one only in a sentence that repeats: "for 2 hours" is otherwise part of what is to be done.
func (r *reminder) extend(when *spoken.Parts, start, end int) int {
	i := start
	for i < end {
		next := *when
		used, kind := next.Take(r.words[i:end], schedule.SpokenAt(r.now))
		if used == 0 {
			break
		}
		if kind != spoken.Moment && kind != spoken.Rhythm {
			period := r.period()
			short := next.Lifetime() < period || next.Lifetime() == period && !slices.Contains(r.words[i:i+used], "next")
			if period == 0 || kind == spoken.Lifetime && short {
				break
			}
		}
		*when = next
		i += used
	}
	return i - start
}

// period is the shortest that any rhythm in the sentence has, or 0.
func (r *reminder) period() time.Duration {
	if r.shortest != nil {
		return *r.shortest
	}
	var shortest time.Duration
	for i := 0; i < len(r.words); {
		var when spoken.Parts
		used := max(1, when.TakeAll(r.words[i:], schedule.SpokenAt(r.now)))
		describes := i > r.first && r.first > 0 && r.belongsToText(run{i, i + used})
		if period := when.Period(); period > 0 && !describes && (shortest == 0 || period < shortest) {
			shortest = period
		}
		i += used
	}
	r.shortest = &shortest
	return shortest
}

// runs finds the times in the text that could say when to fire.
func (r *reminder) runs() []run {
	var found []run
	quoted := false
	for i := r.first; i < len(r.words); {
		var when spoken.Parts
		end := i + r.extend(&when, i, len(r.words))
		if end > i && !quoted && !r.belongsToText(run{i, end}) {
			found = append(found, run{i, end})
		}
		quoted = quoted != ((strings.Count(r.typed[i], `"`)+strings.Count(r.typed[i], "“")+strings.Count(r.typed[i], "”"))%2 == 1)
		i = max(end, i+1)
	}
	return found
}

// pausesAfter reports whether word i ends in a comma or the like.
func (r *reminder) pausesAfter(i int) bool {
	return strings.ContainsAny(r.typed[i][len(r.typed[i])-1:], ",;:.!?")
}

func (r *reminder) belongsToText(t run) bool {
	first := r.words[t.start]
	led := slices.Contains(timeLeads, first) || first == "for" || first == "from" || first == "between"
	if t.start > 0 && !r.pausesAfter(t.start-1) && slices.Contains(binders, r.words[t.start-1]) && !slices.Contains([]string{"at", "on", "in", "by", "every"}, first) {
		// "Remind me to tomorrow call Ann" has its time after the connector.
		return t.start != r.first || r.connector != "to" || !led
	}
	if t.end == len(r.words) || r.used[t.end] || r.pausesAfter(t.end-1) {
		return false
	}
	next := r.words[t.end]
	if slices.Contains(smallWords, next) || strings.HasSuffix(next, "ly") || isTimeWord(next) {
		return false
	}
	// A noun follows: "weekly report", "on the 3rd floor", "at 5 Main Street".
	return !led || spoken.IsNumber(r.words[t.end-1]) && t.end-t.start <= 3 && (first == "at" || first == "on" || first == "by")
}

// readTimesInText takes out of the text the times that say when to fire.
func (r *reminder) readTimesInText() error {
	hasTime := r.timeFirst || r.repeats()
	since := max(0, r.first-1) // the words from here on lie between the last time and this one
	for _, t := range r.runs() {
		between := r.words[since:t.start]
		inClause := containsAny(between, clauseWords)
		inTopic := containsAny(between, topicWords)
		var alone spoken.Parts
		used, kind := alone.Take(r.words[t.start:t.end], schedule.SpokenAt(r.now))
		alone.TakeAll(r.words[t.start+used:t.end], schedule.SpokenAt(r.now))
		// "Next week" or "by Friday", after a time that came first, may be when the thing is due.
		isDue := r.timeFirst && kind == spoken.Moment && !alone.Repeats() && (alone.IsDeadline() || !alone.HasDay() && !alone.HasTimeOfDay())
		dayKnown := r.when.HasDay() || r.when.IsDistance()
		merged := r.when
		fits := r.extend(&merged, t.start, t.end) == t.end-t.start
		if kind == spoken.Moment && t.start != since && (dayKnown && alone.HasDay() || r.when.IsDistance() && r.when.HasClock()) {
			fits = false
		}
		before := r.words[max(0, t.start-1)]
		switch {
		case !hasTime:
		case t.start == since && !fits, slices.Contains([]string{"and", "or", "again", "then", "also", "not", "me"}, before):
			return r.refuse(t.start, t.end, "is a second time; add a reminder for each")
		case inClause && fits && !r.when.HasTimeOfDay() && alone.HasClock() && containsPhrase(between, duties):
			// "Tomorrow that I need to call Bob at 3" means "tomorrow to call Bob at 3".
		case inClause && fits && alone.HasClock() && !r.asksAfter(between) && r.wouldBeLate(merged):
			return r.refuse(t.start, t.end, "is no later than the reminder would come; put the whole time first")
		case isDue && (dayKnown || r.repeats()), inClause && kind == spoken.Moment && !r.asksAfter(between):
			continue
		case !fits && kind == spoken.Moment && (r.timeFirst || inTopic):
			continue
		case !fits, isDue, inClause && kind != spoken.Moment && !r.pausesAfter(t.start-1), inTopic && kind == spoken.Moment && !merged.Repeats(), kind == spoken.Count && t.start != since && !r.pausesAfter(t.start-1):
			return r.refuse(t.start, t.end, "could say when to remind you, or be part of the text; put the whole time first")
		}
		r.when = merged
		hasTime = true
		since = t.end
		// "That the rent is due on Friday" needs its last words.
		if t.start == r.first || !slices.Contains(clauseWords, before) || before == "that" {
			r.use(t.start, t.end-t.start)
		}
		r.dropRequestBefore(t.start)
	}
	return nil
}

// asksAfter reports whether the clause in these words is only a question to ask, as in "to check if it is done at 3",
// while the time read so far lacks its clock.
func (r *reminder) asksAfter(words []string) bool {
	return !r.when.HasClock() && containsAny(words, []string{"if", "whether"})
}

// wouldBeLate reports whether a reminder that has a day and no time would come only after the event that it is about.
func (r *reminder) wouldBeLate(event spoken.Parts) bool {
	reminded, err := r.when.Moment(r.now, spoken.DayMorning)
	happens, eventErr := event.Moment(r.now, spoken.DayMorning)
	return err == nil && eventErr == nil && !r.when.HasTimeOfDay() && !reminded.Before(happens)
}

// dropRequestBefore takes the request out of "buy milk, remind me at 5".
func (r *reminder) dropRequestBefore(end int) {
	for i := max(r.first, end-4); i < end; i++ {
		if spoken.Starts(r.words[i:end], requests()...) == end-i {
			r.use(i, end-i)
		}
	}
}

func containsAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return slices.Contains(wanted, w) })
}

func containsPhrase(words, phrases []string) bool {
	for i := range words {
		if spoken.Starts(words[i:], phrases...) > 0 {
			return true
		}
	}
	return false
}

func (r *reminder) refuse(start, end int, why string) error {
	words := strings.TrimRight(strings.Join(r.typed[start:min(end, len(r.typed))], " "), ".,!?;:")
	if r.repeats() || slices.Contains(r.words[start:], "every") {
		return &spoken.Refusal{Words: words, Why: why, Try: "every weekday at 9am until June 30"}
	}
	return &spoken.Refusal{Words: words, Why: why, Try: "tomorrow at 3pm"}
}
