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
	"keeptime/internal/obligation/condition"
	"keeptime/internal/obligation/store"
)

const skillTimeout = 5 * time.Minute

// actionLock is held while one of a store's actions runs. It is not the store's lock, so an action can edit the store.
func actionLock(f *store.File) string { return f.Beside(".acting.lock") }

// perform runs the skills of obligations, one after the other and each at most once: a fire is recorded first, and
// taken back only if the skill is seen to fail. One edit of the store records the end of a skill and the next one's fire.
func (p *pass) perform(ctx context.Context, ids []string, approved bool, total *Report) error {
	if len(ids) == 0 {
		return nil
	}
	unlock, err := safefile.Lock(ctx, actionLock(p.first), safefile.LockWait)
	if errors.Is(err, safefile.ErrLocked) && !approved {
		return nil // they are still due at the next pass
	} else if err != nil {
		return err
	}
	defer unlock()

	var ended *run
	for editing := ctx; ; editing = context.WithoutCancel(ctx) { // an outcome is recorded even after an interruption
		var started *run
		var rest []string
		d, err := p.commit(editing, func(d *decision) error {
			if ended != nil {
				d.finish(ended)
			}
			if started = nil; ctx.Err() == nil {
				started, rest = d.startFirst(ids, approved)
			}
			return nil
		})
		total.add(d.Report)
		if approved && ended != nil {
			err = errors.Join(err, ended.err)
		}
		if err != nil || started == nil {
			return err
		}
		started.err = p.runSkill(ctx, started.before)
		ended, ids = started, rest
	}
}

// run is a skill that has been started.
type run struct {
	before *store.Obligation // as it was before the fire was counted
	seen   condition.Observation
	err    error // how it ended
}

// startFirst starts the first of the skills that may run, and returns the ids that follow it.
func (d *decision) startFirst(ids []string, approved bool) (started *run, rest []string) {
	for i, id := range ids {
		if started := d.start(id, approved); started != nil {
			return started, ids[i+1:]
		}
	}
	return nil, nil
}

// start counts the fire of a skill that is still due and is permitted. Otherwise it returns nil.
func (d *decision) start(id string, approved bool) *run {
	o, first := d.file.Find(id), d.first.Find(id)
	if o == nil || first == nil || o.Status != store.Active || o.Err != nil {
		return nil
	}
	seen, due := d.evaluate(o)
	permitted := o.RunsUnasked() || approved && o.AwaitsApproval()
	triedByAnother := o.FiredCount != first.FiredCount || !o.Notes.FailedAt.Equal(first.Notes.FailedAt)
	if !due || !permitted || triedByAnother {
		return nil
	}
	started := &run{before: new(*o), seen: seen}
	o.SetFired(o.FiredCount+1, d.file.Now)
	o.Notes.Running = o.FiredCount
	return started
}

// finish records how a skill ended.
func (d *decision) finish(started *run) {
	before, runErr, now := started.before, started.err, d.file.Now
	o := d.file.Find(before.ID)
	if o == nil { // it was deleted meanwhile, so these changes are saved nowhere
		o = new(*before)
	}
	o.Notes.Running = 0
	if runErr != nil {
		if now.Sub(o.Notes.WarnedAt) >= text.Day || clock.InFuture(o.Notes.WarnedAt, now) {
			o.Notes.WarnedAt = now
		}
		d.cannotRun(o, runErr.Error())
		o.Notes.FailedAt = now
		// A skill that was cut short may have done its work, so it keeps its cooldown.
		if exit, ok := errors.AsType[*exec.ExitError](runErr); ok && exit.Exited() || errors.Is(runErr, child.ErrNotStarted) {
			o.SetFired(before.FiredCount, before.LastFired)
		} else {
			o.SetFired(before.FiredCount, now)
		}
		return
	}
	d.Fired++
	d.tell(before, Fired, d.language.Say(sayRan, d.message(before, started.seen), before.Action.Command()))
	o.Notes = store.Notes{Evaluated: o.Notes.Evaluated, Result: o.Notes.Result, Outage: o.Notes.Outage, Arrived: o.Notes.Arrived}
	if o.Status != store.Active {
		return
	}
	if o.Condition.Key() == before.Condition.Key() {
		o.SetBaselines(started.seen, true)
	}
	if started.seen.HasEnded() {
		d.close(o, store.Resolved, started.seen.Ended)
	}
}

// reportInterruption reports an action whose runner died. It is not run again: it may have done its work.
func (d *decision) reportInterruption(o *store.Obligation) {
	if o.Notes.Running == 0 || safefile.IsLocked(actionLock(d.file)) {
		return
	}
	if o.Notes.Running == o.FiredCount { // else it died before the fire was recorded, and so before the action began
		d.tell(o, Interrupted, d.language.Say(sayInterrupted, o.Name))
	}
	o.Notes.Running = 0
}

func (p *pass) runSkill(ctx context.Context, o *store.Obligation) error {
	fill := strings.NewReplacer("{skill}", o.Action.Skill, "{args}", strings.Join(o.Action.Args, " "))
	command := child.Command{Timeout: skillTimeout, Dir: o.Condition.Checkout.Dir}
	for i, word := range p.Settings.SkillCommand {
		if word == "{args}" && i > 0 {
			command.Argv = append(command.Argv, o.Action.Args...)
		} else {
			command.Argv = append(command.Argv, fill.Replace(word))
		}
	}
	result, err := child.Run(ctx, command)
	if err != nil {
		return result.Explain(err)
	}
	return nil
}
