package obligation

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/english"
	"keeptime/internal/schedule"
)

// snoozableFor is how long after its last fire an expired entry stays out of the archive, so that it can be snoozed.
const snoozableFor = text.Day

// isSnoozed reports whether the next firing is the one that a snooze asked for.
func (o *obligation) isSnoozed() bool { return o.slotsDoneUntil().Before(o.snoozedUntil) }

func (o *obligation) justFired(now time.Time) bool {
	return o.status == expired && !o.lastFired.IsZero() && now.Sub(o.lastFired) < snoozableFor
}

// Snooze keeps an obligation silent until a time, and lets it fire then. Its later slots stay where they are.
func (w Watcher) Snooze(ctx context.Context, id, until string) (cli.Result, error) {
	now := w.now()
	until = strings.TrimPrefix(strings.TrimPrefix(until, "until "), "for ")
	at, err := english.ParseReminderTime(until, now)
	if err = cmp.Or(err, english.CheckHour(until, now)); err != nil {
		return cli.Result{}, fmt.Errorf("nothing was snoozed: %w", err)
	}
	at = at.Truncate(time.Second)
	if !at.After(now) {
		return cli.Result{}, fmt.Errorf("nothing was snoozed: %s has passed", at.Format(shownTime))
	}
	var summary string
	result, err := w.change(ctx, id, func(l *ledger, o *obligation) (*obligation, error) {
		if o.status != active && o.status != expired {
			return nil, fmt.Errorf("%s is %s, so it cannot be snoozed; add it again", o.id, o.status)
		}
		snoozed := *o
		snoozed.snoozedUntil = time.Time{}
		snoozed.status = active
		if next := snoozed.nextFiring(now); o.firedCount == 0 && next.After(at) {
			summary = fmt.Sprintf("Nothing was changed: %s is not due until %s. To bring it forward, use `edit --after`.", o.id, next.Format(shownTime))
			return o, nil
		}
		snoozed.snooze(at, now, o.isSnoozed())
		l.note(o.id, func(n *notes) { n.Pending = "" }) // it asks again when the time comes
		summary = fmt.Sprintf("%s obligation %s (%s) until %s.", w.verb("Snoozed", "Would snooze"), o.id, o.name, at.Format(shownTime))
		return &snoozed, nil
	})
	return withHeading(summary, result), err
}

// snooze sets the time, and makes room for the fire under the limit and the expiry. again means that an earlier snooze
// has done so already.
func (o *obligation) snooze(at, now time.Time, again bool) {
	next := o.nextFiring(now)
	isExtraFire := o.firedCount > 0 && !again && (next.IsZero() || next.After(at))
	if o.maxFires != nil && (isExtraFire || o.exhausted()) {
		o.maxFires = new(max(*o.maxFires, o.firedCount) + 1)
	}
	if o.endsBefore(at) {
		o.expiry.date = at // a later end would give a repeating one more slots
		if o.repeat == nil {
			o.expiry.date = schedule.Add(at, defaultLifetime)
		}
	}
	o.snoozedUntil = at
}
