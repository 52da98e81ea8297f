package obligation

import (
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/language"
	"keeptime/internal/obligation/store"
)

// lastCheckRetries is how long a last check that fails is tried again.
const lastCheckRetries = text.Day

// owesLastCheck reports whether a watch that is past its expiry date may have something left to tell: what it waited
// for may have happened since the check before.
func owesLastCheck(o *store.Obligation, now time.Time) bool {
	switch {
	case !o.Condition.HasQuery(), o.Exhausted(), !o.EndsBefore(now), o.EndsBefore(o.Condition.Begins()):
		return false
	case o.Newer != nil, o.Notes.Pending != "":
		return false
	case o.FiredCount == 0, o.Condition.LooksForChanges():
		return true
	}
	return o.Repeat == nil && !o.EndsBefore(o.CooldownEnd())
}

// expire closes an obligation that is over, after the last check that it may be owed. That check can send the message,
// but runs no skill, since the expiry is the end of the owner's permission.
func (d *decision) expire(o *store.Obligation) {
	var why language.Text
	if owesLastCheck(o, d.file.Now) {
		seen, observed := d.seen[o.Condition.Key()]
		if !observed { // it was written after the queries ran
			return
		}
		d.noteResult(o, seen)
		switch {
		case seen.Err != nil && !o.Notes.Evaluated: // close says that it has never worked
		case seen.Err != nil && mayRetryLastCheck(o, d.file.Now):
			d.cannotCheck(o, seen.Err)
			return
		case seen.Err != nil:
			why = sayLastCheckFailed.With(causeOf(seen.Err).words)
		case seen.Holds && o.OnlyTells():
			d.fire(o, seen)
		case seen.Holds:
			why = sayTooLateToRun.With(o.Action.Command())
		}
	}
	if o.Status == store.Active {
		d.close(o, store.Expired, why)
	}
}

// mayRetryLastCheck is true for a day after the expiry, or after the failures began if that is later, as it is when a
// laptop wakes with no network.
func mayRetryLastCheck(o *store.Obligation, now time.Time) bool {
	since := o.Expiry.Date
	if o.Notes.Result.Outcome == store.Failed {
		since = store.Later(since, o.Notes.Result.Since)
	}
	return now.Sub(since) < lastCheckRetries
}

// close gives an obligation a closed status, and reports it. The owner is told of an end that they would otherwise
// take for silence: that of an obligation that never fired, of a watch whose last check went wrong, or of a reminder or
// a watch for changes that was firing without a limit.
func (d *decision) close(o *store.Obligation, status store.Status, why language.Text) {
	o.SetStatus(status)
	l, expired := d.language, status == store.Expired
	message := l.Say(sayResolved, o.Name)
	if o.IsSent() && o.Exhausted() {
		message = l.Say(saySent, o.Name)
	} else if expired {
		message = l.Say(sayExpired, o.Name)
	}
	if !why.IsZero() {
		message += ": " + why.In(l)
	}
	message += "."
	neverFired := o.FiredCount == 0 && !o.Exhausted()
	report := d.record
	switch {
	case expired && o.Notes.Pending != "":
		d.warn(NoticePrefix(d.file, o)+"expired", l.Say(sayExpiredWaiting, o.ID, o.Name)+ownTextNote(o, l))
	case expired && neverFired && !o.Notes.Evaluated && o.Notes.FailedAt.IsZero():
		d.warn(NoticePrefix(d.file, o)+"expired", l.Say(sayExpiredUnchecked, o.ID, o.Name)+ownTextNote(o, l))
	case o.Newer != nil:
	case neverFired:
		report, message = d.tell, message+l.Say(sayNeverFired)
	case o.IsReminder() && o.Repeat == nil && o.MaxFires == nil:
		noMore := sayNoMore
		if d.Announcer.AsksForReplies() {
			noMore = sayNoMoreReply
		}
		report, message = d.tell, message+l.Say(noMore)
	case expired && (!why.IsZero() || o.Condition.LooksForChanges() && o.MaxFires == nil):
		report = d.tell
	}
	report(o, Outcome(status), message+ownTextNote(o, l))
}
