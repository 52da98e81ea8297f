package sentence

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/english"
	"keeptime/internal/english/grammar"
)

// The words around a reminder.
const (
	// leadIns are dropped only if they lead up to a request, as in "could I please get a reminder".
	leadIns = "please|pls|kindly|hey|hi|ok|okay|um|so|also|and|just|can|could|would|will|you|mind|i|i'd|like|need|want|get|set|up|add|create|" +
		"schedule|give|send|me|a|an|to"
	requests = "remind (me [again]|us)|reminding me|be reminded|(nudge|ping|alert|notify|warn|nag|bug|poke|buzz|tell|text|message) me|" +
		"let me know|don't [let me] forget|remember|note to self"
	// requestNouns are requests too. A "for" after one leads up to the time.
	requestNouns = "reminder|alarm|timer|a (nudge|shout)"
	connectors   = "to|about|that|of|for|re|-|–|—"
	// statementStarts need no connector, and stay in the text.
	statementStarts = "i|we|it's|my"
	thanks          = "please|pls|thanks|thank you|thx"
)

// reminder is a sentence that has been cut into its parts.
type reminder struct {
	first     english.When  // the WHEN before the text
	asked     bool          // it has a request
	connector string        // the word or colon that starts the text
	body      grammar.Words // the rest
}

func parseReminder(words grammar.Words, now time.Time) (Meaning, error) {
	r := cutReminder(words, now)
	m := Meaning{Text: asText(r.body)}
	first := r.first.Said()
	text, last := cutLastWhen(r.body, now)
	if m.Text == "" || len(text)+len(first) == 0 {
		return Meaning{}, errors.New(`it does not say what to remind you of; say it like "remind me tomorrow at 3pm to call Ann"`)
	}
	var err error
	switch {
	case len(first) > 0:
		m.Doubt = cmp.Or(r.doubtOfStart(), timeInText(r.body, r.first, now))
		err = m.offerReminder(first, m.Text, now)
		if len(last) == 0 || len(text) == 0 {
			break
		}
		// The time at the end may be the rest of the first, or a rhythm that starts then. If not, it is no reading.
		m.Doubt = mayBeEither(last.Plain())
		if m.offerReminder(slices.Concat(last, grammar.Split("starting"), first), asText(text), now) != nil {
			_ = m.offerReminder(slices.Concat(first, last), asText(text), now)
		}
	case len(last) > 0:
		m.Doubt = cmp.Or(r.doubtOfStart(), timeInText(text, english.ReadWhen(last, now), now), claimsTime(text, last, r.connector == "that", now))
		if m.Doubt != "" {
			text = r.body // the time may be part of it
		}
		err = m.offerReminder(last, asText(text), now)
	default:
		m.Untimed = true
		m.Doubt = `it has no time, such as "tomorrow at 3pm", right before or after the text`
		for i := range r.body { // a time in the middle is worth offering
			if m.offerReminder(english.ReadWhen(r.body[i:], now).Said(), m.Text, now) == nil {
				break
			}
		}
	}
	if err != nil {
		m.Doubt = err.Error()
	}
	return m, nil
}

// cutReminder takes the request, the first WHEN and the connector. The request may stand inside that WHEN, as in
// "tomorrow remind me at 3pm to…" and "set a daily reminder at 8pm to…".
func cutReminder(words grammar.Words, now time.Time) reminder {
	r := reminder{first: english.NewWhen(now)}
	rest := words
	for !r.asked {
		n := r.first.TakeAll(rest)
		rest = rest[n:]
		switch {
		case rest.Take("(" + requestNouns + ") [please]"):
			r.asked, rest = true, rewordFor(rest, now)
		case rest.Take("(" + requests + ") [please]"):
			r.asked = true
		case !rest.Take(leadIns) && n == 0:
			return reminder{first: english.NewWhen(now)}.withRest(words, words, now)
		}
	}
	return r.withRest(words, rest, now)
}

