// Package tick runs one job on a host that only wakes it, such as cron. It supplies what that host lacks: the job's
// own zone, a lock, a time limit, a history and delivery.
package tick

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/child"
	"keeptime/internal/base/clock"
	"keeptime/internal/base/safefile"
	"keeptime/internal/cli"
	"keeptime/internal/schedule"
	"keeptime/internal/workspace"
)

const outputLimit = 256 << 10

// Ticker runs jobs. It is the adapters.Executor of every host that only wakes them.
type Ticker struct {
	Clock  clock.Clock
	Policy Policy // may be nil

	installed map[string]map[string]time.Time // by workspace, then key
}

// Tick runs the job if one of its slots is due. For a job that delivers, it then sends what the outbox holds.
func (t *Ticker) Tick(ctx context.Context, job adapters.Job, dryRun bool) (cli.Result, error) {
	result := cli.Result{Status: "not-due", Summary: job.Key + " is not due."}
	slot, isDue, err := t.dueSlot(job)
	switch {
	case dryRun && !slot.IsZero():
		return cli.Result{Status: "due", Summary: job.Key + " is due, and would run."}, nil
	case dryRun || err != nil:
		return result, err
	}
	var run *adapters.Run
	if !slot.IsZero() {
		run, err = t.run(ctx, job, slot, os.Environ(), isDue)
	}
	if run == nil {
		failure, flushErr := t.flush(ctx, job)
		if failure != "" {
			result.Warnings = []string{"a message still waits: " + failure}
		}
		return result, errors.Join(err, flushErr)
	}
	result = cli.Result{Status: string(run.Outcome), Data: struct {
		Run *adapters.Run `json:"run"`
	}{run}}
	if run.DeliveryError != "" {
		err = errors.Join(err, fmt.Errorf("%s: its message is kept, and will be tried again: %s", job.Key, run.DeliveryError))
	}
	if run.Outcome.Bad() {
		return result, errors.Join(errors.New(strings.TrimSpace(job.Key+" "+run.String()+"\n"+run.Output)), err)
	}
	result.Summary = job.Key + " " + run.String() + "."
	return result, err
}

// dueSlot returns the slot that looks due, or the zero time, and the test to repeat under the history's lock.
func (t *Ticker) dueSlot(job adapters.Job) (slot time.Time, isDue func(*history) bool, err error) {
	s, err := schedule.Parse(job.Cron, job.Zone)
	if err != nil {
		return time.Time{}, nil, fmt.Errorf("%s: %w; `reconcile apply` repairs the line", job.Key, err)
	}
	now := t.Clock.Now()
	slot = recentSlot(s, now, job.CatchUp)
	if slot.IsZero() {
		return slot, nil, nil
	}
	isDue = func(h *history) bool { return h.due(slot, now, func() time.Time { return t.since(job) }) }
	h, err := historyOf(job).Load()
	if err == nil && !isDue(&h) || !onTime(slot, now) && (err != nil || t.policy().Postpones(job, now)) {
		return time.Time{}, nil, err
	}
	return slot, isDue, nil
}

// run returns no run if, under the lock, the slot turns out not to be due. A run may come with an error in keeping
// its record: a job that would free a full disk must not be stopped by one.
func (t *Ticker) run(ctx context.Context, job adapters.Job, slot time.Time, env []string, isDue func(*history) bool) (*adapters.Run, error) {
	if !safefile.Exists(job.Workspace) {
		return nil, fmt.Errorf("%s: its workspace %s is gone; run `reconcile apply` from where it is now, or delete this crontab line", job.Key, job.Workspace)
	}
	claim, err := t.claim(ctx, job, slot, isDue)
	defer claim.unlock()
	switch {
	case claim.run.Outcome == adapters.Skipped:
		return &claim.run, err
	case claim.run.Outcome != adapters.Running:
		return nil, err
	}
	policyErr := t.policy().BeforeRun(ctx, job, t.Clock.Now())
	run, output := t.execute(ctx, job, env)
	// The message and the record are due even when we have been told to stop. If the message cannot be kept, the
	// record stays unfinished, and so the next run takes back the notices that it carried.
	lasting := context.WithoutCancel(ctx)
	if keepErr := keep(lasting, job, output, run.Started); keepErr != nil {
		return &run, errors.Join(err, keepErr)
	}
	if err == nil {
		err = historyOf(job).Update(lasting, func(h *history) error {
			if r := h.unfinished(); r != nil {
				r.Run = run
			}
			return nil
		})
	}
	claim.unlock()
	failure, flushErr := t.flush(ctx, job)
	run.DeliveryError = failure
	return &run, errors.Join(err, cmp.Or(policyErr, flushErr))
}

