package obligation

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/obligation/sentence"
	"keeptime/internal/schedule"
)

// This file turns what a sentence or the flags say of repeating into a new obligation's slots and end.

// setTimes takes over a request's start, pattern and end. What repeats has no end unless the request gives one.
func (d *draft) setTimes(r sentence.Request, now time.Time) {
	d.after = cmp.Or(r.After, d.after)
	d.repeat = r.Repeat
	if r.Repeat.IsZero() && r.Cadence != 0 {
		d.repeat = schedule.RepeatEvery(r.Cadence)
	}
	d.maxFires = cmp.Or(r.Times, d.maxFires)
	start := now
	if d.after.After(now) {
		start = d.after
	}
	switch {
	case !r.Until.IsZero():
		d.expires = r.Until
	case r.Lifetime != 0:
		d.expires = schedule.Add(start, r.Lifetime)
		// "Daily for 3 days" is three fires. If the start can be a slot, the end must not be a fourth.
		if r.Cadence >= text.Day || !r.Repeat.IsZero() && start.After(now) {
			d.expires = d.expires.Add(-time.Second)
		}
	}
}

// inZone returns now in the zone of --timezone, if that is given.
func (f Flags) inZone(now time.Time) (time.Time, error) {
	if f.Timezone.Value == "" {
		return now, nil
	}
	zone, err := schedule.LoadZone(f.Timezone.Value)
	if err != nil {
		return now, fmt.Errorf("--timezone: %w", err)
	}
	return now.In(zone), nil
}

// applyRepeat lays --every, --timezone and --cooldown over a draft's pattern.
func (f Flags) applyRepeat(d *draft, now time.Time) error {
	if f.Every.Set {
		d.repeat = schedule.Repeat{}
	}
	if f.Every.Value != "" {
		request, err := parseEvery(f.Every.Value, d.after, now)
		if err != nil {
			return fmt.Errorf("--every: %w", err)
		}
		if d.onceByDefault {
			d.maxFires = 0
		}
		d.setTimes(request, now)
	}
	if d.repeat.IsZero() {
		return nil
	}
	if f.Cooldown.Value != "" {
		if f.Every.Set || d.repeat.Interval() == 0 {
			return errors.New("--cooldown does not go with a pattern, which already says when to fire")
		}
		interval, err := text.ParseDuration(f.Cooldown.Value)
		if err != nil {
			return fmt.Errorf("--cooldown: %w", err)
		}
		d.repeat = schedule.RepeatEvery(interval)
	}
	if f.Timezone.Value != "" {
		d.repeat.Zone = now.Location().String()
	}
	d.maxFires = cmp.Or(d.maxFires, unlimited)
	return nil
}

// parseEvery reads a pattern in words, or a cron expression.
func parseEvery(value string, start, now time.Time) (sentence.Request, error) {
	cron, err := schedule.ParseFields(value)
	if err == nil {
		return sentence.Request{Repeat: schedule.Repeat{Crons: []string{cron.String()}}}, nil
	}
	if strings.Contains(value, "*") {
		return sentence.Request{}, err
	}
	return sentence.ParseEvery(value, start, now)
}

// startRepeat gives a new obligation its slots. An interval starts at once, and a calendar pattern at its next slot.
func (o *obligation) startRepeat(pattern schedule.Repeat, now time.Time) error {
	if pattern.IsZero() {
		return nil
	}
	from := o.condition.after
	if from.IsZero() {
		from = now
	}
	if pattern.Interval() == 0 && from.Equal(now) {
		from = now.Add(time.Second)
	}
	series, err := pattern.Starting(from.In(now.Location()))
	if err != nil {
		return err
	}
	o.repeat = series
	first := series.First()
	if first.Before(now) { // a start in the past only sets the rhythm
		o.lastSlot, _ = series.Latest(time.Time{}, now.Add(-time.Second))
	}
	// A reader of the file that does not know `repeat` goes by these two, so they come as close to it as they can.
	if o.condition.kind == onTime || first.After(now) {
		o.condition.after = first
	}
	if second := series.Next(first); !second.IsZero() {
		o.cooldown = cmp.Or(pattern.Interval(), second.Sub(first))
	}
	return nil
}
