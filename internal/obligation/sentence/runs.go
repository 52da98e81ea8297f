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
		"past",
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
			if period == 0 || kind == spoken.Lifetime && next.Lifetime() <= period {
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
	for i := r.first; i < len(r.words); {
		var when spoken.Parts
		end := i + r.extend(&when, i, len(r.words))
		if end > i && !r.isQuoted(i) && !r.belongsToText(run{i, end}) {
			found = append(found, run{i, end})
		}
		i = max(end, i+1)
	}
	return found
}

// isQuoted reports whether word i is between double quotes.
func (p *parser) isQuoted(i int) bool {
	const quotes = `"“”`
	open := false
	for _, word := range p.typed[:i] {
		for _, letter := range word {
			open = open != strings.ContainsRune(quotes, letter)
		}
	}
	return open || strings.TrimLeft(p.typed[i], quotes) != p.typed[i]
}

// isBound reports whether the word before word i ties it to the text.
func (p *parser) isBound(i int) bool {
	if i == 0 || p.pausesAfter(i-1) {
		return false
	}
	// One plans "next week" or "Q2", but "to plan from Q2" says when.
	isLimit := slices.Contains(limitWords, p.words[i]) || slices.Contains([]string{"for", "til", "till"}, p.words[i])
	return slices.Contains(binders, p.words[i-1]) || p.words[i-1] == "plan" && (!isLimit || p.words[i] == "this")
}

// isBoundTime is isBound for a time, which a preposition of its own sets free: "what to pay for at 5".
func (p *parser) isBoundTime(i int) bool {
	return p.isBound(i) && !slices.Contains([]string{"at", "on", "in", "by", "every"}, p.words[i])
}

// pausesAfter reports whether word i ends in a comma or the like.
func (p *parser) pausesAfter(i int) bool {
	return strings.ContainsAny(p.typed[i][len(p.typed[i])-1:], ",;:.!?")
}

func (r *reminder) belongsToText(t run) bool {
	first := r.words[t.start]
	led := slices.Contains(timeLeads, first) || first == "for" || first == "from" || first == "between"
	if r.isBoundTime(t.start) {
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
	const twoReadings = "could say when to remind you, or be part of the text; put the whole time first"
	hasTime := r.timeFirst || r.repeats()
	since := max(0, r.first-1) // the words from here on lie between the last time and this one
	for _, t := range r.runs() {
		between := r.words[since:t.start]
		inClause := containsAny(between, clauseWords)
		inTopic := containsAny(between, topicWords) || isReportedSpeech(between)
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
		case fits && t.start != since && r.movesDay(t, alone, merged):
			return r.refuseDay(t)
		case t.start != since && (r.narrowsDaily(t, alone) || spoken.Starts(r.words[t.start:], "for next") > 0),
			isReportedSpeech(between) && kind == spoken.Rhythm && !r.pausesAfter(t.start-1):
			return r.refuse(t.start, t.end, twoReadings)
		case !fits, isDue, inClause && kind != spoken.Moment && !r.pausesAfter(t.start-1), inTopic && kind == spoken.Moment && !merged.Repeats(), kind == spoken.Count && t.start != since && !r.pausesAfter(t.start-1):
			return r.refuse(t.start, t.end, twoReadings)
		}
		r.when = merged
		hasTime = true
		since = t.end
		// "That the rent is due on Friday" needs its last words.
		if t.start == r.first || !slices.Contains(clauseWords, before) || before == "that" {
			r.use(t.start, t.end-t.start)
		}
		if alone.Repeats() {
			r.dropOnly(t)
		}
		r.dropRequestBefore(t.start)
	}
	return nil
}

// narrowsDaily reports whether a run would cut "every day" down to a few days, as in "every day to prepare for the
// meeting on Friday" or "every day to run, bar Sunday". "On weekdays" and "Sundays only" mean just that.
func (r *reminder) narrowsDaily(t run, alone spoken.Parts) bool {
	return r.when.IsDaily() && alone.HasDay() && !alone.IsWorkweek() && !slices.Contains(r.words[max(0, t.start-1):min(t.end+1, len(r.words))], "only")
}

// isReportedSpeech finds "tell Lee I can't come", after which a time may belong to what is told.
func isReportedSpeech(words []string) bool {
	verb := slices.IndexFunc(words, func(w string) bool { return w == "tell" || w == "say" || w == "know" })
	return verb >= 0 && containsAny(words[verb:], []string{"i", "we", "he", "she", "they"})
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

// dropOnly takes the "only" of "weekdays only" or "only on weekdays" out of the text.
func (r *reminder) dropOnly(t run) {
	if t.start > 0 && r.words[t.start-1] == "only" {
		r.use(t.start-1, 1)
	}
	if t.end == len(r.words)-1 && r.words[t.end] == "only" {
		r.use(t.end, 1)
	}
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
