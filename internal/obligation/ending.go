package obligation

import (
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/language"
	"keeptime/internal/obligation/predicate"
)

// lastCheckRetries is how long a last check that fails is tried again.
const lastCheckRetries = text.Day

// owesLastCheck reports whether a watch that is past its expiry date may have something left to tell: what it waited
// for may have happened since the check before.
func owesLastCheck(l *ledger, o *obligation, newest map[string]*obligation) bool {
	newer := newest[o.dedupKey]
	switch {
	case !o.condition.hasQuery(), o.exhausted(), !o.endsBefore(l.now), o.endsBefore(o.condition.begins()):
		return false
	case newer != nil && newer != o, l.memory.Notes[o.id].Pending != "":
		return false
	case o.firedCount == 0, o.condition.looksForChanges():
		return true
	}
	return o.repeat == nil && !o.endsBefore(o.cooldownEnd())
}

// expire closes an obligation that is over, after the last check that it may be owed. That check can send the message,
// but runs no skill, since the expiry is the end of the owner's permission.
func (p *pass) expire(l *ledger, o *obligation, newest map[string]*obligation, r *report) {
	if !owesLastCheck(l, o, newest) {
		closeAs(l, o, expired, "", r)
		return
	}
	seen, observed := p.seen[o.condition.key()]
	if !observed { // it was written after the queries ran
		return
	}
	p.noteResult(l, o, seen)
	why := ""
	switch {
	case seen.err != nil && mayRetryLastCheck(l, o):
		p.cannotCheck(l, o, seen.err, r)
		return
	case seen.err != nil && !l.memory.Notes[o.id].Evaluated: // closeAs says that it has never worked
	case seen.err != nil:
		_, reason := explain(l.language, seen.err)
		why = l.language.Say(sayLastCheckFailed, reason)
	case seen.holds && o.onlyTells():
		p.noteChecked(l, o, seen, r)
		p.fire(l, o, seen, r)
	default:
		p.noteChecked(l, o, seen, r)
		if seen.holds {
			why = l.language.Say(sayTooLateToRun, o.action.command())
		}
	}
	if o.status == active {
		closeAs(l, o, expired, why, r)
	}
}

// mayRetryLastCheck is true for a day after the expiry, or after the failures began if that is later, as it is when a
// laptop wakes with no network. A watch that has never worked is not waited for.
func mayRetryLastCheck(l *ledger, o *obligation) bool {
	n := l.memory.Notes[o.id]
	var failingSince time.Time
	if n.Result.Outcome == failed {
		failingSince = n.Result.Since
	}
	return n.Evaluated && l.now.Sub(later(o.expiry.date, failingSince)) < lastCheckRetries
}

// onlyTells reports whether a fire sends the message, and runs nothing.
func (o *obligation) onlyTells() bool {
	return o.action.kind == notify || o.action.kind == invokeSkill && o.gate == gateNotify
}

// ownTextNote quotes the owner's words in the notice of a watch's end. It is "" if they gave none.
func (o *obligation) ownTextNote(l language.Language) string {
	own, _ := o.splitMessage()
	own = text.OneLine(predicate.Elide(strings.NewReplacer(aboutPlaceholder, "", foundPlaceholder, "").Replace(own)))
	if own == "" || own == o.name || !o.condition.hasQuery() {
		return ""
	}
	return l.Say(sayOwnText, own)
}

// closeAs gives an obligation a closed status, and reports it. The owner is told of an end that they would otherwise
// take for silence: that of an obligation that never fired, of a watch whose last check went wrong, or of a reminder or
// a watch for changes that was firing without a limit.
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
	ownText := o.ownTextNote(l.language)
	say := r.record
	switch {
	case s == expired && n.Pending != "":
		r.warn("%s", l.language.Say(sayExpiredWaiting, o.id, o.name)+ownText)
	case s == expired && neverFired && !n.Evaluated && n.FailedAt.IsZero():
		r.warn("%s", l.language.Say(sayExpiredUnchecked, o.id, o.name)+ownText)
	case superseded:
	case neverFired:
		say = r.tell
		message += l.language.Say(sayNeverFired)
	case o.isReminder() && o.repeat == nil && o.maxFires == nil:
		say = r.tell
		message += l.language.Say(sayNoMore)
	case s == expired && (why != "" || o.condition.looksForChanges() && o.maxFires == nil):
		say = r.tell
	}
	say(l, o, string(s), message+ownText)
}

var saySent = language.NewPhrase("%s was sent", "%s отправлено")
