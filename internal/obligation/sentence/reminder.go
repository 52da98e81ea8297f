package sentence

import (
	"errors"
	"slices"
	"strings"
	"time"

	"keeptime/internal/schedule"
	"keeptime/internal/schedule/spoken"
)

// reminder divides the words of a sentence into its request, its time and its text.
type reminder struct {
	*parser
	used      []bool // the word is not part of the text
	first     int    // where the text starts
	connector string // the word before it, if that is one of connectors
	asked     bool   // a request such as "remind me" came before it
	timeFirst bool   // a time came before it

	background string // see readBackground

	shortest *time.Duration // what period found, once it has looked
}

func (p *parser) parseReminder() (Request, error) {
	r := reminder{parser: p, used: make([]bool, len(p.words))}
	if err := r.refuseCommand(); err != nil {
		return Request{}, err
	}
	r.readOpening()
	if err := r.readBackground(); err != nil {
		return Request{}, err
	}
	r.readClosing()
	r.readThen()
	if err := r.readTimesInText(); err != nil {
		return Request{}, err
	}
	if err := r.refuseLeftovers(); err != nil {
		return Request{}, err
	}
	if err := r.refuseUnreadTime(); err != nil {
		return Request{}, err
	}
	if err := r.refuseLostRhythm(); err != nil {
		return Request{}, err
	}
	request, err := p.timed(Request{Subject: AboutText, Text: r.text()})
	switch {
	case err != nil:
		return Request{}, err
	case request.After.IsZero() && !p.repeats():
		return Request{}, &spoken.Refusal{Words: request.Text, Why: "does not say when", Try: "tomorrow at 3pm"}
	case request.Text == "":
		return Request{}, errors.New(`it does not say what to be reminded of; say it like "remind me tomorrow to call Ann"`)
	}
	return request, nil
}

// refuseCommand finds a sentence that asks for something else than a new reminder.
func (r *reminder) refuseCommand() error {
	words := r.words
	for n := courtesy(words); n > 0; n = courtesy(words) {
		words = words[n:]
	}
	if len(words) < 2 || spoken.Starts(words, slices.Concat(requests(), leadingRequests)...) > 0 {
		return nil
	}
	aboutReminders := slices.ContainsFunc(words, func(w string) bool {
		return slices.Contains([]string{"reminder", "reminders", "reminding", "nudge", "nudges", "nudging", "pinging", "watching", "alarm"}, w)
	})
	negated := slices.Contains([]string{"don't", "dont", "do", "never", "no"}, words[0]) && slices.Contains(words[:min(4, len(words))], "remind")
	switch command := commandFor(words[0]); {
	case command != "" && (aboutReminders || negated || command == "snooze" && words[0] == command):
		return errors.New("a sentence only adds a reminder; for one that exists, use `obligations-check " + command + "`")
	case words[0] == "remind":
		return errors.New(`only you can be reminded; say it like "remind me tomorrow to tell Ann"`)
	case slices.Contains(strings.Fields("what what's whats who how why where is are did does"), words[0]) && spoken.Starts(words, "is it possible") == 0:
		return errors.New(`it is a question; say it like "remind me tomorrow to call Ann"`)
	}
	return nil
}

// courtesy returns the length of a "please" or an "um" that the words start with, or 0.
func courtesy(words []string) int {
	return max(spoken.Starts(words, courtesies...), spoken.Starts(words, hesitations...))
}

// use marks n words from i on as no part of the text, and returns the index after them.
func (r *reminder) use(i, n int) int {
	for j := range n {
		r.used[i+j] = true
	}
	return i + n
}

// readOpening reads all that comes before the text: courtesies, the request and times, in any order.
func (r *reminder) readOpening() {
	for i := r.first; i < len(r.words); i = r.first {
		rest := r.words[i:]
		r.noteDailyRun(rest)
		if n := max(spoken.Starts(rest, requests()...), r.nounRequest(i)); n > 0 {
			r.asked = true
			r.first = r.use(i, n)
		} else if n := max(r.chatterAt(i), courtesy(rest)); n > 0 {
			r.first = r.use(i, n)
		} else if n := r.leadingRequest(rest); n > 0 {
			r.first = r.use(i, n)
		} else if n := r.extend(&r.when, i, len(r.words)); n > 0 {
			r.timeFirst = true
			r.first = r.use(i, n)
		} else {
			break
		}
	}
	// "Remind me not to…" and "make sure I don't…" keep their negation, which is no connector.
	if spoken.Starts(r.words[r.first:], connectors...) > 0 {
		r.connector = r.words[r.first]
		r.first = r.use(r.first, 1)
	}
}

