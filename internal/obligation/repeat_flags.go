package obligation

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/english"
	"keeptime/internal/schedule"
)

// This file turns what a sentence or the flags say of repeating into a new obligation's slots and end.

// setTimes takes over a request's start, pattern and end. What repeats has no end unless the request gives one.
func (d *draft) setTimes(r english.Request, now time.Time) {
	d.after = cmp.Or(r.After, d.after)
	d.repeat = r.Repeat
	d.timeOpen = r.TimeOpen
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

// setsStart reports whether --at or --after is given.
func (f Flags) setsStart() bool { return f.At.Set || f.After.Set }

// setsPattern reports whether --rrule or --every is given.
func (f Flags) setsPattern() bool { return f.RRule.Set || f.Every.Set }

// startsOnBareDay reports whether the start is a day with no time, whose midnight is then no time of day for a pattern.
func (f Flags) startsOnBareDay(d *draft, now time.Time) bool {
	if f.After.Value != "" {
		return english.IsBareDay(f.After.Value, now)
	}
	return !f.At.Set && !d.after.IsZero() && clockOf(d.after.In(now.Location())) == 0
}

// applyTimes lays the flags that say when to fire over a draft.
func (f Flags) applyTimes(d *draft, now time.Time) error {
	switch {
	case f.At.Set && f.After.Set:
		return errors.New("give --at or --after, not both")
	case f.RRule.Value != "" && f.Every.Value != "":
		return errors.New("give --rrule or --every, not both")
	}
	var err error
	d.after, err = f.After.time(d.after, now)
	if err = cmp.Or(err, english.CheckHour(f.After.Value, now)); err != nil {
		return fmt.Errorf("--after: %w", err)
	}
	if f.At.Set {
		at, err := english.ParseReminderTime(f.At.Value, now)
		if err = cmp.Or(err, english.CheckOneReading(f.At.Value, now)); err != nil {
			return fmt.Errorf("--at: %w", err)
		}
		d.after = at.Truncate(time.Second)
	}
	if err := f.applyRepeat(d, now); err != nil {
		return err
	}
	f.noteTimeStated(d, now)
	switch {
	case !f.At.Set || !d.repeat.IsZero():
	case d.after.Before(now.Truncate(time.Minute)):
		return fmt.Errorf("--at: %s has passed", d.after.Format(shownTime))
	case f.Cooldown.Value != "" || cmp.Or(f.MaxFires.Value, f.ExpiresAfterFires.Value, "1") != "1":
		return errors.New("--at alone fires once; to repeat, add --rrule or --every")
	}
	return nil
}

// noteTimeStated records whether the flags chose the time of day, unless the pattern names its own.
func (f Flags) noteTimeStated(d *draft, now time.Time) {
	start := cmp.Or(f.At.Value, f.After.Value)
	switch {
	case !d.timeOpen && !d.repeat.TakesTimeFromStart() || d.repeat.IsZero() && d.hasQuery():
		d.timeStated = nil
	case start != "":
		d.timeStated = new(english.StatesTimeOfDay(start, now))
	case d.repeat.Interval() == 0 && d.usualTime == 0 && f.setsPattern():
		d.timeStated = new(false)
	}
}

// applyRule gives a draft the pattern of --rrule, and a start if it has no time of day for one.
func (f Flags) applyRule(d *draft, now time.Time) (err error) {
	if d.repeat, err = schedule.RepeatByRule(f.RRule.Value); err != nil {
		return err
	}
	start := d.after.In(now.Location())
	switch {
	case d.after.IsZero():
		d.after, err = d.repeat.StartAfter(now, cmp.Or(d.usualTime, morning))
	case f.startsOnBareDay(d, now):
		d.after, err = d.repeat.StartAfter(start.Add(-time.Second), cmp.Or(d.usualTime, morning))
	case schedule.MayBeShifted(start) && !strings.Contains(d.repeat.Rule, "BYHOUR"):
		err = fmt.Errorf("the clocks go forward just before %s, so its time of day is in doubt; start on another day", start.Format(shownTime))
	}
	return err
}

// morning is the time of a day that is given with none.
const morning = schedule.TimeOfDay(english.DayMorning)

func clockOf(t time.Time) schedule.TimeOfDay { return schedule.TimeOfDay(t.Hour()*60 + t.Minute()) }

// applyRepeat lays --rrule, --every, --timezone and --cooldown over a draft's pattern.
func (f Flags) applyRepeat(d *draft, now time.Time) error {
	if f.setsPattern() {
		d.repeat = schedule.Repeat{}
	}
	if f.RRule.Value != "" {
		if err := f.applyRule(d, now); err != nil {
			return fmt.Errorf("--rrule: %w", err)
		}
	}
	if f.Every.Value != "" {
		request, err := parseEvery(f.Every.Value, d.after, now)
		if err == nil && request.TimeOpen && f.startsOnBareDay(d, now) {
			year, month, day := d.after.In(now.Location()).Date()
			start := time.Date(year, month, day, 0, int(morning), 0, 0, now.Location())
			request, err = parseEvery(f.Every.Value, start, now)
		}
		if err = cmp.Or(err, english.CheckHour("every "+f.Every.Value, now), english.CheckHour(f.Every.Value, now)); err != nil {
			return fmt.Errorf("--every: %w", err)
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
		if d.repeat.Rule != "" && !f.setsStart() && !f.RRule.Set { // the rule keeps its time of day, as a cron expression does
			d.after = schedule.SameClockIn(d.after, now.Location())
		}
	}
	d.maxFires = cmp.Or(d.maxFires, unlimited)
	return nil
}

// parseEvery reads a pattern in words, or a cron expression.
func parseEvery(value string, start, now time.Time) (english.Request, error) {
	cron, err := schedule.ParseFields(value)
	if err == nil {
		return english.Request{Repeat: schedule.Repeat{Crons: []string{cron.String()}}}, nil
	}
	if strings.Contains(value, "*") {
		return english.Request{}, err
	}
	return english.ParseEvery(value, start, now)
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
	if pattern.Interval() == 0 && pattern.Rule == "" && from.Equal(now) {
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
