package obligation

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"time"

	"keeptime/internal/base/child"
	"keeptime/internal/base/clock"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
)

const skillTimeout = 5 * time.Minute

// actionLock is held while one of the store's actions runs. It is not the store's lock, so an action can edit the store.
func (s Store) actionLock() string { return s.beside(".acting.lock") }

// performAll runs the skills of these obligations, one after the other.
func (p *pass) performAll(ctx context.Context, ids []string, approved bool, total *report) error {
	store := &series{Store: p.first.Store, now: p.first.now}
	var failures []error
	for _, id := range ids {
		failures = append(failures, p.perform(ctx, store, id, approved, total))
	}
	return errors.Join(append(failures, store.finish(context.WithoutCancel(ctx)))...)
}

// perform runs an obligation's skill at most once: the fire is recorded first, and taken back only if the skill is
// seen to fail.
func (p *pass) perform(ctx context.Context, store *series, id string, approved bool, total *report) error {
	unlock, err := safefile.Lock(ctx, store.actionLock(), safefile.LockWait)
	if errors.Is(err, safefile.ErrLocked) && !approved {
		return nil // it is still due at the next pass
	} else if err != nil {
		return err
	}
	defer unlock()

	var before *obligation
	var seen observation
	var r report
	err = store.change(ctx, func(l *ledger) error {
		before = nil
		r = report{}
		o := l.find(id)
		if o == nil || p.first.find(id) == nil || o.status != active || o.err != nil || ctx.Err() != nil {
			return nil
		}
		var due bool
		seen, due = p.evaluate(l, o, l.newest(), &r)
		permitted := o.action.kind == invokeSkill && o.gate == gateAutonomous || approved && l.memory.Notes[id].Pending == o.proposal()
		triedByAnother := o.firedCount != p.first.find(id).firedCount || !l.memory.Notes[id].FailedAt.Equal(p.first.memory.Notes[id].FailedAt)
		if !due || !permitted || triedByAnother {
			return p.announce(ctx, r) // evaluate may have closed it
		}
		before = new(*o)
		l.startFire(o)
		return nil
	})
	if err != nil || before == nil {
		total.add(r)
		return err
	}

	runErr := p.runSkill(ctx, before)
	// The outcome is recorded even if the command has been interrupted.
	uncancelled := context.WithoutCancel(ctx)
	err = store.change(uncancelled, func(l *ledger) error {
		r = report{}
		p.finishRun(l, before, seen, runErr, &r)
		return p.announce(uncancelled, r)
	})
	total.add(r)
	if approved {
		return errors.Join(err, runErr)
	}
	return err
}

// finishRun records how a skill ended. before is the obligation as it was before the fire was counted.
func (p *pass) finishRun(l *ledger, before *obligation, seen observation, runErr error, r *report) {
	o := l.find(before.id)
	l.note(before.id, func(n *notes) { n.Running, n.FailedAt = 0, time.Time{} })
	if runErr == nil {
		r.Fired++
		if o != nil && o.status == active && o.condition.key() == before.condition.key() {
			o.remember(seen, true)
		}
		r.tell(l, before, "fired", l.language.Say(sayRan, before.message(seen), before.action.command()))
		l.note(before.id, func(n *notes) { n.Pending, n.Replaced = "", false })
		l.note(before.id, func(n *notes) { n.Failure, n.WordedAt = "", time.Time{} })
		if o != nil && o.status == active && seen.ended != "" {
			closeAs(l, o, resolved, seen.ended, r)
		}
		return
	}
	r.cannotRun(before, p.wordFailure(l, before.id, runErr))
	l.note(before.id, func(n *notes) { n.FailedAt = l.now })
	if o == nil {
		return
	}
	// A skill that was cut short may have done its work, so it keeps its cooldown.
	if exit, ok := errors.AsType[*exec.ExitError](runErr); ok && exit.Exited() || errors.Is(runErr, child.ErrNotStarted) {
		o.setFired(before.firedCount, before.lastFired)
		l.note(before.id, func(n *notes) { n.Unwritten = fire{} })
	} else {
		o.setFired(before.firedCount, l.now)
	}
}

// wordFailure says why an action failed. Scheduled checks keep one wording for a day: a skill may print something new
// at every retry, and the owner is told of each new wording.
func (p *pass) wordFailure(l *ledger, id string, runErr error) string {
	if !p.Announcer.Active {
		return runErr.Error()
	}
	l.note(id, func(n *notes) {
		if l.now.Sub(n.WordedAt) >= text.Day || clock.InFuture(n.WordedAt, l.now) {
			n.Failure = text.Steady(runErr.Error())
			n.WordedAt = l.now
		}
	})
	return l.memory.Notes[id].Failure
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