// claim is the right to run: its outcome is Running if it was won, Skipped if the job is still running, and empty
// if there is nothing to do.
type claim struct {
	run    adapters.Run
	unlock func()
}

// claim records the slot as served before the job starts, so that a crash cannot make it run twice.
func (t *Ticker) claim(ctx context.Context, job adapters.Job, slot time.Time, isDue func(*history) bool) (claim, error) {
	c := claim{unlock: func() {}}
	take := func() {
		c.run = adapters.Run{Started: t.Clock.Now(), Outcome: adapters.Running}
		// The short wait outlasts a status query, which holds the lock for an instant.
		if unlock, err := safefile.Lock(ctx, runLock(job), 50*time.Millisecond); err == nil {
			c.unlock = unlock
		} else if errors.Is(err, safefile.ErrLocked) {
			c.run.Outcome, c.run.Error = adapters.Skipped, "its previous run is still going"
		}
	}
	err := historyOf(job).Update(ctx, func(h *history) error {
		if !isDue(h) {
			return nil
		}
		take()
		if stale := h.unfinished(); stale != nil && c.run.Outcome == adapters.Running {
			if err := recall(ctx, job, stale.Started); err != nil {
				return err
			}
			stale.markInterrupted()
		}
		if !slot.IsZero() {
			h.LastSlot = slot
		}
		h.add(record{Run: c.run, Slot: slot})
		return nil
	})
	if err == nil {
		return c, nil
	}
	// The history could not be saved, so later ticks cannot know that this slot ran. Run it only in its scheduled minute.
	switch unrecorded := slot.IsZero() || onTime(slot, t.Clock.Now()); {
	case !unrecorded || errors.Is(err, safefile.ErrLocked):
		c.run = adapters.Run{}
	case c.run.Outcome == "":
		take()
	}
	return c, fmt.Errorf("%s: cannot keep its history: %w", job.Key, err)
}

func (t *Ticker) execute(ctx context.Context, job adapters.Job, env []string) (adapters.Run, child.Result) {
	for name, value := range job.Env {
		env = append(env, name+"="+value)
	}
	env = append(env, workspace.EnvWorkspace+"="+job.Workspace, workspace.EnvJob+"="+job.Key)
	if fixed := t.Clock.Fixed; !fixed.IsZero() {
		env = append(env, "KEEPTIME_NOW="+fixed.Format(time.RFC3339))
	}
	run, began := adapters.Run{Started: t.Clock.Now(), Outcome: adapters.OK}, time.Now()
	result, err := child.Run(ctx, child.Command{Argv: job.Command, Dir: job.Dir, Env: env, Timeout: job.Timeout, Limit: outputLimit})
	run.DurationMS, run.ExitCode, run.Output = time.Since(began).Milliseconds(), result.ExitCode, result.Tail
	switch {
	case result.Stragglers:
		run.Error = "what it left running in the background was killed"
		return run, result
	case err == nil:
		return run, result
	case errors.Is(err, child.ErrTimeout):
		run.Outcome = adapters.TimedOut
	case errors.Is(err, child.ErrNotStarted):
		run.Outcome = adapters.NotStarted
	case ctx.Err() != nil:
		run.Outcome = adapters.Interrupted
	default:
		run.Outcome = adapters.Failed
	}
	run.Error = err.Error()
	return run, result
}

// since is when the job got its present schedule, or the zero time if that is not known.
func (t *Ticker) since(job adapters.Job) time.Time {
	if _, read := t.installed[job.Workspace]; !read {
		record, _ := workspace.Dir(job.Workspace).Installed().Load() // plan and heartbeat report a damaged one
		t.installed = map[string]map[string]time.Time{job.Workspace: record.Since}
	}
	return t.installed[job.Workspace][job.Key]
}
