package obligation

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"time"

	"al.essio.dev/pkg/shellescape"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/obligation/predicate"
)

// A scheduled check waits this long before it tries a failed action again.
const retryAfter = time.Hour

var errNoSkillCommand = errors.New("there is no obligations.skill_command in keeptime.yaml")

// decide edits the ledger as the observations demand. It asks nothing of the world.
func (p *pass) decide(l *ledger) report {
	r := report{Archived: l.collectGarbage()}
	newest := l.newest()
	for _, o := range l.entries {
		p.noticeInterruption(l, o, &r)
	}
	for _, o := range p.covered(l) {
		r.Checked++
		if o.err != nil {
			r.cannotEvaluate(o, o.err)
			continue
		}
		p.locate(o)
		pin(l, o)
		if seen, due := p.evaluate(l, o, newest, &r); due {
			p.fire(l, o, seen, &r)
		}
	}
	return r
}

// pin writes down what would otherwise change from one pass to the next.
func pin(l *ledger, o *obligation) {
	if o.id == "" {
		o.id = l.newID()
		o.name = cmp.Or(o.name, o.id)
		o.source.Set("id", yamlfile.String(o.id))
	}
	if o.created.IsZero() {
		o.source.Set("created", yamlfile.String(stamp(l.now)))
	}
	if o.expiry.relative {
		expiry := o.source.Own("expiry", yamlfile.Object()).Mapping()
		expiry.Set("type", yamlfile.String(string(byDate)))
		expiry.Set("value", yamlfile.String(stamp(o.expiry.date)))
	}
	if at := o.condition.checkout; o.learned {
		condition := o.source.Own("condition", yamlfile.Object()).Mapping()
		if at.Repo != "" {
			condition.Set("repo", yamlfile.String(at.Repo))
		}
		condition.Set("dir", yamlfile.String(at.Dir))
	}
}

func lapsed(o *obligation, now time.Time) bool {
	return o.exhausted() || o.expiry.kind == byDate && o.expiry.date.Before(now)
}

// resting says why an obligation may not fire now, or is "".
func resting(o *obligation, newest map[string]*obligation, now time.Time) string {
	switch rival := newest[o.dedupKey]; {
	case now.Before(o.cooledAt()):
		return "cooling down"
	case rival != nil && rival != o:
		return "superseded by " + rival.id
	case now.Before(o.condition.begins()):
		return "not yet begun"
	}
	return ""
}

// evaluate goes in the order of the format: expiry, cooldown, dedup, condition, staleness. It closes what is over,
// and reports whether the obligation is to fire.
func (p *pass) evaluate(l *ledger, o *obligation, newest map[string]*obligation, r *report) (seen observation, due bool) {
	if lapsed(o, l.now) {
		if n := l.memory.Notes[o.id]; o.firedCount == 0 && !o.exhausted() && !n.Evaluated && n.Pending == "" && n.FailedAt.IsZero() {
			r.warn("Obligation %s (%s) expired without ever having been evaluated.", o.id, o.name)
		}
		end(l, o, expired, "", r)
		return seen, false
	}
	why := resting(o, newest, l.now)
	seen, observed := p.seen[o.condition.key()]
	if !o.condition.hasQuery() {
		seen, observed = observation{holds: true}, why == ""
	}
	if !observed || why != "" && o.expiry.until == nil { // at rest, or written since the world was asked
		return seen, false
	}
	over := false
	if seen.err == nil && o.expiry.until != nil {
		over, seen.err = seen.meets(o.expiry.until)
	}
	if seen.err != nil {
		r.cannotEvaluate(o, seen.err)
		return seen, false
	}
	if o.condition.hasQuery() {
		l.note(o.id, func(n *notes) { n.Evaluated = true })
	}
	switch {
	case over:
		end(l, o, resolved, o.expiry.until.Source, r)
	case seen.hopeless:
		end(l, o, resolved, seen.ended, r)
	}
	return seen, o.status == active && why == "" && seen.holds
}