// withRest cuts up the words of a sentence that follow its request.
func (r reminder) withRest(sentence, rest grammar.Words, now time.Time) reminder {
	rest = rest[r.first.TakeAll(rest):]
	lead := sentence[:len(sentence)-len(rest)]
	n := rest.Len(connectors)
	r.connector, rest = rest[:n].Plain(), rest[n:]
	isApart := strings.HasSuffix(lead.Typed(), ":") || !r.asked && strings.HasSuffix(lead.Typed(), ",")
	if isApart || rest.At(0).Quoted || rest.Starts("not to|"+statementStarts) {
		r.connector = cmp.Or(r.connector, ":")
	}
	r.body = slices.Clone(withoutThanks(rest, now))
	if last := len(r.body) - 1; last >= 0 && r.asked && lead.Has("can|could|would|will") {
		r.body[last].Typed = strings.TrimSuffix(r.body[last].Typed, "?")
	}
	return r
}

// rewordFor gives "for 10 minutes", "for 4" and "for Friday" the word that starts such a time: "in", "at" or none.
func rewordFor(words grammar.Words, now time.Time) grammar.Words {
	if !words.Starts("for") {
		return words
	}
	for _, lead := range []string{"in", "at", ""} {
		if reworded := slices.Concat(grammar.Split(lead), words[1:]); len(english.ReadWhen(reworded, now).Said()) > 0 {
			return reworded
		}
	}
	return words
}

// withoutThanks drops a last "please" or "thanks" that a comma or a time sets apart from the text.
func withoutThanks(words grammar.Words, now time.Time) grammar.Words {
	for end := max(1, len(words)-2); end < len(words); end++ {
		if before := words[:end]; words[end:].Len(thanks) == len(words)-end {
			if _, when := cutLastWhen(before, now); len(when) > 0 || before.String() != before.Typed() {
				return before
			}
		}
	}
	return words
}

// cutLastWhen cuts off the longest WHEN that the words end with. In "stretch for 10 minutes every day", that is
// "every day": a length or a count before the rhythm is left in the text.
func cutLastWhen(words grammar.Words, now time.Time) (text, when grammar.Words) {
	for i := range words {
		w := english.NewWhen(now)
		n, kind := w.Take(words[i:])
		if kind != english.Lifetime && kind != english.Count && n > 0 && i+n+w.TakeAll(words[i+n:]) == len(words) && w.IsComplete() {
			return words[:i], words[i:]
		}
	}
	return words, nil
}

// closingMark is the one that ends a sentence, or sets a text apart from its time. The dots of "ls .." are none.
var closingMark = text.Pattern(`([^.,;:])(?: *[.,;:–—]| +-)$`)

// asText returns the words as typed, less the mark that closes them. A text that is one quotation loses its quotes.
func asText(words grammar.Words) string {
	if quoted, n := words.Quotation(); quoted != "" && n == len(words) {
		return quoted
	}
	return closingMark().ReplaceAllString(words.Typed(), "$1")
}

// offerReminder adds a reading for each thing that a WHEN can mean.
func (m *Meaning) offerReminder(words grammar.Words, text string, now time.Time) error {
	when := english.ReadWhen(words, now)
	if len(when.Said()) < len(words) || !when.IsComplete() {
		return fmt.Errorf(`%q is neither one time nor a rhythm; say it like "tomorrow at 3pm" or "every day at 3pm until Friday"`, words.Plain())
	}
	return m.offerEach(when, english.DayMorning, func(reading english.When, r english.Request) (Options, error) {
		if r.Cadence != 0 && r.After.IsZero() { // who asks to be reminded every 2 hours needs no reminder this minute
			r.Until, r.After = endOf(r, now), now.Add(r.Cadence)
		}
		o := timeOptions(reading, r, now)
		switch {
		case reading.Repeats():
		case reading.HasClock():
			o.At, o.After = o.After, ""
		default: // the quiet window holds a reminder only if --at states no time of day
			o.At, o.After = timeFlag(r.After, now, r.After.Format(time.DateOnly), reading.Said().Plain()), ""
		}
		o.Message = ReminderMessage(text)
		return o, nil
	})
}

// ReminderMessage is the message that reminds of a text.
func ReminderMessage(text string) string { return "Reminder: " + text }

// ParseAnswer reads the answer to "when?". The text is what the reminder will say, which is already known.
func ParseAnswer(answer, text string, now time.Time) Meaning {
	m := Meaning{Text: text}
	words := grammar.Split(answer)
	if len(english.ReadWhen(words, now).Said()) < max(1, len(words)) {
		m.Doubt = fmt.Sprintf(`%q is not a time; say it like "tomorrow at 3pm"`, answer)
	} else if err := m.offerReminder(words, text, now); err != nil {
		m.Doubt = err.Error()
	}
	return m
}
