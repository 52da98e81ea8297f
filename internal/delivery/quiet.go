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

// isQuiet reports whether the owner's quiet window holds.
func (o ownerRoutes) isQuiet(now time.Time) bool { return o.known != nil && o.known.IsQuiet(now) }

// isQuietFor reports whether the quiet window holds, and a destination is the owner's chat in any spelling.
func (o ownerRoutes) isQuietFor(to adapters.Delivery, now time.Time) bool {
	if !o.isQuiet(now) {
		return false
	}
	theirs, this := sender.Canonical(o.known.Delivery), sender.Canonical(to)
	return theirs.Channel == this.Channel && theirs.To == this.To
}

// routeNow returns where a message goes, and whether it may go there now.
func (o ownerRoutes) routeNow(m Message, now time.Time) (to adapters.Delivery, ok bool) {
	to, known := o.resolve(m.Delivery)
	return to, known && (!o.isQuietFor(to, now) || IsOnTime(m.Due, now))
}
