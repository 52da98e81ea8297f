package obligation

import "fmt"

// closeAs gives an obligation a closed status, and reports it. The owner is told of an end that they would otherwise
// take for silence: that of an obligation that never fired, or of a reminder that was firing without a limit.
func closeAs(l *ledger, o *obligation, s status, why string, r *report) {
	o.setStatus(s)
	message := fmt.Sprintf("%s is %s.", o.name, s)
	if why != "" {
		message = fmt.Sprintf("%s is %s: %s.", o.name, s, why)
	}
	n := l.memory.Notes[o.id]
	newer := l.newest()[o.dedupKey]
	superseded := newer != nil && newer != o
	neverFired := o.firedCount == 0 && !o.exhausted()
	say := r.record
	switch {
	case s == expired && n.Pending != "":
		r.warn("Obligation %s (%s) expired while it waited for approval.", o.id, o.name)
	case s == expired && neverFired && !n.Evaluated && n.FailedAt.IsZero():
		r.warn("Obligation %s (%s) expired without ever having been evaluated.", o.id, o.name)
	case superseded:
	case neverFired:
		say = r.tell
		message += " It ended without having fired."
	case o.isReminder() && o.repeat == nil && o.maxFires == nil:
		say = r.tell
		message += " It will not remind you again; `obligations-check add --every` makes a reminder with no end."
	}
	say(l, o, string(s), message)
}
