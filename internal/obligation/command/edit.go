package command

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"keeptime/internal/english"
	"keeptime/internal/obligation"
	"keeptime/internal/obligation/store"
)

// EditRequest changes what its Fields give, and nothing else.
type EditRequest struct {
	Which string `json:"which" jsonschema:"an id, a number from the list, or words of the name or the message"`
	Fields
}

// Edit changes an obligation.
func Edit(ctx context.Context, c obligation.Checker, r EditRequest) (Detail, error) {
	if r.IsZero() {
		return Detail{}, errors.New("there is nothing to change; see `obligations-check edit --help`")
	}
	inZone, err := r.inZone(c)
	if err != nil {
		return Detail{}, err
	}
	var warnings []string
	edited, err := change(ctx, c, r.Which, func(o *store.Obligation) (changed *store.Obligation, err error) {
		if o.Status != store.Active || o.Exhausted() && r.MaxFires == nil && !r.setsPattern() {
			return nil, fmt.Errorf("%s is over; `snooze` brings back one that has just fired, or add it again", o.ID)
		}
		if changed, warnings, err = edit(o, r.Fields, inZone.Now()); err != nil {
			return nil, fmt.Errorf("nothing was changed: %w", err)
		}
		return changed, nil
	})
	edited.Warnings = append(edited.Warnings, warnings...)
	return edited, err
}

// edit returns the changed copy of an obligation, and warns of what may not be meant.
func edit(o *store.Obligation, f Fields, now time.Time) (edited *store.Obligation, warnings []string, err error) {
	if edited, err = revise(o, f, now); err != nil {
		return nil, nil, err
	}
	if o.AwaitsApproval() && !edited.AwaitsApproval() {
		edited.Notes.Pending, edited.Notes.Replaced = "", true
		warnings = append(warnings, "the action has changed, so its pending approval is void; the next check asks again")
	}
	if f.setsTarget() || anyGiven(f.Repo, f.Predicate) {
		edited.Notes.Result = store.LastResult{}
	}
	if f.setsTarget() && f.Message == nil && edited.Action.Message == o.Action.Message {
		warnings = append(warnings, "it watches something else now, but its message is the same; --message changes that")
	}
	hasOwnTimes := edited.Repeat != nil && edited.Repeat.Repeat().Interval() == 0 && !edited.Repeat.Repeat().TakesTimeFromStart()
	if hasOwnTimes && f.setsStart() && !f.setsPattern() {
		if f.At != nil && english.StatesTimeOfDay(*f.At, now) {
			return nil, nil, errors.New("its pattern has times of its own; change them with --every or --rrule")
		}
		warnings = append(warnings, "--after says when the pattern starts, and moves none of its times; --every or --rrule changes those")
	}
	return edited, warnings, nil
}

// change replaces an entry with the copy that changed returns, under the store's lock, and describes the result.
func change(ctx context.Context, c obligation.Checker, which string, changed func(*store.Obligation) (*store.Obligation, error)) (Detail, error) {
	found, err := locate(c, which)
	if err != nil {
		return Detail{}, err
	}
	var detail Detail
	err = found.File.Update(ctx, func(f *store.File) error {
		i := slices.IndexFunc(f.Entries, found.Entry.Is)
		if i < 0 {
			return fmt.Errorf("%s was removed meanwhile", which)
		}
		o := f.Entries[i]
		if o.Err != nil {
			return o.Err
		}
		replacement, err := changed(o)
		if err == nil {
			err = permit(c, o, replacement)
		}
		if err != nil {
			return err
		}
		f.Replace(o, *replacement)
		detail = describe(c, f, o)
		return nil
	})
	if err != nil {
		return Detail{}, err
	}
	var tracked obligation.Report
	c.Track(ctx, found.File.Store, true, &tracked)
	detail.Warnings = append(detail.Warnings, tracked.Warnings...)
	return detail, nil
}

// locate finds an entry that has not been archived.
func locate(c obligation.Checker, which string) (obligation.Found, error) {
	found, err := c.Find(which)
	if err == nil && found.Entry == nil {
		err = fmt.Errorf("%s is archived, and only its name is left", which)
	}
	return found, err
}
