package tick

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/alert"
	"keeptime/internal/base/envfile"
	"keeptime/internal/delivery"
	"keeptime/internal/owner"
	"keeptime/internal/workspace"
)

// start says how a run comes about.
type start struct {
	slot  time.Time           // zero unless the run is for a slot
	isDue func(*history) bool // asked again under the history's lock
	env   []string
	// sends is true if the job's output goes through the queue, and false if its host delivers it.
	sends bool
	// byHand is true if a person is waiting for the result.
	byHand bool
	// wakesItself is true if the host starts no other tick during the run.
	wakesItself bool
	// deliversTo is the digest of the destination to which the host delivers the output, or "".
	deliversTo string
}

// run takes the job through one run, from the claim to the alert. An error in keeping its records does not stop it.
func (t *Ticker) run(ctx context.Context, job adapters.Job, how start) (Ticked, error) {
	claim, historyErr := t.claim(ctx, job, how)
	defer claim.unlock()
	if claim.run.Outcome == "" {
		return Ticked{}, historyErr
	}
	ticked := Ticked{Due: true, Run: &claim.run}
	var problems []error
	if claim.run.Outcome == adapters.Running {
		stopWaking := t.keepWaking(ctx, job, how)
		ticked = t.supervise(ctx, job, how, claim.run.Started)
		problems = append(problems, stopWaking())
		run := *ticked.Run
		ticked.Message = messageFor(job, run, ticked.Stdout)
		ticked.Silent = strings.TrimSpace(ticked.Stdout) == delivery.NoReply

		// What follows has to happen even when this process has been told to stop.
		lasting := context.WithoutCancel(ctx)
		if how.sends {
			problems = append(problems, t.post(lasting, job, ticked.Message))
		}
		state, recordErr := t.record(lasting, job, run, how.slot)
		historyErr = cmp.Or(historyErr, recordErr)
		// One destination hears of a failure once: from the message if there is one, which ends with it, or else from the alert.
		courier, oneReader := t.courier(job), ctx.Err() == nil && run.Outcome.Bad() && alertsGoTo(job, how.deliversTo)
		courier.AlreadyTold = oneReader && ticked.Message != ""
		forMail, alertErr := alert.Update(lasting, courier, job, state)
		ticked.LeftToAlert = oneReader && ticked.Message == "" && alertErr == nil
		ticked.Alert, problems = forMail, append(problems, alertErr)
		claim.unlock()
	}
	var flushErr error
	ticked.Run.DeliveryError, flushErr = t.flush(ctx, job, how.byHand)
	return ticked, errors.Join(historyErr, errors.Join(problems...), flushErr)
}

// record puts the end of a run into the history, and returns the job's state.
func (t *Ticker) record(ctx context.Context, job adapters.Job, ended adapters.Run, slot time.Time) (adapters.State, error) {
	h, err := updateHistory(ctx, job, t.Clock.Now(), func(h *history) {
		if r := h.unfinished(); r == nil || !r.Started.Equal(ended.Started) { // its start could not be saved
			if h.LastSlot.After(slot) { // a later slot has been skipped meanwhile
				slot = time.Time{}
			}
			h.begin(entry{Run: adapters.Run{Outcome: adapters.Running}, Slot: slot})
		}
		h.finish(h.unfinished(), ended)
	})
	if err != nil { // failures cannot be counted, so one is enough
		return adapters.State{Last: &ended, Failures: max(1, job.AlertAfter)}, err
	}
	return h.state(), nil
}

// claim is the right to run. Its outcome is Running if it was won, Skipped if the job is still running, and empty if
// there is nothing to do.
type claim struct {
	run    adapters.Run
	unlock func()
}

// claim records the slot as served before the job starts, so that a crash cannot make it run twice.
func (t *Ticker) claim(ctx context.Context, job adapters.Job, how start) (claim, error) {
	c, now := claim{unlock: func() {}}, t.Clock.Now()
	_, err := updateHistory(ctx, job, now, func(h *history) {
		if how.isDue(h) {
			c = t.lock(ctx, job)
			h.begin(entry{Run: c.run, Slot: how.slot})
		}
	})
	if errors.Is(err, errForgotten) && !onTime(how.slot, now) { // an earlier tick may have run it, and forgotten too
		c.run = adapters.Run{}
	}
	return c, err
}

// lock makes sure that no other copy of the job runs.
func (t *Ticker) lock(ctx context.Context, job adapters.Job) claim {
	c := claim{adapters.Run{Started: t.Clock.Now(), Outcome: adapters.Running}, func() {}}
	// The short wait outlasts a status query, which holds the lock for an instant.
	unlock, err := runLock(job).Lock(ctx, 50*time.Millisecond)
	switch {
	case err != nil:
		c.run.Outcome, c.run.Error = adapters.Skipped, stillGoing
	case tracker(job).Alive():
		unlock()
		c.run.Outcome, c.run.Error = adapters.Skipped, "processes of its previous run are still going"
	default:
		c.unlock = unlock
	}
	return c
}

// shortestSecret keeps values such as 1, true and 5432 from being hidden wherever they appear in a job's output.
const shortestSecret = 6

// environment returns the job's variables, of which the last with a name counts, and the values to hide in its output.
func (t *Ticker) environment(job adapters.Job, how start) (env, secrets []string, err error) {
	env = slices.Clone(how.env)
	for _, file := range job.EnvFiles {
		variables, err := envfile.Read(file, slices.Concat(env, t.ownVariables(job, how)))
		if err != nil {
			return nil, nil, err
		}
		for name, value := range variables {
			env = append(env, name+"="+value)
			secrets = append(secrets, strings.Split(value, "\n")...)
		}
	}
	secrets = slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < shortestSecret })
	return append(env, t.ownVariables(job, how)...), secrets, nil
}

// ownVariables are those that the job declares, and those that Keeptime adds.
func (t *Ticker) ownVariables(job adapters.Job, how start) (env []string) {
	for name, value := range job.Env {
		env = append(env, name+"="+value)
	}
	env = append(env, workspace.EnvWorkspace+"="+job.Workspace, workspace.EnvJob+"="+job.Key)
	if how.sends && delivers(job) {
		env = append(env, delivery.TickEnv(job.Delivery))
	}
	if alert.Destination(job.Supervision, owner.HasChannel(workspace.Dir(job.Workspace))).Owner {
		env = append(env, workspace.EnvAlertsOwner+"=1")
	}
	if how.sends || !job.Native.Inherit { // or else exec passes it on to the host
		env = append(env, workspace.EnvStderrKept+"="+job.Key)
	}
	if fixed := t.Clock.Fixed; !fixed.IsZero() {
		env = append(env, "KEEPTIME_NOW="+fixed.Format(time.RFC3339))
	}
	return env
}
