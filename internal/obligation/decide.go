package obligation

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"keeptime/internal/base/clock"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
)

// A scheduled check waits this long before it tries a failed action again.
const retryAfter = time.Hour

var errNoSkillCommand = errors.New("there is no obligations.skill_command in keeptime.yaml")

// decide edits the ledger to match the observations. It runs no query and no action, so it is safe to repeat.
func (p *pass) decide(l *ledger) report {
	r := report{Archived: l.archiveOld()}
	newest := l.newest()
	for _, o := range l.entries {
		p.reportInterruption(l, o, &r)
		if o.createdAhead && o.status != active { // so that its week until the archive starts
			o.source.Set("created", yamlfile.String(stamp(o.created)))
		}
	}
	for _, o := range p.covered(l) {
		r.Checked++
		if o.err != nil {
			r.cannotEvaluate(o, o.err)
			continue
		}
		r.warnings = append(r.warnings, o.strayKeys()...)
		p.findCheckout(o)
		saveDerivedFields(l, o)
		if seen, due := p.evaluate(l, o, newest, &r); due {
			p.fire(l, o, seen, &r)
		}
	}
	return r
}

// saveDerivedFields writes into the entry what was worked out for it: id, creation time, expiry date and checkout.
// Otherwise they would change from one pass to the next.
func saveDerivedFields(l *ledger, o *obligation) {
	if o.id == "" {
		o.id = l.newID()
		o.name = cmp.Or(o.name, o.id)
		o.source.Set("id", yamlfile.String(o.id))
	}
	if o.created.IsZero() {
		o.source.Set("created", yamlfile.String(stamp(l.now)))
	}
	o.saveRepeatStart()
	l.claim.followMove(o)
	if o.expiry.relative {
		expiry := o.source.Own("expiry", yamlfile.Object()).Mapping()
		expiry.Set("type", yamlfile.String(string(byDate)))
		expiry.Set("value", yamlfile.String(stamp(o.expiry.date)))
	}
	if o.checkoutFound {
		at := o.condition.checkout
		condition := o.source.Own("condition", yamlfile.Object()).Mapping()
		if at.Repo != "" {
			condition.Set("repo", yamlfile.String(at.Repo))
		}
		condition.Set("dir", yamlfile.String(at.Dir))
	}
}

// whyNotNow says why an obligation may not fire now. It returns "" if it may.
func whyNotNow(o *obligation, newest map[string]*obligation, now time.Time) string {
	newer := newest[o.dedupKey]
	switch {
	case now.Before(o.cooldownEnd()):
		return "cooling down"
	case newer != nil && newer != o:
		return "superseded by " + newer.id
	case now.Before(o.condition.begins()):
		return "not yet begun"
	case o.repeat != nil && !o.hasDueSlot(now):
		return "waiting for its next slot"
	}
	return ""
}

// evaluate closes an obligation that is over, and reports whether it should fire. It looks at expiry, cooldown,
// dedup key, condition, and whether what is watched has ended, in that order.
func (p *pass) evaluate(l *ledger, o *obligation, newest map[string]*obligation, r *report) (seen observation, due bool) {
	if newer := newest[o.dedupKey]; isExpired(o, l.now) || o.endsBefore(l.now) && newer != nil && newer != o {
		p.expire(l, o, newest, r)
		return seen, false
	}
	why := whyNotNow(o, newest, l.now)
	seen, observed := p.seen[o.condition.key()]
	if !o.condition.hasQuery() {
		seen = observation{holds: true}
		observed = why == ""
	}
	if !observed || why != "" && o.expiry.until == nil { // it may not fire now, or was written after the queries ran
		return seen, false
	}
	expiryHolds := false
	if seen.err == nil && o.expiry.until != nil {
		expiryHolds, seen.err = seen.meets(o.expiry.until)
	}
	p.noteResult(l, o, seen)
	if seen.err != nil {
		p.cannotCheck(l, o, seen.err, r)
		return seen, false
	}
	if o.condition.hasQuery() {
		p.noteChecked(l, o, seen, r)
	}
	switch {
	case expiryHolds:
		closeAs(l, o, resolved, o.expiry.until.Source, r)
	case seen.neverHolds:
		closeAs(l, o, resolved, seen.ended, r)
	}
	if o.status == active && why == "" && !seen.holds {
		o.passSlot(l.now)
	}
	return seen, o.status == active && why == "" && seen.holds
}

// wording is the message in the owner's language, with its placeholders not yet filled.
func (o *obligation) wording() string {
	return translateMessage(o.language, cmp.Or(o.action.message, o.name))
}

func (o *obligation) message(seen observation) string {
	return strings.TrimSpace(seen.fill(o.wording(), o.condition, o.language))
}

// fire does what a due obligation asks: it sends the message, asks for approval, or queues the skill to be run.
func (p *pass) fire(l *ledger, o *obligation, seen observation, r *report) {
	switch {
	case o.onlyTells():
		r.tell(l, o, "fired", o.message(seen)+o.timingNote(l.now))
		r.noteCause(o, seen, l.now)
		r.notices[len(r.notices)-1].Due = o.statedTime(l.now)
		r.notices[len(r.notices)-1].ID += seen.newsID()
		countFire(l, o, seen, r)
	case len(p.Settings.SkillCommand) == 0:
		r.cannotRun(o, errNoSkillCommand.Error())
	case o.needsApproval():
		p.propose(l, o, seen, r)
	case p.DryRun:
		r.record(l, o, "fired", fmt.Sprintf("%s\nWould run %s.", o.message(seen), o.action))
	case !p.Announcer.Active || mayRetry(l, o):
		r.toRun = append(r.toRun, o.id)
	}
}

// mayRetry reports whether a scheduled check has waited long enough since the action last failed.
func mayRetry(l *ledger, o *obligation) bool {
	failedAt := l.memory.Notes[o.id].FailedAt
	return l.now.Sub(failedAt) >= min(retryAfter, o.cooldown) || clock.InFuture(failedAt, l.now)
}

func countFire(l *ledger, o *obligation, seen observation, r *report) {
	r.Fired++
	o.setFired(o.firedCount+1, l.now)
	o.remember(seen, true)
	if seen.ended != "" {
		closeAs(l, o, resolved, seen.ended, r)
	}
}

func (a action) String() string { return "the skill " + a.command() }

// command is the skill and its arguments.
func (a action) command() string {
	return text.OneLine(shellescape.QuoteCommand(append([]string{a.skill}, a.args...)))
}

// reportInterruption reports an action whose runner died. It is not run again: it may have done its work.
func (p *pass) reportInterruption(l *ledger, o *obligation, r *report) {
	fire := l.memory.Notes[o.id].Running
	if fire == 0 || safefile.IsLocked(l.actionLock()) {
		return
	}
	if fire == o.firedCount { // else it died before the fire was recorded, and so before the action began
		r.tell(l, o, "interrupted", l.language.Say(sayInterrupted, o.name))
	}
	l.note(o.id, func(n *notes) { n.Running = 0 })
}
