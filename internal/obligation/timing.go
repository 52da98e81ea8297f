package obligation

import (
	"iter"
	"slices"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/owner"
	"keeptime/internal/schedule"
)

// This file says when an obligation is due, and when it is over.

// lastSlotGrace is how long after its end a repeating watch or skill may still have its last slot.
const lastSlotGrace = text.Day

// InOwnerZone makes the watcher keep time in the confirmed owner's zone, if there is one. A time in a store that has no
// offset stays in the workspace's zone.
func (w Watcher) InOwnerZone() Watcher {
	// A broken profile is reported by the health checks, and still gives the last known route.
	route, _ := owner.CurrentRoute(w.Config.Dir)
	if route == nil {
		route = owner.KnownRoute(w.Config.Dir)
	}
	if route == nil {
		return w
	}
	zone, err := schedule.LoadZone(route.Zone)
	if err != nil {
		return w
	}
	w.ownerZone = zone
	w.Stores = slices.Clone(w.Stores)
	for i := range w.Stores {
		w.Stores[i].zone = w.Config.Local()
	}
	return w
}

// isReminder reports whether the obligation only shows a message at a time: it asks nothing and runs nothing.
func (o *obligation) isReminder() bool {
	return !o.condition.hasQuery() && o.onlyTells()
}

func (o *obligation) endsBefore(t time.Time) bool {
	return o.expiry.kind == byDate && o.expiry.date.Before(t)
}

// slotsDoneUntil is the time up to which every slot has fired or been judged.
func (o *obligation) slotsDoneUntil() time.Time { return later(o.lastFired, o.lastSlot) }

// dueSlot returns the latest slot that has come and is not done, and how many such slots there are.
func (o *obligation) dueSlot(now time.Time) (slot time.Time, count int) {
	if o.repeat == nil {
		return time.Time{}, 0
	}
	if o.isSnoozed() && !now.Before(o.snoozedUntil) { // it stands for the slots that it covered
		slot, count = o.repeat.Latest(o.snoozedUntil, now)
		return later(slot, o.snoozedUntil), count + 1
	}
	if o.endsBefore(now) {
		now = o.expiry.date
	}
	return o.repeat.Latest(o.slotsDoneUntil(), now)
}

// hasDueSlot reports whether a slot has come and is not done.
func (o *obligation) hasDueSlot(now time.Time) bool {
	if o.isSnoozed() {
		return !now.Before(o.snoozedUntil)
	}
	next := o.repeat.Next(o.slotsDoneUntil())
	return !next.IsZero() && !next.After(now) && !o.endsBefore(next)
}

// isExpired reports whether an obligation has used all its fires or slots, or is past its expiry date. The date does not end
// one that still owes a fire, because the check may be late.
func isExpired(o *obligation, now time.Time) bool {
	switch {
	case o.exhausted():
		return true
	case o.repeat != nil && !o.isSnoozed() && o.repeat.Next(o.slotsDoneUntil()).IsZero():
		return true
	case !o.endsBefore(now):
		return false
	case o.repeat == nil:
		return !o.isReminder() || o.firedCount > 0 && !o.isSnoozed()
	case !o.isReminder() && o.endsBefore(now.Add(-lastSlotGrace)):
		return true
	}
	return !o.hasDueSlot(now)
}

// nextFiring is the earliest time at which an obligation can fire; a watch fires then only if its condition holds.
// It is now if the next check may fire it, and the zero time if it will not fire again.
func (o *obligation) nextFiring(now time.Time) time.Time {
	if o.status != active || o.err != nil || isExpired(o, now) {
		return time.Time{}
	}
	at := later(now, o.condition.begins())
	if o.isSnoozed() {
		return later(at, o.snoozedUntil).In(now.Location())
	}
	if o.repeat != nil {
		slot := o.repeat.Next(o.slotsDoneUntil())
		if slot.IsZero() || o.endsBefore(slot) {
			return time.Time{}
		}
		return later(at, slot).In(slot.Location())
	}
	if !o.lastFired.IsZero() {
		at = later(at, o.lastFired.Add(o.cooldown))
	}
	if isExpired(o, at) {
		return time.Time{}
	}
	return at.In(now.Location())
}

// firings yields up to count firings, supposing that each takes place on time. With each comes the obligation as it
// will be just before that.
func (o *obligation) firings(now time.Time, count int) iter.Seq2[time.Time, *obligation] {
	return func(yield func(time.Time, *obligation) bool) {
		future, at := *o, now
		for range count {
			if at = future.nextFiring(at); at.IsZero() || !yield(at, new(future)) {
				return
			}
			future.firedCount++
			future.lastFired = at
		}
	}
}

func (o *obligation) nextFirings(now time.Time, count int) []time.Time {
	var times []time.Time
	for at := range o.firings(now, count) {
		times = append(times, at)
	}
	return times
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
