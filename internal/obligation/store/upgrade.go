package store

import (
	"strings"
	"time"

	"keeptime/internal/obligation/watch"
)

// This file converts what earlier releases wrote. Each conversion is saved by the next check, and then finds nothing to do.

// unwrittenFire is a fire that release 2 recorded in the state file alone, to add it to a large store later.
type unwrittenFire struct {
	Count int       `json:"count"`
	At    time.Time `json:"at"`
}

// recoverFire adds such a fire to its entry, so that its skill does not run again. The note is dropped only once the
// store shows the fire, because the state file is saved first.
func (o *Obligation) recoverFire(zone *time.Location) {
	if fire := o.Notes.Unwritten; fire.Count == o.FiredCount+1 && !o.LastFired.Equal(fire.At) {
		o.SetFired(fire.Count, fire.At.In(zone))
	} else {
		o.Notes.Unwritten = unwrittenFire{}
	}
}

// RecoverWatch gives the key `watch` to an entry that `add` worded before there was one. Only such an entry's message
// can be told in another language.
func (o *Obligation) RecoverWatch() {
	if o.source.Has("watch") || !strings.Contains(o.Action.Message, "{") { // each of those messages has a placeholder
		return
	}
	if w := watch.Recover(o.Condition, o.Name, o.Action.Message); w.Wrote(o.Action.Message) {
		o.Watch = w
		o.source.Set("watch", w.Node())
	}
}
