package sentence

import (
	"slices"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/schedule"
)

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
	if len(p.words) > 1 && p.words[0] == "for" && p.lifetime == 0 && p.allowsLifetime() {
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

// timed adds to a request what takeTime and takeCadence have read.
func (p *parser) timed(r Request) (Request, error) {
	r.After = p.after
	r.Cadence = p.cadence
	r.Lifetime = p.lifetime
	return r, nil
}

// repeats reports whether the sentence has said how often to fire.
func (p *parser) repeats() bool { return p.cadence != 0 }

// ParseEvery reads the value of an --every flag, such as "monday at 9" or "2h". The request has only its times set:
// Repeat or Cadence, and whatever the value says of a start and an end.
func ParseEvery(value string, now time.Time) (Request, error) {
	cadence, err := text.ParseDuration(value)
	if err == nil {
		return Request{Cadence: cadence}, nil
	}
	r, err := Parse("every "+value+" to x", now)
	r.Text = ""
	return r, err
}
