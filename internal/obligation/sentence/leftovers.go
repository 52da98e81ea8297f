package sentence

import (
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/schedule"
	"keeptime/internal/schedule/spoken"
)

var (
	// timeWords are left over from a time if they stand next to one.
	timeWords = []string{
		"today", "tomorrow", "tonight", "yesterday", "ago", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday",
		"weekend", "weekends", "weekday", "weekdays", "noon", "midnight", "every", "each", "next", "except", "excluding", "until", "till",
		"before", "after", "during", "between", "later", "earlier", "soon", "early", "late", "sometime", "ish", "am", "pm", "o'clock", "twice",
		"bimonthly", "semiannually", "starting", "holidays",
		"onwards", "weeknights", "someday",
	}
	// vagueTimes name no time of day, though they are meant as one.
	vagueTimes = []string{"after lunch", "before lunch", "after work", "before work", "after dinner", "before dinner", "at dinner", "after breakfast", "before breakfast",
		"at breakfast", "before bed", "at bedtime", "after school", "before school", "at sunset", "at sunrise", "at dawn", "at dusk", "at dinnertime", "at teatime", "on my way", "on the way"}
	// vagueRhythms ask for repeating, and do not say how.
	vagueRhythms = []string{"every few", "every so often", "every now", "every once", "regularly", "periodically", "occasionally", "repeatedly", "a few times", "several times"}
	// repeatRequests do so wherever they stand, and repeatWords at an end of the text.
	repeatRequests = []string{
		"keep reminding", "keep nagging", "keep bugging", "always remind", "on repeat", "from now on", "and repeat", "then repeat",
	}
	repeatWords = []string{"always", "repeat", "recurring", "repeating", "ongoing", "mornings", "afternoons", "evenings"}
	// periodWords make a rhythm of an "every" before them.
	periodWords = []string{
		"minute", "minutes", "hour", "hours", "day", "days", "night", "nights", "morning", "evening", "afternoon", "week", "weeks", "month",
		"months", "quarter", "year", "years", "term", "semester", "payday",
	}
	conditions = []string{
		"if", "when", "whenever", "once", "unless", "as soon as", "next time", "every time", "each time",
		"as long as", "assuming", "provided that", "provided i", "provided he", "provided she", "provided it", "provided we", "provided they",
	}
	// dayChangers make another day, or a rhythm, of the weekday after them.
	dayChangers = []string{
		"following", "previous", "alt", "most", "some", "ever", "ev", "ea", "e/o", "nex", "good", "black", "easter", "cyber", "palm", "ash", "shrove",
	}
	// exceptions leave some firings out of a rhythm.
	exceptions = []string{"except", "excluding", "apart from", "aside from", "while i'm", "while im", "while i am", "while we're", "while awake"}
	// corrections take back the time before them: "tomorrow, no wait, Friday".
	corrections = []string{"no", "wait", "sorry", "oops", "actually", "rather", "i mean", "i meant", "make it", "make that", "scratch that"}
	// enquiries make an "if" or a "when" after them part of the text: "check if the backup finished".
	enquiries = []string{
		"check", "see", "ask", "find", "know", "decide", "confirm", "verify", "test", "look", "wonder", "figure", "double-check", "work",
	}
	// openingWords show that words before the text were meant as its time.
	openingWords = []string{"at", "on", "in", "by", "around", "from"}
	clockLike    = text.Pattern(`^\d+([:.]\d+)?[ap]\.?m|^\d+:\d+$`)
	yearLike     = text.Pattern(`^20\d\d$`)
	zoneLike     = text.Pattern(`^[A-Z]{1,3}[SD]?T$|^(UTC|GMT)|^[+-]\d`)
)

func isTimeWord(word string) bool {
	return slices.Contains(timeWords, word) || clockLike().MatchString(word)
}

