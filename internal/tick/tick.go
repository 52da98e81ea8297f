// Package tick runs one job on a host that only wakes it, such as cron. It supplies what that host lacks: the job's
// own zone, a lock, a time limit, retries, a history, alerts and delivery. A full scheduler calls it too, for a job
// that uses any of the things that it lacks.
package tick

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"keeptime/adapters"
	"keeptime/internal/alert"
	"keeptime/internal/base/clock"
	"keeptime/internal/base/safefile"
	"keeptime/internal/config"
	"keeptime/internal/delivery"
	"keeptime/internal/schedule"
	"keeptime/internal/state"
	"keeptime/internal/tick/args"
	"keeptime/internal/workspace"
)

// Ticker runs jobs. It is the adapters.Executor of every host that only wakes them.
type Ticker struct {
	Clock  clock.Clock
	Policy Policy // may be nil
	// Queue returns the courier of a workspace. If it is nil, the channels of the last apply serve.
	Queue func(workspace.Dir) delivery.Queue

	// These two are read once for each workspace, since `status` asks about every job.
	since   map[string]map[string]time.Time
	waiting map[string][]delivery.Message
	reading sync.Mutex // guards them in stateOf
}

// Ticked says what one call did.
type Ticked struct {
	Due    bool
	Paused bool
	Run    *adapters.Run // nil if the job did not run
	// Message is what the run has to say to the job's destination, or "".
	Message string
	// Silent is true if the command printed exactly NO_REPLY, to say that nothing may be sent.
	Silent bool
	// LeftToAlert is true if the run failed with no Message, and the job's alerts tell its destination of that.
	LeftToAlert bool
	// Output is all that a job with MailOutput printed, on both streams.
	Output string
	// Stdout and Stderr are what the last attempt printed. Of a long Stderr, only the end is kept.
	Stdout, Stderr string
	// Alert is one that has no channel, and that the host should mail, or "".
	Alert string
	// Unsent is why an earlier message of this job still waits, or "".
	Unsent string
}

// Tick runs the job if one of its slots is due. For a job that delivers or alerts, it then sends what is waiting. A
// job that fails is a Run, not an error.
func (t *Ticker) Tick(ctx context.Context, job adapters.Job, dryRun bool) (Ticked, error) {
	if job.EarlierDefaults {
		cfg, _ := config.Load(workspace.Dir(job.Workspace)) // nil while keeptime.yaml is half edited
		job = cfg.WithTodaysDefaults(job)
	}
	slots, err := slotsOf(job)
	if err != nil {
		return Ticked{}, fmt.Errorf("%s: %w; `reconcile apply` repairs the line", job.Key, err)
	}
	now := t.Clock.Now()
	slot := recentSlot(slots, now, job.CatchUp)
	if slots.Cron.AtBoot() { // cron calls such a line at no other time
		slot = now.Add(job.Offset.Truncate(time.Minute))
	}
	if isPaused(job, now) {
		return t.tickPaused(ctx, job, !slot.IsZero() && onTime(slot, now), dryRun)
	}
	isDue := func(h *history) bool {
		return slots.Cron.AtBoot() || !slot.IsZero() && h.due(slot, now, t.installedAt(job)) && (onTime(slot, now) || !t.policy().Postpones(job, now))
	}
	h, loadErr := loadHistory(job, now)
	due := isDue(&h)
	if dryRun {
		return Ticked{Due: due}, nil
	}
	if !safefile.Exists(job.Workspace) {
		if !due {
			return Ticked{}, nil
		}
		return Ticked{}, workspaceGone(job)
	}

	forMail, tidyErr := t.tidy(ctx, job, slots, h)
	if due {
		if err := waitForOffset(ctx, job, slot, now); err != nil {
			return Ticked{Alert: forMail}, errors.Join(tidyErr, err)
		}
		wakesItself := os.Getenv(args.EnvSelfWake) != "" && !slots.Cron.AtBoot()
		ticked, err := t.run(ctx, job, start{slot: slot, isDue: isDue, env: hostEnv(), sends: true, wakesItself: wakesItself})
		if ticked.Run == nil || ticked.Run.Outcome == adapters.Skipped { // or else the run has overtaken that news
			ticked.Alert = forMail
		}
		return ticked, errors.Join(tidyErr, err)
	}
	if loadErr != nil && !slot.After(unrecordedSlot(job).Time()) {
		loadErr = nil // no slot is held back by it, and the last run has reported it
	}
	unsent, err := t.flush(ctx, job, false)
	return Ticked{Alert: forMail, Unsent: unsent}, errors.Join(loadErr, tidyErr, err)
}