func end(l *ledger, o *obligation, s status, why string, r *report) {
	o.setStatus(s)
	if l.memory.Notes[o.id].Pending != "" && s == expired {
		r.warn("Obligation %s (%s) expired while it waited for approval.", o.id, o.name)
	}
	if why != "" {
		why = ": " + why
	}
	// Someone who waits for one piece of news should hear that it will not come.
	say := r.record
	if s == resolved && o.firedCount == 0 && o.maxFires != nil && *o.maxFires == 1 {
		say = r.tell
	}
	say(l, o, string(s), fmt.Sprintf("%s is %s%s.", o.name, s, why))
}

func (o *obligation) message(seen observation) string {
	count := 0
	if len(seen.results) > 0 {
		count = seen.results[0].Count
	}
	return predicate.Fill(cmp.Or(o.action.message, o.name), count, seen.rows)
}

func (p *pass) fire(l *ledger, o *obligation, seen observation, r *report) {
	switch {
	case o.action.kind == notify, o.action.kind == invokeSkill && o.gate == gateNotify:
		r.tell(l, o, "fired", o.message(seen))
		countFire(l, o, seen, r)
	case len(p.Settings.SkillCommand) == 0:
		r.cannotRun(o, errNoSkillCommand)
	case o.needsApproval():
		p.propose(l, o, seen, r)
	case p.DryRun:
		r.record(l, o, "fired", fmt.Sprintf("%s\nWould run %s.", o.message(seen), o.action))
	case !p.Announcer.Active || l.now.Sub(l.memory.Notes[o.id].FailedAt) >= min(retryAfter, o.cooldown):
		r.toRun = append(r.toRun, o.id)
	}
}

func (p *pass) propose(l *ledger, o *obligation, seen observation, r *report) {
	before := l.memory.Notes[o.id]
	l.note(o.id, func(n *notes) {
		n.Pending, n.Replaced = o.proposal(), p.Announcer.Active && (n.Replaced || n.Pending != "" && n.Pending != o.proposal())
	})
	ask, approve := fmt.Sprintf("%s\nRun %s?", o.message(seen), o.action), o.id
	if l.memory.Notes[o.id].Replaced {
		approve += " --code " + o.code()
	}
	how := fmt.Sprintf("%s Answer with `obligations-check approve %s %s` or `obligations-check decline %s %[3]s`.", ask, approve, l.flag(), o.id)
	if r.toAsk = append(r.toAsk, question{o.id, ask}); before.Pending == o.proposal() {
		r.record(l, o, "awaiting-approval", how)
	} else {
		r.tell(l, o, "awaiting-approval", how)
	}
}

func countFire(l *ledger, o *obligation, seen observation, r *report) {
	r.Fired++
	o.setFired(o.firedCount+1, l.now)
	if seen.ended != "" {
		end(l, o, resolved, seen.ended, r)
	}
}

func (o *obligation) needsApproval() bool {
	return o.action.kind == approveThenInvoke || o.gate == gateApprove
}

func (a action) String() string {
	return text.OneLine("the skill " + shellescape.QuoteCommand(append([]string{a.skill}, a.args...)))
}

// proposal is exactly what an approval is for.
func (o *obligation) proposal() string {
	return fmt.Sprintf("fire %d: %q %q in %q", o.firedCount+1, o.action.skill, o.action.args, o.condition.checkout.Dir)
}

func (o *obligation) code() string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(o.proposal())))
}

func (r *report) cannotRun(o *obligation, err error) {
	r.Failed++
	r.warn("Could not run the action of obligation %s: %v", o.name, err)
}

// noticeInterruption reports an action whose runner died. It is not run again: it may have done its work.
func (p *pass) noticeInterruption(l *ledger, o *obligation, r *report) {
	fire := l.memory.Notes[o.id].Running
	if fire == 0 || safefile.IsLocked(l.actingLock()) {
		return
	}
	if fire == o.firedCount { // else it died before the fire was recorded, and so before the action began
		r.tell(l, o, "interrupted", fmt.Sprintf("The action of %s was interrupted, and may not have finished. It will not be run again for this fire.", o.name))
	}
	l.note(o.id, func(n *notes) { n.Running = 0 })
}
