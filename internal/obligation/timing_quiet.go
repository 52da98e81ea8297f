package obligation

import (
	"fmt"
	"slices"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/delivery"
	"keeptime/internal/english"
	"keeptime/internal/state"
)

// This file says which messages the quiet window holds: those whose time of day the owner did not choose.

// dueTime is the time that the fire at now stands for, or the zero time if it has none of its own.
func (o *obligation) dueTime(now time.Time) time.Time {
	switch begins := o.condition.begins(); {
	case o.repeat != nil:
		slot, _ := o.dueSlot(now)
		return slot
	case o.isSnoozed():
		return o.snoozedUntil
	case o.firedCount == 0 && !begins.Before(o.created): // a time from before the entry was made only means "at once"
		return begins.In(now.Location())
	}
	return time.Time{}
}

// statedTime is dueTime if the owner chose that time of day, and otherwise the zero time. A watch that does not repeat
// has none, since it fires whenever its condition comes true.
func (o *obligation) statedTime(now time.Time) time.Time {
	stated := o.seemsStated()
	switch {
	case o.isSnoozed():
		stated = o.isReminder()
	case o.repeat == nil && !o.isReminder():
		stated = false
	case o.timeStated != nil:
		stated = *o.timeStated
	}
	if !stated {
		return time.Time{}
	}
	return o.dueTime(now)
}

// seemsStated judges an entry that has no `time_stated`. Midnight is a date with no time, and the time of day at which
// the entry was made comes from "in 3 days" or "daily".
func (o *obligation) seemsStated() bool {
	at := o.condition.begins()
	if o.repeat != nil {
		if interval := o.repeat.Repeat().Interval(); interval == 0 || interval%text.Day != 0 {
			return o.repeat.NamesTimesOfDay()
		}
		at = o.repeat.First()
	}
	return clockOf(at) != 0 && at.Format(time.TimeOnly) != o.created.In(at.Location()).Format(time.TimeOnly)
}

func (o *obligation) timeStatedNode() yamlfile.Node {
	if o.timeStated == nil {
		return nil
	}
	return yamlfile.Bool(*o.timeStated)
}

// heldByQuiet warns of the first coming message that the quiet window will hold.
func (w Watcher) heldByQuiet(store Store, o *obligation, route state.Route) []string {
	now, count := w.now(), 48
	if o.repeat == nil {
		count = 1
	}
	if !o.isReminder() && o.repeat == nil && !o.nextFiring(now).After(now) {
		return nil // it has no time of its own
	}
	for at, future := range o.firings(now, count) {
		check, _ := w.nextCheck(store, at)
		check = later(at, check)
		if !route.IsQuiet(check) || delivery.IsOnTime(future.statedTime(check), check) {
			continue
		}
		what := check.In(now.Location()).Format(shownTime)
		if !check.Equal(at) {
			what = "the check at " + what
		}
		return []string{fmt.Sprintf("%s is in the quiet window %s, so the message will wait until that ends", what, route.Quiet)}
	}
	return nil
}

// lateCheck says when a message really comes, if no scheduled check falls on one of the next firings.
func (w Watcher) lateCheck(store Store, o *obligation) []string {
	now := w.now()
	for _, at := range slices.DeleteFunc(o.nextFirings(now, shownFirings), now.Equal) {
		if check, _ := w.nextCheck(store, at); check.Sub(at) >= time.Minute {
			return []string{fmt.Sprintf("  Sent: on %s, with the first scheduled check after %s", english.InWords(check, now), at.In(now.Location()).Format("15:04"))}
		}
	}
	return nil
}
