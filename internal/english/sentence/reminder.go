package sentence

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/english"
)

// The words around a reminder. In each list a phrase comes before any shorter one that it starts with.
var (
	// leadIns are dropped only if they lead up to one of requests, as in "could I please get a reminder".
	leadIns = []string{
		"please", "pls", "kindly", "hey", "hi", "ok", "okay", "um", "so", "also", "and", "just", "can", "could", "would", "will", "you", "mind",
		"i", "i'd", "like", "need", "want", "get", "set", "up", "add", "create", "schedule", "give", "send", "me", "a", "an", "to",
	}
	requests = []string{
		"remind me again", "remind me", "remind us", "reminding me", "be reminded", "nudge me", "ping me", "alert me", "notify me", "warn me",
		"nag me", "bug me", "poke me", "buzz me", "tell me", "text me", "message me", "let me know", "don't let me forget", "don't forget",
		"remember", "note to self",
	}
	// requestNouns are requests too. A "for" after one leads up to the time.
	requestNouns = []string{"reminder", "alarm", "timer", "a nudge", "a shout"}
	connectors   = []string{"to", "about", "that", "of", "for", "re", "-", "–", "—"}
	// textStarts need no connector, and stay in the text.
	textStarts = []string{"not to", "i", "we", "it's", "my"}
	thanks     = []string{"please", "pls", "thanks", "thank you", "thx"}
)

// reminder is a sentence that has been cut into its parts.
type reminder struct {
	first     []string // the WHEN before the text
	asked     bool     // it has one of requests
	connector string   // the word or colon that starts the text
	body      parser   // the rest
}

