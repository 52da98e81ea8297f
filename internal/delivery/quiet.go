package delivery

import (
	"time"

	"keeptime/adapters"
	"keeptime/internal/delivery/sender"
	"keeptime/internal/owner"
	"keeptime/internal/state"
)

// onTimeFor is long enough for an hourly job to come by, and short enough that a machine which was off does not wake
// its owner with yesterday's reminder.
const onTimeFor = 90 * time.Minute

// IsOnTime reports whether a message that the owner asked for at the time due may be sent now, quiet window or not.
func IsOnTime(due, now time.Time) bool { return !due.IsZero() && now.Sub(due).Abs() <= onTimeFor }

// ownerRoutes is what the queue needs to know about the owner. Either route may be nil.
type ownerRoutes struct {
	confirmed *state.Route // where the owner may be sent messages
	known     *state.Route // whose quiet window holds, even if the owner has since ended the reminder
}

func (q Queue) loadOwner() ownerRoutes {
	confirmed, _ := owner.CurrentRoute(q.Dir) // remind and heartbeat report a broken profile
	return ownerRoutes{confirmed, owner.KnownRoute(q.Dir)}
}

// resolve looks up the owner's destination, for a message to the owner. It returns false if there is nowhere to send to.
func (o ownerRoutes) resolve(to adapters.Delivery) (adapters.Delivery, bool) {
	if !to.Owner {
		return to, to.Channel != ""
	}
	if o.confirmed == nil {
		return to, false
	}
	return o.confirmed.Delivery, true
}

// isOwner reports whether a destination is the owner's, by that name or by its address.
func (o ownerRoutes) isOwner(to adapters.Delivery) bool {
	return to.Owner || o.confirmed != nil && sender.Canonical(o.confirmed.Delivery) == sender.Canonical(to)
}

// isQuiet reports whether a destination is the owner's chat, in any spelling, and the quiet window holds.
func (o ownerRoutes) isQuiet(to adapters.Delivery, now time.Time) bool {
	if o.known == nil {
		return false
	}
	theirs, this := sender.Canonical(o.known.Delivery), sender.Canonical(to)
	return theirs.Channel == this.Channel && theirs.To == this.To && o.known.IsQuiet(now)
}

// holdsBack reports whether a publication has to leave a message for after the quiet window.
func (c Queue) holdsBack(m Message) bool { return c.onTimeOnly && !IsOnTime(m.Due, c.now()) }