// chatterAt returns how many words from start on are chatter before a request.
func (r *reminder) chatterAt(start int) int {
	for i := start; !r.asked && i < len(r.words) && slices.Contains(chatter, r.words[i]); i++ {
		if ahead := *r; spoken.Starts(r.words[i+1:], requests()...) > 0 || ahead.nounRequest(i+1) > 0 {
			return i + 1 - start
		}
	}
	return 0
}

// noteDailyRun takes "for the next 5 days", in a sentence with no rhythm, to mean on each of them.
func (r *reminder) noteDailyRun(words []string) {
	if spoken.Starts(words, "for the next") > 0 && len(words) > 4 && words[4] == "days" && r.period() == 0 {
		r.when.Take([]string{"daily"}, schedule.SpokenAt(r.now))
		r.shortest = new(r.when.Period())
	}
}

// leadingRequest returns the length of a request such as "I need to". "I have" is none in "I have a meeting".
func (r *reminder) leadingRequest(words []string) int {
	n := spoken.Starts(words, leadingRequests...)
	needsTo := spoken.Starts(words, "i need", "i have", "i've got", "i want", "need") > 0
	if needsTo && spoken.Starts(words[n:], "to") == 0 {
		return 0
	}
	return n
}

// nounRequest returns the length of a request such as "set a daily reminder for", and notes the rhythm in it.
func (r *reminder) nounRequest(start int) int {
	i := start + spoken.Starts(r.words[start:], reminderVerbs...)
	i += spoken.Starts(r.words[i:], "a", "an")
	i += spoken.Starts(r.words[i:], "new", "quick")
	when := r.when
	i += r.extend(&when, i, len(r.words))
	n := spoken.Starts(r.words[i:], reminderNouns...)
	isVerb := spoken.Starts(r.words[i+n:], "me", "us") > 0 // "Tuesdays at 4 nudge me"
	if n == 0 || isVerb || i == start && r.words[i] != "reminder" {
		return 0
	}
	r.when = when
	i += n
	i += spoken.Starts(r.words[i:], "for me")
	if spoken.Starts(r.words[i:], "for") == 0 {
		return i - start
	}
	// "For 7" means "at 7", and "for 10 minutes" means "in 10 minutes".
	r.words = slices.Clone(r.words)
	for _, word := range []string{"in", "at"} {
		r.words[i] = word
		if ahead := r.when; r.extend(&ahead, i, len(r.words)) > 0 {
			return i - start
		}
	}
	r.words[i] = "for"
	return i + 1 - start
}

// readClosing reads a "please" or a "remind me" at the end.
func (r *reminder) readClosing() {
	closings := slices.Concat(requests(), thanks)
	for end, i := len(r.words), len(r.words)-1; i > r.first; i-- {
		needsComma := spoken.Starts(r.words[i:], "thanks", "thank", "ok", "okay", "cheers") > 0 && slices.Contains([]string{"say", "a", "is", "are", "send"}, r.words[i-1])
		if spoken.Starts(r.words[i:], "don't forget", "set a reminder") > 0 {
			needsComma = !r.pausesAfter(i - 1)
		}
		if spoken.Starts(r.words[i:end], closings...) == end-i && !needsComma {
			r.use(i, end-i)
			end = i
		}
	}
}

// readThen reads a closing "remind me then", if it comes straight after the only time in the sentence.
func (r *reminder) readThen() {
	runs := r.runs()
	if r.timeFirst || len(runs) != 1 {
		return
	}
	start := runs[0].end
	i := start
	for i < len(r.words) && slices.Contains(requestLeads, r.words[i]) {
		i++
	}
	n := spoken.Starts(r.words[i:], pairs(requests(), "then")...)
	if n > 0 && !slices.Contains(r.used[i+n:], false) {
		r.use(start, i+n-start)
	}
}

// text joins the words that are left.
func (r *reminder) text() string {
	var kept []string
	for i, word := range r.typed {
		if !r.used[i] && (!slices.Contains(hesitations, r.words[i]) || word == strings.ToUpper(word)) { // "ER" is a place
			kept = append(kept, word)
		}
	}
	if len(kept) > 1 && r.connector == "" && strings.EqualFold(kept[0], "to") {
		kept = kept[1:]
	}
	return strings.Trim(r.background+"; "+strings.Join(kept, " "), " ,;:.?-—–")
}
