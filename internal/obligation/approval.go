package obligation

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/obligation/condition"
	"keeptime/internal/obligation/store"
	"keeptime/internal/owner"
)

// Approval says how the owner can answer for an obligation that waits for approval.
func Approval(f *store.File, o *store.Obligation) owner.Approval {
	approve, code := o.ID, ""
	if o.Notes.Replaced {
		code = o.Code()
		approve += " --code " + code
	}
	return owner.Approval{
		ID: o.ID, Name: o.Label(), Action: o.Action.Command(), Code: code,
		Approve:      "obligations-check approve " + approve + " " + f.Flag(),
		Decline:      "obligations-check decline " + o.ID + " " + f.Flag(),
		NoticePrefix: NoticePrefix(f, o) + string(AwaitingApproval),
	}
}

// question asks the person at the terminal to approve an action.
type question struct{ id, text string }

// propose records that an action waits for approval. The owner is told only the first time.
func (d *decision) propose(o *store.Obligation, seen condition.Observation) {
	report := d.tell
	if o.AwaitsApproval() {
		report = d.record
	}
	replaces := o.Notes.Pending != "" && !o.AwaitsApproval()
	o.Notes.Replaced = d.Announcer.Active && (o.Notes.Replaced || replaces)
	o.Notes.Pending = o.Proposal()
	ask, approval := d.language.Say(sayAsk, d.message(o, seen), o.Action.Command()), Approval(d.file, o)
	d.toAsk = append(d.toAsk, question{o.ID, ask})
	report(o, AwaitingApproval, ask+" "+approval.HowToAnswer(d.language, d.Announcer.AsksForReplies()))
}

func (p *pass) askNow(ctx context.Context, q question, total *Report) error {
	yes, err := p.Confirm(text.Inert(q.text))
	if err != nil {
		return err
	}
	total.Events = slices.DeleteFunc(total.Events, func(e Event) bool {
		return e.ID == q.id && e.Project == p.first.Project && e.Outcome == AwaitingApproval
	})
	one := p.Checker
	one.Stores, one.IsGuessed = []store.Store{p.first.Store}, false
	report, err := one.Answer(ctx, AnswerRequest{Which: q.id, Approve: yes})
	total.add(report)
	return err
}

// AnswerRequest approves or declines a pending action.
type AnswerRequest struct {
	Which   string `json:"which" jsonschema:"the obligation's id"`
	Approve bool   `json:"approve" jsonschema:"true runs the action, and false declines it"`
	Code    string `json:"code,omitempty" jsonschema:"from the latest request for approval; needed if the action has changed since the first"`
}

// Answer runs an approved action if its condition still holds, or drops one that is declined.
func (c Checker) Answer(ctx context.Context, answer AnswerRequest) (report Report, err error) {
	found, err := c.Find(answer.Which)
	if err != nil {
		return report, err
	}
	o := found.Entry
	switch {
	case o == nil || o.Status != store.Active || o.Notes.Pending == "":
		return report, fmt.Errorf("%s has no pending approval", answer.Which)
	case o.Err != nil:
		return report, o.Err
	case !o.AwaitsApproval():
		return report, fmt.Errorf("%s has changed since approval was asked for, so nothing was run; `obligations-check check %[1]s` asks again", o.ID)
	case answer.Approve && answer.Code != o.Code() && (answer.Code != "" || o.Notes.Replaced):
		return report, fmt.Errorf("%s has changed since it was first asked about, so nothing was run; to run the skill %s, add --code %s", o.ID, o.Action.Command(), o.Code())
	case answer.Approve && len(c.Settings.SkillCommand) == 0:
		return report, ErrNoSkillCommand
	case c.DryRun:
		d := decision{file: found.File}
		d.record(o, AwaitingApproval, "Nothing was written or run. The pending action is the skill "+o.Action.Command()+".")
		return d.Report, nil
	}
	p := &pass{Checker: c, first: found.File}
	if answer.Approve {
		p = c.observe(ctx, []*store.File{found.File}, o.ID)[0]
		if err := p.perform(ctx, []string{o.ID}, true, &report); err != nil || report.Fired > 0 {
			return report, err
		}
		if report.Failed > 0 {
			return report, errors.New("the condition could not be checked again, so nothing was run; the approval is still pending")
		}
	}
	d, err := p.commit(ctx, func(d *decision) error { return d.dismiss(o.ID, !answer.Approve) })
	report.add(d.Report)
	return report, err
}

// dismiss drops a pending approval. A refusal counts as a fire, so that the question is not asked again until the
// cooldown is over.
func (d *decision) dismiss(id string, declined bool) error {
	o := d.file.Find(id)
	if o == nil || o.Notes.Pending == "" {
		return fmt.Errorf("%s has no pending approval", id)
	}
	o.Notes.Pending, o.Notes.Replaced = "", false
	if declined {
		o.SetFired(o.FiredCount+1, d.file.Now)
		d.record(o, Declined, "Declined. Nothing was run.")
	} else {
		d.record(o, Withdrawn, "Nothing was run: "+whyNotRun(o, d.file.Now)+".")
	}
	return nil
}

func whyNotRun(o *store.Obligation, now time.Time) string {
	switch hold := o.Hold(now); {
	case o.Status != store.Active:
		return "it is " + string(o.Status)
	case hold == store.CoolingDown:
		return "cooling down"
	case hold == store.Superseded:
		return "superseded by " + o.Newer.ID
	case hold == store.NotBegun:
		return "not yet begun"
	case hold == store.BetweenSlots:
		return "waiting for its next slot"
	}
	return "its condition no longer holds"
}