// Exec runs the job now, for a host that has decided that it is due. That host delivers the Message. It runs only so
// many jobs at once, so no other job can be relied on to tell that this one hangs.
func (t *Ticker) Exec(ctx context.Context, job adapters.Job) (Ticked, error) {
	return t.runNow(ctx, job, start{env: os.Environ(), wakesItself: true, deliversTo: os.Getenv(workspace.EnvDeliversTo)})
}

func (t *Ticker) runNow(ctx context.Context, job adapters.Job, how start) (Ticked, error) {
	if !safefile.Exists(job.Workspace) {
		return Ticked{}, workspaceGone(job)
	}
	tidyErr := t.tidyRuns(ctx, job)
	how.isDue = func(*history) bool { return true }
	ticked, err := t.run(ctx, job, how)
	return ticked, errors.Join(tidyErr, err)
}

func workspaceGone(job adapters.Job) error {
	return fmt.Errorf("%s: its workspace %s is gone; run `reconcile apply` from where it is now, or delete this job from its host", job.Key, job.Workspace)
}

// tidy catches up with what has happened since the last call: a run that was killed, slots that were missed, a clock
// that was set back, and an alert that was never queued. With a zero schedule, it looks for no missed slots.
// It returns an alert that the host should mail.
func (t *Ticker) tidy(ctx context.Context, job adapters.Job, slots schedule.Schedule, h history) (forMail string, err error) {
	now := t.Clock.Now()
	change := func(h *history) (changed bool) {
		changed = h.forgetFuture(now)
		if r := h.unfinished(); r != nil && !runLock(job).IsLocked() {
			h.finish(r, interrupted(r.Run))
			changed = true
		}
		if slots.Zone != nil && h.recordMissed(slots, now, job.CatchUp, t.installedAt(job)) {
			changed = true
		}
		return changed
	}
	if change(&h) {
		if h, err = updateHistory(ctx, job, now, func(current *history) { change(current) }); err != nil {
			return "", err // a run that looks killed may only have been unable to record its end, so nobody is alerted
		}
	}
	state := h.state()
	if last := state.Last; last != nil && last.Outcome == adapters.Interrupted && now.Sub(last.Started).Abs() > job.LongestRun() {
		endLeftovers(job)
	}
	return alert.Update(ctx, t.courier(job), job, state)
}

// tidyRuns is tidy for a caller that is owed no slots, and has no mail.
func (t *Ticker) tidyRuns(ctx context.Context, job adapters.Job) error {
	h, _ := loadHistory(job, t.Clock.Now()) // a run and `status` report damage
	_, err := t.tidy(ctx, job, schedule.Schedule{}, h)
	return err
}

// endLeftovers applies the time limit to the processes of a run whose tick was killed.
func endLeftovers(job adapters.Job) {
	if tracker(job).Alive() && !runLock(job).IsLocked() {
		tracker(job).Kill(KillAfter(job))
	}
}

func (t *Ticker) courier(job adapters.Job) delivery.Queue {
	dir := workspace.Dir(job.Workspace)
	if t.Queue == nil {
		return delivery.Queue{Dir: dir, Clock: t.Clock}
	}
	return t.Queue(dir)
}

// installedAt is when the job got its present schedule or came out of a pause, or the zero time if that is not known.
func (t *Ticker) installedAt(job adapters.Job) time.Time {
	if _, read := t.since[job.Workspace]; !read {
		t.since = map[string]map[string]time.Time{job.Workspace: state.LastApply(workspace.Dir(job.Workspace)).Since}
	}
	since := t.since[job.Workspace][job.Key]
	if end := pauseEnd(job); end.After(since) {
		return end
	}
	return since
}

// hostEnv is what the host set for the job, without the traces of the shell through which it started us.
func hostEnv() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "SHLVL=") || strings.HasPrefix(variable, "_=") || strings.HasPrefix(variable, args.EnvSelfWake+"=")
	})
}
