package command

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/english"
	"keeptime/internal/obligation/condition"
	"keeptime/internal/obligation/store"
	"keeptime/internal/schedule"
)

// morning is the time of a day that is given with none.
const morning = schedule.TimeOfDay(english.DayMorning)

// times is what the fields say of when an obligation fires.
type times struct {
	start     time.Time
	pattern   schedule.Repeat
	usualTime schedule.TimeOfDay // for a rule that names no hour and has no start; 0 is the default
	timeOpen  bool               // the pattern's words name no time of day

	// A pattern may say its own end, as in "day at 9 for a week".
	count int
	end   time.Time
}

func clockOf(t time.Time) schedule.TimeOfDay { return schedule.TimeOfDay(t.Hour()*60 + t.Minute()) }

// setTimes sets the cooldown, the start and the pattern.
func (d *draft) setTimes() error {
	f := d.fields
	if d.isNew && d.Watch.Each {
		d.Cooldown = eachCooldown
	}
	if err := parse("--cooldown", f.Cooldown, &d.Cooldown, text.ParseDuration); err != nil {
		return err
	}
	setsEither := f.setsStart() || f.setsPattern()
	if !setsEither && (d.Repeat == nil || !anyGiven(f.Timezone, f.Cooldown)) {
		return nil
	}
	d.times = d.presentTimes()
	if err := d.readStart(); err != nil {
		return err
	}
	if err := d.readPattern(); err != nil {
		return err
	}
	if setsEither {
		d.TimeStated = d.timeStated()
	}
	d.Condition.After, d.Repeat, d.SnoozedUntil = d.times.start.In(d.now.Location()), nil, time.Time{}
	switch {
	case !d.times.pattern.IsZero():
		return d.startPattern()
	case f.At == nil:
	case d.times.start.Before(d.now.Truncate(time.Minute)):
		return fmt.Errorf("--at: %s has passed", d.times.start.Format(ShownTime))
	case value(f.Cooldown) != "" || cmp.Or(value(f.MaxFires), value(f.ExpiresAfterFires), "1") != "1":
		return errors.New("--at alone fires once; to repeat, add --rrule or --every")
	}
	return nil
}

// presentTimes returns what is kept of the times that the obligation has.
func (d *draft) presentTimes() times {
	f, repeats := d.fields, d.Repeat != nil
	t := times{start: d.Condition.After, usualTime: clockOf(d.Condition.After)}
	switch {
	case f.setsPattern() && value(f.Every)+value(f.RRule) == "" && repeats: // it fires once more
		t.start = d.NextFiring(d.now)
	case f.setsPattern() && (repeats || t.start.Before(d.now)): // the new pattern starts now
		t.start = time.Time{}
	case repeats:
		t.start, t.pattern = d.Repeat.Start(), d.Repeat.Repeat()
	}
	return t
}

func (d *draft) readStart() error {
	f, t := d.fields, &d.times
	switch {
	case f.At != nil && f.After != nil:
		return errors.New("give --at or --after, not both")
	case f.At != nil:
		at, err := english.ParseReminderTime(*f.At, d.now)
		if err = cmp.Or(err, english.CheckOneReading(*f.At, d.now)); err != nil {
			return fmt.Errorf("--at: %w", err)
		}
		t.start = at.Truncate(time.Second)
	case f.After != nil:
		t.start = time.Time{}
	}
	return parse("--after", f.After, &t.start, func(s string) (time.Time, error) {
		after, err := english.ParseWhen(s, d.now)
		return after.Truncate(time.Second), cmp.Or(err, english.CheckHour(s, d.now))
	})
}

func (d *draft) readPattern() error {
	f, t := d.fields, &d.times
	if value(f.RRule) != "" && value(f.Every) != "" {
		return errors.New("give --rrule or --every, not both")
	}
	err := cmp.Or(parse("--rrule", f.RRule, &t.pattern, d.readRule), parse("--every", f.Every, &t.pattern, d.readEvery))
	if err != nil || t.pattern.IsZero() {
		return err
	}
	if value(f.Cooldown) != "" {
		if f.Every != nil || t.pattern.Interval() == 0 {
			return errors.New("--cooldown does not go with a pattern, which already says when to fire")
		}
		t.pattern = schedule.RepeatEvery(d.Cooldown)
	}
	if value(f.Timezone) != "" {
		t.pattern.Zone = d.now.Location().String()
		if t.pattern.Rule != "" && !f.setsStart() && f.RRule == nil { // the rule keeps its time of day, as a cron expression does
			t.start = schedule.SameClockIn(t.start, d.now.Location())
		}
	}
	return nil
}