// refuseLeftovers looks in the text for words that were meant to say when, and were not understood.
func (r *reminder) refuseLeftovers() error {
	const notATime = "was not understood as a time"
	enquires := false
	for i := r.first; i < len(r.words); i++ {
		if r.used[i] {
			continue
		}
		word, rest := r.words[i], r.words[i:]
		end := i + 1
		for end < len(r.words) && !r.used[end] && end < i+5 {
			end++
		}
		enquires = enquires || slices.Contains(enquiries, word)
		opens := i == r.first && r.connector == ""
		follows := i > r.first && r.used[i-1] || opens && r.timeFirst
		precedes := i+1 < len(r.words) && r.used[i+1] && spoken.Starts(r.words[i+1:], slices.Concat(thanks, requests())...) == 0
		switch {
		case spoken.Starts(rest, conditions...) > 0 && !enquires && (r.connector != "that" || follows), word == "until" && r.repeats():
			return r.refuse(i, end, "is a condition that cannot be watched; name a pull request, an issue or a ticket, or give a time")
		case spoken.Starts(rest, vagueRhythms...) > 0, spoken.Starts(rest, vagueTimes...) > 0 && !r.when.HasClock():
			return r.refuse(i, end, notATime)
		case spoken.Starts(rest, requests()...) > 0:
			return r.refuse(i, end, "is a second request; put the whole time first")
		case word == "in" && len(rest) > 1 && spoken.IsNumber(rest[1]) && (len(rest) == 2 || rest[2] == "to") && !r.when.HasClock() && !r.when.HasDay() && !r.repeats():
			return &spoken.Refusal{Words: "in " + rest[1], Why: "needs a unit", Try: "in 10 minutes"}
		case opens && r.startsWithTime(i), follows && r.continuesTime(i), r.isLooseTime(i):
			return r.refuse(i, end, notATime)
		case precedes && r.changesDay(i):
			return r.refuse(i, i+3, notATime)
		case precedes && (isTimeWord(word) && !r.pausesAfter(i) || slices.Contains([]string{"last", "not", "or", "other", "past", "half", "quarter", "then"}, word)),
			precedes && word == "all" && spoken.Starts(r.words[i+1:], "next", "this") > 0:
			return r.refuse(i, i+3, notATime)
		}
	}
	return nil
}

// startsWithTime reports whether a text with no connector starts with what was meant as a time: "after the call to…".
func (r *reminder) startsWithTime(i int) bool {
	word := r.words[i]
	if isTimeWord(word) {
		return true
	}
	hasConnector := slices.Contains(r.words[i:], "to") || slices.Contains(r.words[i:], "about")
	return r.asked && hasConnector && spoken.Starts(r.words[i:], "i", "not to", "we") == 0 && !r.pausesAfter(i-1) ||
		(r.asked || r.timeFirst) && (spoken.IsNumber(word) && !r.pausesAfter(i-1) || slices.Contains(openingWords, word))
}

// continuesTime reports whether the words from i on go on with the time before them.
func (r *reminder) continuesTime(i int) bool {
	word := r.words[i]
	next := ""
	if i+1 < len(r.words) {
		next = r.words[i+1]
	}
	if r.correctsTime(r.words[i:]) {
		return true
	}
	numberNext := spoken.IsNumber(next) || isTimeWord(next)
	switch word {
	case "or", "and", "but", "to", "-", "through", "not":
		return numberNext || word == "or" || slices.Contains([]string{"at", "on", "not", "only", "again", "then"}, next) && word != "to"
	case "week", "fortnight":
		return true
	case "at", "around", "from":
		return numberNext
	case "in":
		return r.isPlace(next)
	case "i", "i'm", "it", "we":
		return r.repeats() && i > r.first && !r.pausesAfter(i-1) // "to pack lunch every day I work"
	}
	isPlace := i+1 == len(r.words) && r.isPlace(word)
	isZone := zoneLike().MatchString(strings.TrimRight(r.typed[i], ".,")) || slices.Contains(r.words[i:min(i+3, len(r.words))], "time") && !r.pausesAfter(i-1) && i > r.first
	return isTimeWord(word) || isPlace || isZone && r.when.HasClock() || spoken.IsNumber(word) && !r.pausesAfter(i-1)
}

// isPlace reports whether a word could give its zone to the time of day that was read.
func (r *reminder) isPlace(word string) bool {
	when := r.when
	return when.TakeAll([]string{word, "time"}, schedule.SpokenAt(r.now)) == 2 && when.HasZone()
}

