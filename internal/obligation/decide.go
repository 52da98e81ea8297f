package obligation

import (
	"errors"
	"fmt"
	"time"

	"keeptime/internal/base/clock"
	"keeptime/internal/base/text"
	"keeptime/internal/delivery"
	"keeptime/internal/language"
	"keeptime/internal/obligation/condition"
	"keeptime/internal/obligation/store"
)

// A scheduled check waits this long before it tries a failed action again.
const retryAfter = time.Hour

// ErrNoSkillCommand is why no action can run.
var ErrNoSkillCommand = errors.New("there is no obligations.skill_command in keeptime.yaml")

// decision is one edit of a store, with all that follows from it. Making one runs no query and no action and sends
// nothing, so it is safe to repeat.
type decision struct {
	*pass
	file     *store.File
	modified int64 // see noticeID

	Report
	notices []delivery.Notice
	outages []outage
	toRun   []string // the ids whose skills are due
	toAsk   []question
}

// decideAll edits the file to match the observations.
func (d *decision) decideAll() {
	d.Archived = d.file.Archive()
	for _, o := range d.file.Entries {
		d.reportInterruption(o)
		o.PinCreated()
	}
	for _, o := range d.covered(d.file) {
		d.Checked++
		if o.Err != nil {
			d.CannotEvaluate(o, o.Err, d.language)
			continue
		}
		for _, warning := range o.StrayKeys() {
			d.warn(warning, warning)
		}
		d.findCheckout(o)
		d.file.Pin(o)
		o.RecoverWatch()
		if seen, due := d.evaluate(o); due {
			d.fire(o, seen)
		}
	}
}

// evaluate closes an obligation that is over, and reports whether it should fire. It looks at expiry, cooldown,
// dedup key, condition, and whether what is watched has ended, in that order.
func (d *decision) evaluate(o *store.Obligation) (seen condition.Observation, due bool) {
	now := d.file.Now
	if o.IsOver(now) || o.EndsBefore(now) && o.Newer != nil {
		d.expire(o)
		return seen, false
	}
	mayFire := o.Hold(now) == store.NotHeld
	if !o.Condition.HasQuery() {
		return condition.Observation{Holds: true}, mayFire
	}
	seen, observed := d.seen[o.Condition.Key()] // it is not, if it was written after the queries ran
	if !observed || !mayFire && o.Expiry.Until == nil {
		return seen, false
	}
	expiryHolds := false
	if seen.Err == nil && o.Expiry.Until != nil {
		expiryHolds, seen.Err = seen.Meets(o.Expiry.Until)
	}
	d.noteResult(o, seen)
	switch {
	case seen.Err != nil:
		d.cannotCheck(o, seen.Err)
	case expiryHolds:
		d.close(o, store.Resolved, language.Verbatim(o.Expiry.Until.Source))
	case seen.NeverHolds:
		d.close(o, store.Resolved, seen.Ended)
	case mayFire && !seen.Holds:
		o.PassSlot(now)
	default:
		return seen, mayFire
	}
	return seen, false
}

// noteResult remembers an observation. A check by hand that fails has just said so, and writes nothing.
func (d *decision) noteResult(o *store.Obligation, seen condition.Observation) {
	result := store.LastResult{Outcome: store.DoesNotHold, Since: d.file.Now}
	switch {
	case seen.Err != nil && !d.Announcer.Active:
		return
	case seen.Err != nil:
		result.Outcome, result.Error = store.Failed, text.Shorten(text.OneLine(seen.Err.Error()), 500)
	case o.Condition.LooksForChanges():
		result.Outcome = store.Compared
	case seen.Holds:
		result.Outcome = store.Holds
	}
	if last := o.Notes.Result; last.Outcome == result.Outcome {
		result.Since = last.Since
	}
	o.Notes.Result = result
	if seen.Err != nil {
		return
	}
	o.Notes.Evaluated = true
	o.SetBaselines(seen, false)
	if d.Announcer.Active && o.Notes.Outage.Cause != "" && !seen.HasFailure() {
		d.noteOutage(o, cause{})
	}
}

// fire does what a due obligation asks: it sends the message, asks for approval, or queues the skill to be run.
func (d *decision) fire(o *store.Obligation, seen condition.Observation) {
	now, failedAt := d.file.Now, o.Notes.FailedAt
	switch {
	case o.OnlyTells():
		d.record(o, Fired, d.message(o, seen)+timingNote(o, now, d.language))
		notice := d.notice(o)
		notice.ID += seen.NewsID()
		notice.Due, notice.Cause = o.StatedTime(now), d.nudgeCause(o, seen)
		d.notices = append(d.notices, notice)
		d.Fired++
		o.SetFired(o.FiredCount+1, now)
		o.SetBaselines(seen, true)
		if seen.HasEnded() {
			d.close(o, store.Resolved, seen.Ended)
		}
	case len(d.Settings.SkillCommand) == 0:
		d.cannotRun(o, ErrNoSkillCommand.Error())
	case !o.RunsUnasked():
		d.propose(o, seen)
	case d.DryRun:
		d.record(o, Fired, fmt.Sprintf("%s\nWould run the skill %s.", d.message(o, seen), o.Action.Command()))
	case !d.Announcer.Active || now.Sub(failedAt) >= min(retryAfter, o.Cooldown) || clock.InFuture(failedAt, now):
		d.toRun = append(d.toRun, o.ID)
	}
}
