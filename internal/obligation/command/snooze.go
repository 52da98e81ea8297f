package command

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"keeptime/internal/english"
	"keeptime/internal/obligation"
	"keeptime/internal/obligation/store"
	"keeptime/internal/schedule"
)

// SnoozeRequest keeps an obligation silent until a time, and lets it fire then.
type SnoozeRequest struct {
	Which string `json:"which" jsonschema:"an id, a number from the list, or words of the name or the message"`
	Until string `json:"until" jsonschema:"a time or a duration, such as 1h or 'tomorrow at 9'"`
}

// Snoozed is the result of Snooze.
type Snoozed struct {
	Detail
	// NotDueUntil is set if nothing was changed, because the obligation will first fire only after the time.
	NotDueUntil time.Time `json:"not_due_until,omitzero"`
}

// Snooze puts an obligation off. Its later slots stay where they are.
func Snooze(ctx context.Context, c obligation.Checker, r SnoozeRequest) (result Snoozed, err error) {
	now, until := c.Now(), strings.TrimPrefix(strings.TrimPrefix(r.Until, "until "), "for ")
	at, err := english.ParseReminderTime(until, now)
	if err = cmp.Or(err, english.CheckHour(until, now)); err != nil {
		return result, fmt.Errorf("nothing was snoozed: %w", err)
	}
	if at = at.Truncate(time.Second); !at.After(now) {
		return result, fmt.Errorf("nothing was snoozed: %s has passed", at.Format(ShownTime))
	}
	result.Detail, err = change(ctx, c, r.Which, func(o *store.Obligation) (*store.Obligation, error) {
		if o.Status != store.Active && o.Status != store.Expired {
			return nil, fmt.Errorf("%s is %s, so it cannot be snoozed; add it again", o.ID, o.Status)
		}
		o, result.NotDueUntil = snooze(o, at, now)
		return o, nil
	})
	return result, err
}

// snooze returns a copy that fires at a time, with room for that under its limit and its expiry.
func snooze(o *store.Obligation, at, now time.Time) (_ *store.Obligation, notDueUntil time.Time) {
	s := new(*o)
	s.SnoozedUntil, s.Status = time.Time{}, store.Active
	next := s.NextFiring(now)
	if o.FiredCount == 0 && next.After(at) {
		return o, next
	}
	isExtraFire := o.FiredCount > 0 && !o.IsSnoozed() && (next.IsZero() || next.After(at))
	if o.MaxFires != nil && (isExtraFire || o.Exhausted()) {
		s.MaxFires = new(max(*o.MaxFires, o.FiredCount) + 1)
	}
	if o.EndsBefore(at) {
		s.Expiry.Date = at // a later end would give a repeating one more slots
		if o.Repeat == nil {
			s.Expiry.Date = schedule.Add(at, store.DefaultLifetime)
		}
	}
	s.SnoozedUntil = at
	s.Notes.Pending = "" // it asks again when the time comes
	return s, time.Time{}
}