// startsOnBareDay reports whether the start is a day with no time, whose midnight is then no time of day for a pattern.
func (d *draft) startsOnBareDay() bool {
	if after := value(d.fields.After); after != "" {
		return english.IsBareDay(after, d.now)
	}
	return d.fields.At == nil && !d.times.start.IsZero() && clockOf(d.times.start.In(d.now.Location())) == 0
}

// readRule reads a rule of RFC 5545, and gives the start a time of day if it has none.
func (d *draft) readRule(rule string) (schedule.Repeat, error) {
	t := &d.times
	pattern, err := schedule.RepeatByRule(rule)
	switch start := t.start.In(d.now.Location()); {
	case err != nil:
	case start.IsZero():
		t.start, err = pattern.StartAfter(d.now, cmp.Or(t.usualTime, morning))
	case d.startsOnBareDay():
		t.start, err = pattern.StartAfter(start.Add(-time.Second), cmp.Or(t.usualTime, morning))
	case schedule.MayBeShifted(start) && !strings.Contains(pattern.Rule, "BYHOUR"):
		err = fmt.Errorf("the clocks go forward just before %s, so its time of day is in doubt; start on another day", start.Format(ShownTime))
	}
	return pattern, err
}

// readEvery reads a cron expression, or a pattern in words with whatever those say of a start and an end.
func (d *draft) readEvery(every string) (schedule.Repeat, error) {
	t, now := &d.times, d.now
	if cron, err := schedule.ParseFields(every); err == nil {
		return schedule.Repeat{Crons: []string{cron.String()}}, nil
	} else if strings.Contains(every, "*") {
		return schedule.Repeat{}, err
	}
	said, err := english.ParseEvery(every, t.start, now)
	if err == nil && said.TimeOpen && d.startsOnBareDay() {
		year, month, day := t.start.In(now.Location()).Date()
		said, err = english.ParseEvery(every, time.Date(year, month, day, 0, int(morning), 0, 0, now.Location()), now)
	}
	if err = cmp.Or(err, english.CheckHour("every "+every, now), english.CheckHour(every, now)); err != nil {
		return schedule.Repeat{}, err
	}
	t.start, t.timeOpen, t.count, t.end = cmp.Or(said.After, t.start), said.TimeOpen, said.Times, said.Until
	if said.Until.IsZero() && said.Lifetime != 0 {
		t.end = schedule.Add(store.Later(now, t.start), said.Lifetime)
		// "Daily for 3 days" is three fires. If the start can be a slot, the end must not be a fourth.
		if said.Cadence >= text.Day || !said.Repeat.IsZero() && t.start.After(now) {
			t.end = t.end.Add(-time.Second)
		}
	}
	if said.Repeat.IsZero() && said.Cadence != 0 {
		return schedule.RepeatEvery(said.Cadence), nil
	}
	return said.Repeat, nil
}

// timeStated says whether the fields chose the time of day. It is nil if the pattern names its own, or there is none.
func (d *draft) timeStated() *bool {
	f, t := d.fields, d.times
	switch start := cmp.Or(value(f.At), value(f.After)); {
	case !t.timeOpen && !t.pattern.TakesTimeFromStart(), t.pattern.IsZero() && d.Condition.HasQuery():
		return nil
	case start != "":
		return new(english.StatesTimeOfDay(start, d.now))
	case t.pattern.Interval() == 0 && t.usualTime == 0 && f.setsPattern():
		return new(false)
	}
	return nil
}

// startPattern gives the obligation its slots. An interval starts at once, and a calendar pattern at its next slot.
func (d *draft) startPattern() error {
	pattern, now := d.times.pattern, d.now
	from := d.times.start
	if from.IsZero() {
		from = now
	}
	if pattern.Interval() == 0 && pattern.Rule == "" && from.Equal(now) {
		from = now.Add(time.Second)
	}
	series, err := pattern.Starting(from.In(now.Location()))
	if err != nil {
		return fmt.Errorf("repeat: %w", err)
	}
	d.Repeat = series
	first := series.First()
	if first.Before(now) { // a start in the past only sets the rhythm
		d.LastSlot, _ = series.Latest(time.Time{}, now.Add(-time.Second))
	}
	// A reader of the file that does not know `repeat` goes by these two, so they come as close to it as they can.
	if d.Condition.Kind == condition.Time || first.After(now) {
		d.Condition.After = first
	}
	if second := series.Next(first); !second.IsZero() {
		d.Cooldown = cmp.Or(pattern.Interval(), second.Sub(first))
	}
	return nil
}