// changesDay reports whether word i changes the day that was read after it: "no weekends", "stop on Friday",
// "2 Fridays from now".
func (r *reminder) changesDay(i int) bool {
	word := r.words[i]
	day := i + 1 + spoken.Starts(r.words[i+1:], "on")
	if day == len(r.words) || !spoken.IsWeekday(r.words[day]) || r.pausesAfter(i) {
		return false
	}
	switch {
	case word == "week" || word == "weeks" || word == "fortnight":
		return i > 0 && (r.words[i-1] == "a" || spoken.IsNumber(r.words[i-1])) && !r.isBound(i-1)
	case slices.Contains(limitWords, word) && r.repeats():
		return !r.isBound(i) && i > r.first
	case day > i+1:
		return word == "one" && i > 0 && r.words[i-1] == "last"
	}
	return slices.Contains(dayChangers, word) || spoken.IsNumber(word) && strings.HasSuffix(r.words[day], "days")
}

// correctsTime reports whether the words start with corrections and another time.
func (r *reminder) correctsTime(words []string) bool {
	n := spoken.Starts(words, corrections...)
	if n == 0 || n == len(words) {
		return false
	}
	var when spoken.Parts
	return spoken.IsNumber(words[n]) || when.TakeAll(words[n:], schedule.SpokenAt(r.now)) > 0 || r.correctsTime(words[n:])
}

// isLooseTime finds, anywhere in the text, words that would change the time that was read.
func (r *reminder) isLooseTime(i int) bool {
	rest := r.words[i:]
	switch {
	case spoken.Starts(rest, exceptions...) > 0:
		return r.repeats()
	case spoken.Starts(rest, "til", "till") > 0:
		return r.repeats() && len(rest) > 1 && !r.isBound(i)
	case spoken.Starts(rest, "the day", "the morning", "the evening", "the night", "the week") > 0:
		// "The day I get back"
		isOpen := !r.when.HasDay() && !r.when.IsDistance() && !r.repeats()
		return isOpen && !r.isBound(i) && spoken.Starts(rest[2:], "of", "i", "we", "after", "before") > 0 && !containsAny(r.words[:i], clauseWords)
	case spoken.Starts(rest, "and again", "then again") > 0:
		return !slices.Contains(r.words[:i], "again")
	case rest[0] == "at" && len(rest) == 2 && rest[1] != "" && rest[1][0] >= '0' && rest[1][0] <= '9':
		return !r.when.HasClock() && !containsAny(r.words[:i], clauseWords)
	case rest[0] == "between" && len(rest) > 1 && (spoken.IsNumber(rest[1]) || isTimeWord(rest[1])):
		return !r.when.HasClock() && !r.timeFirst
	case spoken.Starts(rest, "for the next") > 0:
		return !r.repeats() && !r.when.HasDay() && len(rest) > 3 && spoken.IsNumber(rest[3])
	case rest[0] == "in" && len(rest) > 1 && yearLike().MatchString(rest[1]):
		return !r.timeFirst && !r.repeats() && rest[1] > r.now.Format("2006")
	case spoken.Starts(rest, "in a few", "in a bit", "in a while") > 0:
		return !r.timeFirst
	}
	// "10 minutes before the meeting"
	isUnit := slices.Contains(strings.Fields("minute minutes min mins hour hours day days week weeks night"), rest[0])
	return isUnit && spoken.Starts(rest[1:], "before", "after", "beforehand", "early", "earlier", "ahead", "prior", "in advance") > 0 && (!r.timeFirst || !r.when.HasClock())
}

// refuseLostRhythm keeps a sentence that asks for repeating from becoming a single reminder.
func (r *reminder) refuseLostRhythm() error {
	if r.repeats() {
		return nil
	}
	for i, word := range r.words {
		rest := r.words[i:]
		counts := !r.used[i] && (word == "every" || word == "each") && containsAny(rest[1:min(4, len(rest))], periodWords)
		asks := spoken.Starts(rest, repeatRequests...) > 0 || !r.used[i] && slices.Contains(repeatWords, word) && (len(rest) == 1 || r.used[i+1])
		if counts || asks {
			return &spoken.Refusal{Words: strings.Join(rest[:min(3, len(rest))], " "), Why: "asks for repeating, and does not say how often", Try: "every weekday at 9am"}
		}
	}
	return nil
}
