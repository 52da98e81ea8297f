package obligation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/english"
)

// Edit changes what the flags give, and nothing else.
func (w Watcher) Edit(ctx context.Context, id string, f Flags) (cli.Result, error) {
	if f.isEmpty() {
		return cli.Result{}, errors.New("there is nothing to change; see `obligations-check edit --help` for the flags")
	}
	now, err := f.inZone(w.now())
	if err != nil {
		return cli.Result{}, err
	}
	var summary string
	var warnings []string
	result, err := w.change(ctx, id, func(l *ledger, o *obligation) (*obligation, error) {
		if o.status != active || o.exhausted() && !f.MaxFires.Set && !f.setsPattern() {
			return nil, fmt.Errorf("%s is over; `snooze` brings back one that has just fired, or add it again", o.id)
		}
		edited, err := o.edited(f, now)
		if err != nil {
			return nil, fmt.Errorf("nothing was changed: %w", err)
		}
		warnings = nil
		if l.awaitsApproval(o) && !l.awaitsApproval(edited) {
			// Replaced keeps a late answer to the first question from approving the new action.
			l.note(o.id, func(n *notes) { n.Pending, n.Replaced = "", true })
			warnings = append(warnings, "the action has changed, so its pending approval is void; the next check asks again")
		}
		if f.Repo.Set || f.Predicate.Set || f.retargets() {
			l.note(o.id, func(n *notes) { n.Result = lastResult{} })
		}
		if f.retargets() && !f.Message.Set && edited.action.message == o.action.message {
			warnings = append(warnings, "it watches something else now, but its message is the same; --message changes that")
		}
		if f.setsStart() && !f.setsPattern() && edited.repeat != nil && edited.repeat.Repeat().Interval() == 0 && !edited.repeat.Repeat().TakesTimeFromStart() {
			if f.At.Set && english.StatesTimeOfDay(f.At.Value, now) {
				return nil, errors.New("nothing was changed: its pattern has times of its own; change them with --every or --rrule")
			}
			warnings = append(warnings, "--after says when the pattern starts, and moves none of its times; --every or --rrule changes those")
		}
		summary = fmt.Sprintf("%s obligation %s (%s).", w.verb("Changed", "Would change"), o.id, edited.name)
		return edited, nil
	})
	result.Warnings = append(result.Warnings, warnings...)
	return withHeading(summary, result), err
}

// edited returns a copy of the obligation, with the flags laid over it.
func (o *obligation) edited(f Flags, now time.Time) (*obligation, error) {
	e := new(*o)
	var found problems
	if err := e.editCondition(f, now, &found); err != nil {
		return nil, err
	}
	if err := e.editTimes(f, now, &found); err != nil {
		return nil, err
	}
	if err := e.editEnd(f, now, &found); err != nil {
		return nil, err
	}
	e.editAction(f, &found)
	e.name = cmp.Or(text.OneLine(strings.TrimSpace(f.Name.Value)), e.name)
	e.createdBy = strings.TrimSpace(f.CreatedBy.or(e.createdBy))
	e.dedupKey = strings.TrimSpace(f.DedupKey.or(e.dedupKey))
	if err := errors.Join(found...); err != nil {
		return nil, err
	}
	return e, e.checkNew(now)
}

func (o *obligation) editAction(f Flags, found *problems) {
	message := f.Message.or(o.action.message)
	f.Skill.Value = f.Skill.or(o.action.skill)
	if f.Skill.Value == "" && !f.Skill.Set || f.Skill.Value != "" && o.action.skill != "" { // or else it gains or loses a skill
		f.Action.Value = cmp.Or(f.Action.Value, string(o.action.kind))
		f.Gate.Value = cmp.Or(f.Gate.Value, string(o.gate))
	}
	switch {
	case slices.Equal(f.Args, []string{""}):
		f.Args = nil
	case len(f.Args) == 0 && f.Skill.Value != "":
		f.Args = o.action.args
	}
	o.action, o.gate = buildAction(draft{message: message}, f, found)
}

// editTimes changes the start, the pattern and the cooldown.
func (o *obligation) editTimes(f Flags, now time.Time, found *problems) error {
	repeated := o.repeat != nil
	if !f.setsStart() && !f.setsPattern() && (!repeated || !f.Timezone.Set && !f.Cooldown.Set) {
		o.cooldown = parseFlag(found, "cooldown", f.Cooldown, o.cooldown, text.ParseDuration)
		return nil
	}
	d := draft{after: o.condition.after, usualTime: clockOf(o.condition.after)}
	switch {
	case f.setsPattern() && f.Every.Value+f.RRule.Value == "" && repeated:
		d.after = o.nextFiring(now)
	case f.setsPattern() && (repeated || d.after.Before(now)):
		d.after = time.Time{} // the new pattern starts now
	case repeated:
		d.repeat = o.repeat.Repeat()
		d.after = o.repeat.Start()
	}
	if err := f.applyTimes(&d, now); err != nil {
		return err
	}
	o.condition.after = d.after
	if f.setsStart() || f.setsPattern() {
		o.timeStated = d.timeStated
	}
	o.cooldown = parseFlag(found, "cooldown", f.Cooldown, o.cooldown, text.ParseDuration)
	o.repeat = nil
	o.snoozedUntil = time.Time{}
	found.under("")("repeat", o.startRepeat(d.repeat, now))
	if o.condition.kind == onTime && o.condition.after.IsZero() {
		return errors.New("a reminder needs --at, --rrule or --every")
	}
	if f.At.Set && o.repeat == nil {
		d.maxFires = 1
	}
	o.fitEnd(d, repeated, now)
	return nil
}

// fitEnd keeps the limit and the expiry that suited the former times from silencing the new ones.
func (o *obligation) fitEnd(d draft, repeated bool, now time.Time) {
	switch {
	case o.repeat != nil && !repeated:
		o.maxFires = nil
		if o.expiry.kind != byCondition {
			o.expiry = expiry{kind: noExpiry}
		}
	case o.repeat == nil && repeated && o.isReminder():
		o.maxFires = new(o.firedCount + 1)
	}
	if o.repeat == nil && o.endsBefore(o.condition.begins()) {
		o.expiry = defaultExpiry(now, o.condition, now.Location())
	}
	// The pattern may say its own end, as in "day at 9 for a week".
	if d.maxFires > 0 {
		o.maxFires = new(o.firedCount + d.maxFires)
	}
	if !d.expires.IsZero() {
		o.expiry = expiry{kind: byDate, date: d.expires}
	}
}

// editEnd changes the expiry and the limit on fires. It has `add` read those flags, for a reminder that stands in.
func (o *obligation) editEnd(f Flags, now time.Time, found *problems) error {
	ends := Flags{MaxFires: f.MaxFires, Expires: f.Expires, ExpiresAfterFires: f.ExpiresAfterFires}
	standIn, err := build(draft{after: later(now, o.condition.begins())}, ends, now)
	if err != nil {
		return err
	}
	*found = append(*found, standIn.err)
	if f.MaxFires.Set || f.ExpiresAfterFires.Value != "" {
		o.maxFires = standIn.maxFires
	}
	switch {
	case f.ExpiresIf.Value != "" && (f.Expires.Set || f.ExpiresAfterFires.Set):
		return errOneExpiry
	case f.ExpiresIf.Value != "":
		until, err := conditionExpiry(strings.TrimSpace(f.ExpiresIf.Value), o.condition)
		found.under("expiry.")("value", err)
		o.expiry = until
	case f.Expires.Set || f.ExpiresIf.Set || f.ExpiresAfterFires.Set:
		o.expiry = standIn.expiry
	}
	return nil
}
