package command

import (
	"time"

	"keeptime/internal/obligation"
	"keeptime/internal/obligation/store"
)

// shownFirings is how many of the coming firings a command shows.
const shownFirings = 3

// ShowRequest names one obligation.
type ShowRequest struct {
	Which string `json:"which"`
}

// Detail is one obligation in full. It is the result of every command that shows, creates or changes one.
type Detail struct {
	ID           string           `json:"id"`
	File         string           `json:"file"`
	Obligation   Listed           `json:"obligation"`
	Message      string           `json:"message"`
	When         string           `json:"when"`
	NextFirings  []time.Time      `json:"next_firings"`
	LastFired    time.Time        `json:"last_fired,omitzero"`
	LastResult   store.LastResult `json:"last_result,omitzero"`
	SnoozedUntil time.Time        `json:"snoozed_until,omitzero"`
	NextCheck    time.Time        `json:"next_check,omitzero"` // the scheduled check at which it can next fire

	Entry     *store.Obligation `json:"-"`
	Now       time.Time         `json:"-"` // in the zone in which its times were given
	OwnerZone *time.Location    `json:"-"`
	Approve   string            `json:"-"` // the command that approves its pending action
	Delay     Delay             `json:"-"`
	Warnings  []string          `json:"-"`
	// Obstacles warn of what would keep a sound entry from reaching the owner at its time.
	Obstacles []string `json:"-"`
}

// Delay is the first of the coming firings on which no scheduled check falls, and the check that will send it.
type Delay struct{ Due, Sent time.Time }

// Show describes one obligation. Of a closed entry that cannot be read, it gives only what List does.
func Show(c obligation.Checker, r ShowRequest) (Detail, error) {
	found, err := locate(c, r.Which)
	switch o := found.Entry; {
	case err != nil:
		return Detail{}, err
	case o.Err != nil && o.Status == store.Active:
		return Detail{}, o.Err
	case o.Err != nil:
		return Detail{ID: o.ID, File: found.File.Path, Obligation: brief(found.File.Store, o), Entry: o}, nil
	}
	return describe(c, found.File, found.Entry), nil
}

func describe(c obligation.Checker, f *store.File, o *store.Obligation) Detail {
	now := c.Now()
	d := Detail{
		ID: o.ID, File: f.Path, Obligation: brief(f.Store, o), Message: o.Action.Message, When: timingInWords(o, now),
		NextFirings: o.NextFirings(now, shownFirings), LastFired: o.LastFired, LastResult: o.Notes.Result,
		Entry: o, Now: now, OwnerZone: now.Location(), Approve: obligation.Approval(f, o).Approve, Warnings: o.StrayKeys(),
	}
	d.Obligation.When, d.Obligation.NextFiring = d.When, o.NextFiring(now)
	if o.IsSnoozed() {
		d.SnoozedUntil = o.SnoozedUntil
	}
	if len(d.NextFirings) == 0 {
		return d
	}
	d.Obstacles = obstacles(c, f.Store, o)
	if o.Newer == nil {
		d.NextCheck, _ = nextCheck(c, f.Store, d.NextFirings[0])
	}
	if d.NextFirings[0].Equal(now) { // it starts with the next check, and so names no time that could be missed
		return d
	}
	for _, at := range d.NextFirings {
		if check, _ := nextCheck(c, f.Store, at); check.Sub(at) >= time.Minute {
			d.Delay = Delay{at, check}
			break
		}
	}
	return d
}
