package obligation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/child"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
)

const skillTimeout = 5 * time.Minute

// actingLock is held while one of the store's actions runs. The store itself stays free, also for the action.
func (s Store) actingLock() string { return s.beside(".acting.lock") }

// perform runs an obligation's skill at most once: the fire is recorded first, and taken back only if the skill is
// seen to fail.
func (p *pass) perform(ctx context.Context, id string, approved bool, total *report) error {
	store, now := p.first.Store, p.first.now
	unlock, err := safefile.Lock(ctx, store.actingLock(), safefile.LockWait)
	if errors.Is(err, safefile.ErrLocked) && !approved {
		return nil // it is still due at the next pass
	} else if err != nil {
		return err
	}
	defer unlock()

	var before *obligation
	var seen observation
	var r report
	err = store.edit(ctx, now, false, func(l *ledger) error {
		before, r = nil, report{}
		o := l.find(id)
		if o == nil || p.first.find(id) == nil || o.status != active || o.err != nil || ctx.Err() != nil {
			return nil
		}
		var due bool
		seen, due = p.evaluate(l, o, l.newest(), &r)
		permitted := o.action.kind == invokeSkill && o.gate == gateAutonomous || approved && l.memory.Notes[id].Pending == o.proposal()
		if !due || !permitted || o.firedCount != p.first.find(id).firedCount || !l.memory.Notes[id].FailedAt.Equal(p.first.memory.Notes[id].FailedAt) {
			return nil
		}
		before = new(*o)
		o.setFired(o.firedCount+1, now)
		l.note(id, func(n *notes) { n.Running = o.firedCount })
		return nil
	})
	if err != nil || before == nil {
		total.add(r)
		return err
	}

	runErr := p.runSkill(ctx, before)
	lasting := context.WithoutCancel(ctx)
	err = store.edit(lasting, now, false, func(l *ledger) error {
		r = report{}
		finishRun(l, before, seen, runErr, &r)
		return p.Announcer.Tell(lasting, r.notices...)
	})
	if total.add(r); approved {
		return errors.Join(err, runErr)
	}
	return err
}

func finishRun(l *ledger, before *obligation, seen observation, runErr error, r *report) {
	o := l.find(before.id)
	l.note(before.id, func(n *notes) { n.Running, n.FailedAt = 0, time.Time{} })
	if runErr == nil {
		r.Fired++
		r.tell(l, before, "fired", fmt.Sprintf("%s\nRan %s.", before.message(seen), before.action))
		l.note(before.id, func(n *notes) { n.Pending, n.Replaced = "", false })
		if o != nil && o.status == active && seen.ended != "" {
			end(l, o, resolved, seen.ended, r)
		}
		return
	}
	r.cannotRun(before, runErr)
	l.note(before.id, func(n *notes) { n.FailedAt = l.now })
	if o == nil {
		return
	}
	// A skill that was cut short may have done its work, so it keeps its cooldown.
	if exit, ok := errors.AsType[*exec.ExitError](runErr); ok && exit.Exited() || errors.Is(runErr, child.ErrNotStarted) {
		o.setFired(before.firedCount, before.lastFired)
	} else {
		o.setFired(before.firedCount, l.now)
	}
}

func (p *pass) runSkill(ctx context.Context, o *obligation) error {
	fill := strings.NewReplacer("{skill}", o.action.skill, "{args}", strings.Join(o.action.args, " "))
	command := child.Command{Timeout: skillTimeout}
	for i, word := range p.Settings.SkillCommand {
		if word == "{args}" && i > 0 {
			command.Argv = append(command.Argv, o.action.args...)
		} else {
			command.Argv = append(command.Argv, fill.Replace(word))
		}
	}
	command.Dir = o.condition.checkout.Dir
	result, err := child.Run(ctx, command)
	if err != nil {
		return result.Explain(err)
	}
	return nil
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
	one.Stores = []Store{p.first.Store}
	return one.answer(ctx, q.id, "", yes, total)
}

// Answer approves or declines a pending action.
func (w Watcher) Answer(ctx context.Context, id, code string, yes bool) (cli.Result, error) {
	var r report
	err := w.answer(ctx, id, code, yes, &r)
	result := r.result(false, err)
	if result.Summary = ""; err == nil {
		result.Summary, result.Details = strings.Join(result.Details, "\n"), nil
	}
	return result, err
}

func (w Watcher) answer(ctx context.Context, id, code string, yes bool, total *report) error {
	ledgers, loadErr := w.load()
	l, o, err := findOne(ledgers, id)
	switch {
	case err != nil:
		return errors.Join(loadErr, err)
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
	p, before := w.observe(ctx, []*ledger{l}, o.id)[0], *total
	if err := p.perform(ctx, o.id, true, total); err != nil || total.Fired > before.Fired {
		return err
	}
	if total.Failed > before.Failed {
		return errors.New("the condition could not be checked again, so nothing was run; the approval is still pending")
	}
	return w.dismiss(ctx, l, o.id, total, false)
}

// dismiss drops a pending approval. A refusal counts as a fire, so that the question rests for a cooldown.
func (w Watcher) dismiss(ctx context.Context, first *ledger, id string, total *report, declined bool) error {
	var r report
	err := first.edit(ctx, first.now, false, func(l *ledger) error {
		o := l.find(id)
		if r = (report{}); o == nil || l.memory.Notes[id].Pending == "" {
			return fmt.Errorf("%s has no pending approval", id)
		}
		l.note(id, func(n *notes) { n.Pending, n.Replaced = "", false })
		if declined {
			o.setFired(o.firedCount+1, l.now)
			r.record(l, o, "declined", "Declined. Nothing was run.")
		} else {
			why := cmp.Or(resting(o, l.newest(), l.now), "its condition no longer holds")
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
