package sentence

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/schedule"
	"keeptime/internal/schedule/spoken"
)

// takeCadence reads how often to fire, such as "daily" or "every Monday".
func (p *parser) takeCadence() bool { return p.takePiece(spoken.Rhythm) }

// takeTime reads any other piece of a time: "tomorrow", "at 3", "by Friday", "until June" or "for 2 days".
func (p *parser) takeTime() bool {
	return p.takePiece(spoken.Moment, spoken.Limit, spoken.Count) || p.allowsLifetime() && p.takePiece(spoken.Lifetime)
}

func (p *parser) takePiece(kinds ...spoken.Kind) bool {
	when := p.when
	used, kind := when.Take(p.words, schedule.SpokenAt(p.now))
	if used == 0 || !slices.Contains(kinds, kind) {
		return false
	}
	p.when = when
	p.deadline = when.IsDeadline()
	p.skip(used)
	return true
}

// repeats reports whether the sentence has said how often to fire.
func (p *parser) repeats() bool { return p.when.Repeats() }

// timed adds to a request what has been read of its times.
func (p *parser) timed(r Request) (Request, error) {
	bare := spoken.DayMorning
	if p.deadline && r.Subject != AboutText {
		bare = spoken.DayEnd // "if it is not merged by Friday" allows all of Friday
	}
	t, err := p.when.Resolve(p.now, bare)
	if err != nil {
		return Request{}, err
	}
	r.After = t.After
	r.Repeat = schedule.Repeat{Crons: t.Pattern.Crons, Zone: t.Pattern.Zone, Every: t.Pattern.Every, Period: schedule.Period(t.Pattern.Period)}
	r.Cadence = t.Cadence
	r.Lifetime = t.Lifetime
	r.Until = t.Until
	r.Times = t.Count
	// A watch that is "daily" first looks at once, and does not wait for the morning.
	if r.Subject != AboutText && p.when.IsPlainInterval() && r.After.IsZero() {
		r.Repeat = schedule.Repeat{}
		r.Cadence = p.when.Period()
	}
	return r, nil
}

// ParseEvery reads the value of an --every flag, such as "monday at 9" or "2h". The request has only its times set:
// Repeat or Cadence, and whatever the value says of a start and an end.
func ParseEvery(value string, now time.Time) (Request, error) {
	if cadence, err := text.ParseDuration(value); err == nil && cadence%text.Day != 0 {
		return Request{Cadence: cadence}, nil
	}
	words := spoken.Words(text.Shorten(value, maxLength))
	// The value may also be a whole phrase, such as "daily at 9".
	for _, phrase := range [][]string{slices.Concat([]string{"every"}, words), words} {
		p := parser{now: now}
		if p.when.TakeAll(phrase, schedule.SpokenAt(now)) == len(phrase) && p.repeats() {
			return p.timed(Request{})
		}
	}
	return Request{}, fmt.Errorf(`%q does not say how often; write it like 2h, "monday at 9" or "month on the 1st"`, text.Shorten(strings.TrimSpace(value), 60))
}
