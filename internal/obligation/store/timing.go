package store

import (
	"time"

	"keeptime/internal/base/text"
)

// This file says when an obligation is due, and when it is over.

const (
	// lastSlotGrace is how long after its end a repeating watch or skill may still have its last slot.
	lastSlotGrace = text.Day
	// snoozableFor is how long after its last fire an expired entry stays out of the archive, so that it can be snoozed.
	snoozableFor = text.Day
)

// Exhausted reports whether it has used all its fires.
func (o *Obligation) Exhausted() bool { return o.MaxFires != nil && o.FiredCount >= *o.MaxFires }

// EndsBefore reports whether it has an expiry date that is before t.
func (o *Obligation) EndsBefore(t time.Time) bool {
	return o.Expiry.Kind == ByDate && o.Expiry.Date.Before(t)
}

// IsSnoozed reports whether the next firing is the one that a snooze asked for.
func (o *Obligation) IsSnoozed() bool { return o.slotsDoneUntil().Before(o.SnoozedUntil) }

// JustFired reports whether it has expired, but fired so recently that it can still be snoozed.
func (o *Obligation) JustFired(now time.Time) bool {
	return o.Status == Expired && !o.LastFired.IsZero() && now.Sub(o.LastFired) < snoozableFor
}

// CooldownEnd is when the obligation may fire again. It is up to a minute early, because otherwise a daily check that
// came a second too soon would skip a day.
func (o *Obligation) CooldownEnd() time.Time {
	switch {
	case o.IsSnoozed():
		return o.SnoozedUntil
	case o.LastFired.IsZero() || o.Repeat != nil:
		return time.Time{}
	}
	return o.LastFired.Add(o.Cooldown - min(time.Minute, o.Cooldown/2))
}

// Hold is a reason why an active obligation may not fire now.
type Hold int

// The reasons, in the order in which they are looked at.
const (
	NotHeld Hold = iota
	CoolingDown
	Superseded
	NotBegun
	BetweenSlots
)

// Hold says why the obligation may not fire now, whatever its condition says.
func (o *Obligation) Hold(now time.Time) Hold {
	switch {
	case now.Before(o.CooldownEnd()):
		return CoolingDown
	case o.Newer != nil:
		return Superseded
	case now.Before(o.Condition.Begins()):
		return NotBegun
	case o.Repeat != nil && !o.hasDueSlot(now):
		return BetweenSlots
	}
	return NotHeld
}

// slotsDoneUntil is the time up to which every slot has fired or been judged.
func (o *Obligation) slotsDoneUntil() time.Time { return Later(o.LastFired, o.LastSlot) }

// DueSlot returns the latest slot that has come and is not done, and how many such slots there are.
func (o *Obligation) DueSlot(now time.Time) (slot time.Time, count int) {
	if o.Repeat == nil {
		return time.Time{}, 0
	}
	if o.IsSnoozed() && !now.Before(o.SnoozedUntil) { // it stands for the slots that it covered
		slot, count = o.Repeat.Latest(o.SnoozedUntil, now)
		return Later(slot, o.SnoozedUntil), count + 1
	}
	if o.EndsBefore(now) {
		now = o.Expiry.Date
	}
	return o.Repeat.Latest(o.slotsDoneUntil(), now)
}

// nextSlot is the first slot that is not done, or the zero time if the obligation ends before that.
func (o *Obligation) nextSlot() time.Time {
	if o.IsSnoozed() {
		return o.SnoozedUntil
	}
	if slot := o.Repeat.Next(o.slotsDoneUntil()); !o.EndsBefore(slot) {
		return slot
	}
	return time.Time{}
}

func (o *Obligation) hasDueSlot(now time.Time) bool {
	next := o.nextSlot()
	return !next.IsZero() && !next.After(now)
}

// IsOver reports whether an obligation has used all its fires or slots, or is past its expiry date. The date does not
// end one that still owes a fire, because the check may be late.
func (o *Obligation) IsOver(now time.Time) bool {
	switch {
	case o.Exhausted():
		return true
	case o.Repeat != nil && !o.IsSnoozed() && o.Repeat.Next(o.slotsDoneUntil()).IsZero():
		return true
	case !o.EndsBefore(now):
		return false
	case o.Repeat == nil:
		return !o.IsReminder() || o.FiredCount > 0 && !o.IsSnoozed()
	case !o.IsReminder() && o.EndsBefore(now.Add(-lastSlotGrace)):
		return true
	}
	return !o.hasDueSlot(now)
}

// NextFiring is the earliest time at which an obligation can fire; a watch fires then only if its condition holds.
// It is now if the next check may fire it, and the zero time if it will not fire again.
func (o *Obligation) NextFiring(now time.Time) time.Time {
	if o.Status != Active || o.Err != nil || o.IsOver(now) {
		return time.Time{}
	}
	at := Later(now, o.Condition.Begins())
	if o.IsSnoozed() {
		return Later(at, o.SnoozedUntil).In(now.Location())
	}
	if o.Repeat != nil {
		slot := o.nextSlot()
		if slot.IsZero() {
			return slot
		}
		return Later(at, slot).In(slot.Location())
	}
	if !o.LastFired.IsZero() {
		at = Later(at, o.LastFired.Add(o.Cooldown))
	}
	if o.IsOver(at) {
		return time.Time{}
	}
	return at.In(now.Location())
}

// FiredAt returns a copy as it will be once it has fired at a time.
func (o *Obligation) FiredAt(at time.Time) *Obligation {
	future := *o
	future.FiredCount++
	future.LastFired = at
	return &future
}

// NextFirings returns up to count firings, supposing that each takes place on time.
func (o *Obligation) NextFirings(now time.Time, count int) []time.Time {
	times := []time.Time{}
	for at := o.NextFiring(now); !at.IsZero() && len(times) < count; at = o.NextFiring(at) {
		times = append(times, at)
		o = o.FiredAt(at)
	}
	return times
}

// DueTime is the time that a fire at now stands for, or the zero time if it has none of its own.
func (o *Obligation) DueTime(now time.Time) time.Time {
	switch begins := o.Condition.Begins(); {
	case o.Repeat != nil:
		slot, _ := o.DueSlot(now)
		return slot
	case o.IsSnoozed():
		return o.SnoozedUntil
	case o.FiredCount == 0 && !begins.Before(o.Created): // a time from before the entry was made only means "at once"
		return begins.In(now.Location())
	}
	return time.Time{}
}

// StatedTime is DueTime if the owner chose that time of day, and otherwise the zero time. The quiet window holds back
// a message that has none.
func (o *Obligation) StatedTime(now time.Time) time.Time {
	if !o.statesTime() {
		return time.Time{}
	}
	return o.DueTime(now)
}

func (o *Obligation) statesTime() bool {
	switch {
	case o.IsSnoozed():
		return o.IsReminder()
	case o.Repeat == nil && !o.IsReminder(): // it fires whenever its condition comes true
		return false
	case o.TimeStated != nil:
		return *o.TimeStated
	}
	at := o.Condition.Begins()
	if o.Repeat != nil {
		if interval := o.Repeat.Repeat().Interval(); interval == 0 || interval%text.Day != 0 {
			return o.Repeat.NamesTimesOfDay()
		}
		at = o.Repeat.First()
	}
	// Midnight is a date with no time, and the time of day at which the entry was made comes from "in 3 days".
	return at.Hour()+at.Minute() != 0 && at.Format(time.TimeOnly) != o.Created.In(at.Location()).Format(time.TimeOnly)
}

// Later returns the later of two times.
func Later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
