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
// Repeat or Cadence, and whatever the value says of a start and an end. A day or a time of day that the value leaves
// open is that of start, which may be zero.
func ParseEvery(value string, start, now time.Time) (Request, error) {
	if cadence, err := text.ParseDuration(value); err == nil && cadence%text.Day != 0 {
		return Request{Cadence: cadence}, nil
	}
	words := spoken.Words(text.Shorten(value, maxLength))
	// The value may also be a whole phrase, such as "daily at 9".
	for _, phrase := range [][]string{slices.Concat([]string{"every"}, words), words} {
		p := parser{now: now}
		if p.when.TakeAll(phrase, schedule.SpokenAt(now)) == len(phrase) && p.repeats() {
			return p.timedFrom(start)
		}
	}
	return Request{}, fmt.Errorf(`%q does not say how often; write it like 2h, "monday at 9" or "month on the 1st"`, text.Shorten(strings.TrimSpace(value), 60))
}

// timedFrom is timed for a rhythm that begins at start, unless it has a start of its own.
func (p *parser) timedFrom(start time.Time) (Request, error) {
	r, err := p.timed(Request{})
	if err != nil || start.IsZero() || r.Repeat.IsZero() || p.when.HasStretch() {
		return r, err
	}
	// In a flag, midnight is a day with no time.
	day := strings.TrimSuffix(start.In(p.now.Location()).Format("2006-01-02t15:04"), "t00:00")
	used, _ := p.when.Take([]string{"starting", day}, schedule.SpokenAt(p.now))
	// A rhythm with hours of its own, such as "hour from 9 to 5", takes none from its start.
	if started, err := p.timed(Request{}); used > 0 && err == nil {
		r = started
		r.After = start.Truncate(time.Minute)
	}
	return r, nil
}
