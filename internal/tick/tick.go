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
	"time"

	"keeptime/adapters"
	"keeptime/internal/alert"
	"keeptime/internal/base/clock"
	"keeptime/internal/base/safefile"
	"keeptime/internal/config"
	"keeptime/internal/delivery"
	"keeptime/internal/state"
	"keeptime/internal/tick/args"
	"keeptime/internal/workspace"
)

// Ticker runs jobs. It is the adapters.Executor of every host that only wakes them.
type Ticker struct {
	Clock  clock.Clock
	Policy Policy // may be nil
	// Queue returns the queue of a workspace. If it is nil, the channels of the last apply serve.
	Queue func(workspace.Dir) delivery.Queue

	// These two are read once for each workspace, since `status` asks about every job.
	applied cache[state.Installed]
	waiting cache[[]delivery.Message]
}

// Policy lets a feature add rules for its own jobs, of which this package knows nothing.
type Policy interface {
	// Postpones reports whether a slot that is already late should wait still longer.
	Postpones(job adapters.Job, now time.Time) bool
}

// Decision is what a tick found out about its job.
type Decision int

// The decisions.
const (
	NotDue Decision = iota
	Due
	Paused
	Retired // the whole workspace is
)

// Ticked says what one call did.
type Ticked struct {
	Decision Decision
	Run      *adapters.Run // nil if the job did not run
	Printed  Printed
	// Message is what the run has to say to the job's destination, or "".
	Message string
	// Alert is one that has no channel, and that the host should mail, or "".
	Alert string
	// Unsent is why a message of this job still waits, or "".
	Unsent string
	// WakeFollowers is true if the jobs that follow this one may have become due, and nobody else is about to start them.
	WakeFollowers bool
}

// Printed is the output of a run.
type Printed struct {
	// Stdout and Stderr are those of the last attempt. Of a long Stderr, only the end is kept.
	Stdout, Stderr string
	// Whole is all that a job with MailOutput printed, on both streams.
	Whole string
}

// Tick runs the job if one of its slots is due, and then sends what is waiting. A job that fails is a Run, not an error.
func (t *Ticker) Tick(ctx context.Context, job adapters.Job, dryRun bool) (Ticked, error) {
	if state.IsRetired(workspace.Dir(job.Workspace)) {
		return Ticked{Decision: Retired}, nil
	}
	if job.EarlierDefaults {
		cfg, _ := config.Load(workspace.Dir(job.Workspace)) // nil while keeptime.yaml is half edited
		job = cfg.WithTodaysDefaults(job)
	}
	j := t.gather(job)
	if j.slotsErr != nil {
		return Ticked{}, fmt.Errorf("%s: %w; `reconcile apply` repairs the line", job.Key, j.slotsErr)
	}

	// What is due?
	h, historyErr := j.loadHistory()
	slot := j.recentSlot(j.now)
	ticked := Ticked{Decision: j.decide(&h, slot)}
	var blocked error // damage is reported only when it holds a slot back
	switch {
	case j.pauseErr != nil && onTime(slot, j.now):
		blocked = fmt.Errorf("%s did not run: %w", job.Key, j.pauseErr)
	case ticked.Decision == NotDue && !slot.IsZero() && len(h.Runs) == 0 && h.Unrecorded.IsZero() && !dryRun:
		blocked = historyErr
	}
	if dryRun || ticked.Decision != Due && !safefile.Exists(job.Workspace) {
		return ticked, blocked
	}
	if err := j.checkWorkspace(); err != nil {
		return Ticked{}, err
	}

	// Catch up with what has happened since the last tick. Then run the job, record it and queue its news.
	forMail, tidyErr := j.tidy(ctx, h, ticked.Decision != Paused)
	var runErr error
	switch ticked.Decision {
	case Paused:
		forMail, runErr = "", alert.PausedHeartbeat(ctx, j.queue, job, j.pause)
	case Due:
		wakesItself := os.Getenv(args.EnvSelfWake) != "" && !j.slots.Cron.AtBoot()
		ticked, runErr = j.run(ctx, start{slot: slot, ifReady: len(job.After) > 0, env: hostEnv(), queuesOutput: true, wakesItself: wakesItself})
	}
	if ticked.Run == nil || ticked.Run.Outcome == adapters.Skipped { // after a run, that alert would be out of date
		ticked.Alert = forMail
	}

	// Send what is waiting.
	flushErr := j.flush(ctx, &ticked)
	return ticked, errors.Join(blocked, tidyErr, runErr, flushErr)
}

// Exec runs the job now, for a host that has decided that it is due. That host delivers the Message. It runs only so
// many jobs at once, so no other job can be relied on to tell that this one hangs. For a job that follows others the host
// cannot decide, so that runs only if it is ready.
func (t *Ticker) Exec(ctx context.Context, job adapters.Job) (Ticked, error) {
	j := t.gather(job)
	j.mustNotLinger = true
	how := start{ifReady: len(job.After) > 0, env: os.Environ(), wakesItself: true, deliversTo: os.Getenv(workspace.EnvDeliversTo)}
	return j.runNow(ctx, how)
}

// TickByHand is Run for a host that starts the job on another machine. The job gets the environment of this process.
func (t *Ticker) TickByHand(ctx context.Context, job adapters.Job, dryRun bool) (Ticked, error) {
	if dryRun {
		return Ticked{Decision: Due}, nil
	}
	return t.runByHand(ctx, job, hostEnv())
}

func (t *Ticker) runByHand(ctx context.Context, job adapters.Job, env []string) (Ticked, error) {
	j := t.gather(job)
	j.queue.Impatient = true
	return j.runNow(ctx, start{env: env, queuesOutput: true})
}

// hostEnv is what the host set for the job, without the traces of the shell through which it started us.
func hostEnv() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "SHLVL" || name == "_" || name == args.EnvSelfWake
	})
}
