package obligation

import "keeptime/internal/language"

// closeAs gives an obligation a closed status, and reports it. The owner is told of an end that they would otherwise
// take for silence: that of an obligation that never fired, or of a reminder or a watch for changes that was firing
// without a limit.
func closeAs(l *ledger, o *obligation, s status, why string, r *report) {
	o.setStatus(s)
	message := l.language.Say(sayClosed[s], o.name)
	if l.isSent(o) && o.exhausted() {
		message = l.language.Say(saySent, o.name)
	}
	if why != "" {
		message += ": " + translateEnding(l.language, why)
	}
	message += "."
	n := l.memory.Notes[o.id]
	newer := l.newest()[o.dedupKey]
	superseded := newer != nil && newer != o
	neverFired := o.firedCount == 0 && !o.exhausted()
	say := r.record
	switch {
	case s == expired && n.Pending != "":
		r.warnIn(l.language, sayExpiredWaiting, o.id, o.name)
	case s == expired && neverFired && !n.Evaluated && n.FailedAt.IsZero():
		r.warnIn(l.language, sayExpiredUnchecked, o.id, o.name)
	case superseded:
	case neverFired:
		say = r.tell
		message += l.language.Say(sayNeverFired)
	case o.isReminder() && o.repeat == nil && o.maxFires == nil:
		say = r.tell
		message += l.language.Say(sayNoMore)
	case s == expired && o.condition.looksForChanges() && o.maxFires == nil:
		say = r.tell
	}
	say(l, o, string(s), message)
}

var saySent = language.NewPhrase("%s was sent", "%s отправлено")