func (p *parser) parseReminder() (Meaning, error) {
	r := p.cutReminder()
	m := Meaning{Text: r.body.text()}
	text, last := r.body.cutLastWhen()
	if m.Text == "" || len(text.words) == 0 && len(r.first) == 0 {
		return Meaning{}, errors.New(`it does not say what to remind you of; say it like "remind me tomorrow at 3pm to call Ann"`)
	}
	var err error
	switch {
	case len(r.first) > 0:
		m.Doubt = cmp.Or(r.doubtOfStart(), r.body.timeInText(r.first))
		err = m.offerReminder(r.first, m.Text, p.now)
		if len(last) == 0 || len(text.words) == 0 {
			break
		}
		// The time at the end may be the rest of the first, or a rhythm that starts then. If not, it is no reading.
		m.Doubt = mayBeEither(strings.Join(last, " "))
		if m.offerReminder(slices.Concat(last, []string{"starting"}, r.first), text.text(), p.now) != nil {
			_ = m.offerReminder(slices.Concat(r.first, last), text.text(), p.now)
		}
	case len(last) > 0:
		m.Doubt = cmp.Or(r.doubtOfStart(), text.timeInText(last), text.claimsTime(last, r.connector))
		said := text.text()
		if m.Doubt != "" {
			said = m.Text // the time may be part of it
		}
		err = m.offerReminder(last, said, p.now)
	default:
		m.Untimed = true
		m.Doubt = `it has no time, such as "tomorrow at 3pm", right before or after the text`
		for i := range r.body.words { // a time in the middle is worth offering
			n := new(english.Parts).TakeAll(r.body.words[i:], english.SpokenAt(p.now))
			if n > 0 && m.offerReminder(r.body.words[i:i+n], m.Text, p.now) == nil {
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
func (p *parser) cutReminder() reminder {
	var r reminder
	var when english.Parts
	rest := *p
	takeWhen := func() {
		n := when.TakeAll(rest.words, english.SpokenAt(p.now))
		r.first = slices.Concat(r.first, rest.words[:n])
		rest.skip(n)
	}
	for !r.asked && len(rest.words) > 0 {
		before := len(rest.words)
		takeWhen()
		if r.asked = rest.takeRequest(); !r.asked && rest.take(leadIns...) == "" && len(rest.words) == before {
			break
		}
	}
	if !r.asked {
		rest, when, r.first = *p, english.Parts{}, nil
	}
	takeWhen()
	taken := strings.Join(p.typed[:len(p.typed)-len(rest.typed)], " ")
	r.connector = rest.take(connectors...)
	isApart := strings.HasSuffix(taken, ":") || !r.asked && strings.HasSuffix(taken, ",")
	if isApart || rest.isQuoted(0) || rest.lengthOf(textStarts...) > 0 {
		r.connector = cmp.Or(r.connector, ":")
	}
	r.body = rest.withoutThanks()
	if last := len(r.body.typed) - 1; last >= 0 && r.asked && containsAny(english.Words(taken), []string{"can", "could", "would", "will"}) {
		r.body.typed = append(slices.Clone(r.body.typed[:last]), strings.TrimSuffix(r.body.typed[last], "?"))
	}
	return r
}

// takeRequest reads the words that ask for a reminder.
func (p *parser) takeRequest() bool {
	isNoun := p.take(requestNouns...) != ""
	if !isNoun && p.take(requests...) == "" {
		return false
	}
	p.take("please")
	if isNoun {
		p.rewordFor()
	}
	return true
}

// rewordFor gives "for 10 minutes", "for 4" and "for Friday" the word that starts such a time: "in", "at" or none.
func (p *parser) rewordFor() {
	rest := *p
	if rest.take("for") == "" {
		return
	}
	for _, lead := range [][]string{{"in"}, {"at"}, nil} {
		words := slices.Concat(lead, rest.words)
		if new(english.Parts).TakeAll(words, english.SpokenAt(p.now)) > 0 {
			p.words, p.typed = words, slices.Concat(lead, rest.typed)
			return
		}
	}
}

// withoutThanks drops a last "please" or "thanks" that a comma or a time sets apart from the text.
func (p *parser) withoutThanks() parser {
	for end := max(1, len(p.words)-2); end < len(p.words); end++ {
		before := p.part(0, end)
		_, when := before.cutLastWhen()
		apart := len(when) > 0 || strings.TrimRight(p.typed[end-1], punctuation) != p.typed[end-1]
		if apart && english.Starts(p.words[end:], thanks...) == len(p.words)-end {
			return before
		}
	}
	return *p
}

// cutLastWhen cuts off the longest WHEN that the words end with. In "stretch for 10 minutes every day", that is
// "every day": a length or a count before the rhythm is left in the text.
func (p *parser) cutLastWhen() (text parser, when []string) {
	for i := range p.words {
		_, kind := new(english.Parts).Take(p.words[i:], english.SpokenAt(p.now))
		if _, ok := readWhen(p.words[i:], p.now); ok && kind != english.Lifetime && kind != english.Count {
			return p.part(0, i), p.words[i:]
		}
	}
	return *p, nil
}

// text returns the words as typed, less the punctuation that ends them. A text that is one quotation loses its quotes.
func (p *parser) text() string {
	ahead := *p
	if quoted := ahead.takeQuoted(); quoted != "" && len(ahead.words) == 0 {
		return quoted
	}
	patterns := make([]string, len(p.typed))
	for i, word := range p.typed {
		patterns[i] = regexp.QuoteMeta(word)
	}
	spaced := regexp.MustCompile(strings.Join(patterns, " +")).FindString(p.sentence)
	return closingMark().ReplaceAllString(cmp.Or(spaced, strings.Join(p.typed, " ")), "$1")
}

// closingMark is the one that ends a sentence, or sets a text apart from its time. The dots of "ls .." are none.
var closingMark = text.Pattern(`([^.,;:])(?: *[.,;:–—]| +-)$`)

// offerReminder adds a reading for each thing that a WHEN can mean.
func (m *Meaning) offerReminder(when []string, text string, now time.Time) error {
	if _, ok := readWhen(when, now); !ok {
		return fmt.Errorf(`%q is neither one time nor a rhythm; say it like "tomorrow at 3pm" or "every day at 3pm until Friday"`, strings.Join(when, " "))
	}
	return m.offerEach(when, now, func(when english.Parts) (Options, error) {
		r, err := resolve(when, now, english.DayMorning)
		if r.Cadence != 0 && r.After.IsZero() { // who asks to be reminded every 2 hours needs no reminder this minute
			r.Until = r.end(now)
			r.After = now.Add(r.Cadence)
		}
		o := r.options(when, now)
		if !when.Repeats() {
			o.At, o.After = atFlag(r.After, when, now), ""
		}
		o.Message = ReminderMessage(text)
		return o, err
	})
}

// ReminderMessage is the message that reminds of a text.
func ReminderMessage(text string) string { return "Reminder: " + text }

// ParseAnswer reads the answer to "when?", for a reminder of a text.
func ParseAnswer(answer, text string, now time.Time) Meaning {
	m := Meaning{Text: text}
	when := english.Words(answer)
	if _, ok := readWhen(when, now); !ok {
		m.Doubt = fmt.Sprintf(`%q is not a time; say it like "tomorrow at 3pm"`, answer)
	} else if err := m.offerReminder(when, text, now); err != nil {
		m.Doubt = err.Error()
	}
	return m
}
