package obligation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/cli"
)

func (o *obligation) needsApproval() bool {
	return o.action.kind == approveThenInvoke || o.gate == gateApprove
}

// proposal describes exactly what an approval is for, so that an edited action needs a new one.
func (o *obligation) proposal() string {
	return fmt.Sprintf("fire %d: %q %q in %q", o.firedCount+1, o.action.skill, o.action.args, o.condition.checkout.Dir)
}

// code is a short checksum of the proposal, for `approve --code`.
func (o *obligation) code() string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(o.proposal())))
}

// propose records that an action waits for approval. The owner is told only the first time.
func (p *pass) propose(l *ledger, o *obligation, seen observation, r *report) {
	before := l.memory.Notes[o.id]
	l.note(o.id, func(n *notes) {
		changed := n.Pending != "" && n.Pending != o.proposal()
		n.Replaced = p.Announcer.Active && (n.Replaced || changed)
		n.Pending = o.proposal()
	})
	ask := l.language.Say(sayAsk, o.message(seen), o.action.command())
	approval := l.approval(o)
	how := l.language.Say(sayHowToAnswer, ask, approval.Approve, approval.Decline)
	r.toAsk = append(r.toAsk, question{o.id, ask})
	if before.Pending == o.proposal() {
		r.record(l, o, "awaiting-approval", how)
	} else {
		r.tell(l, o, "awaiting-approval", how)
	}
}

func (p *pass) askNow(ctx context.Context, q question, total *report) error {
	yes, err := p.Confirm(text.Inert(q.text))
	if err != nil {
		return err
	}
	total.Events = slices.DeleteFunc(total.Events, func(e event) bool {
		return e.ID == q.id && e.Project == p.first.Project && e.Outcome == "awaiting-approval"
	})
	one := p.Watcher
	one.Stores, one.IsGuessed = []Store{p.first.Store}, false
	return one.answer(ctx, q.id, "", yes, total)
}

// Answer approves or declines a pending action.
func (w Watcher) Answer(ctx context.Context, id, code string, yes bool) (cli.Result, error) {
	var r report
	err := w.answer(ctx, id, code, yes, &r)
	result := r.result(false, err)
	result.Summary = ""
	if err == nil {
		result.Summary = strings.Join(result.Details, "\n")
		result.Details = nil
	}
	return result, err
}

func (w Watcher) answer(ctx context.Context, id, code string, yes bool, total *report) error {
	l, o, err := w.find(id)
	switch {
	case err != nil:
		return err
	case o == nil || o.status != active || l.memory.Notes[o.id].Pending == "":
		return fmt.Errorf("%s has no pending approval", id)
	case o.err != nil:
		return o.err
	case l.memory.Notes[o.id].Pending != o.proposal():
		return fmt.Errorf("%s has changed since approval was asked for, so nothing was run; `obligations-check check %[1]s` asks again", o.id)
	case yes && code != o.code() && (code != "" || l.memory.Notes[o.id].Replaced):
		return fmt.Errorf("%s has changed since it was first asked about, so nothing was run; to run %s, add --code %s", o.id, o.action, o.code())
	case yes && len(w.Settings.SkillCommand) == 0:
		return errNoSkillCommand
	case w.DryRun:
		total.record(l, o, "awaiting-approval", "Nothing was written or run. The pending action is "+o.action.String()+".")
		return nil
	case !yes:
		return w.dismiss(ctx, l, o.id, total, true)
	}
	p := w.observe(ctx, []*ledger{l}, o.id)[0]
	before := *total
	if err := p.performAll(ctx, []string{o.id}, true, total); err != nil || total.Fired > before.Fired {
		return err
	}
	if total.Failed > before.Failed {
		return errors.New("the condition could not be checked again, so nothing was run; the approval is still pending")
	}
	return w.dismiss(ctx, l, o.id, total, false)
}

// dismiss drops a pending approval. A refusal counts as a fire, so that the question is not asked again until the cooldown is over.
func (w Watcher) dismiss(ctx context.Context, first *ledger, id string, total *report, declined bool) error {
	var r report
	err := first.edit(ctx, first.now, false, func(l *ledger) error {
		o := l.find(id)
		r = report{}
		if o == nil || l.memory.Notes[id].Pending == "" {
			return fmt.Errorf("%s has no pending approval", id)
		}
		l.note(id, func(n *notes) { n.Pending, n.Replaced = "", false })
		if declined {
			o.setFired(o.firedCount+1, l.now)
			r.record(l, o, "declined", "Declined. Nothing was run.")
		} else {
			why := cmp.Or(whyNotNow(o, l.newest(), l.now), "its condition no longer holds")
			if o.status != active {
				why = "it is " + string(o.status)
			}
			r.record(l, o, "withdrawn", "Nothing was run: "+why+".")
		}
		return nil
	})
	total.add(r)
	return err
}
