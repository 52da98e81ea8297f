package tick

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/alert"
	"keeptime/internal/base/retry"
	"keeptime/internal/base/text"
	"keeptime/internal/delivery"
	"keeptime/internal/state"
)

// start says how a run comes about.
type start struct {
	slot time.Time // zero unless the run is for a slot
	env  []string
	// ifReady is true if the job runs only if the jobs that it follows have succeeded.
	ifReady bool
	// request is that of the `reconcile run` that waits for this run, or nil.
	request *Request
	// queuesOutput is true if the job's output goes through the queue, and false if its host delivers it.
	queuesOutput bool
	// wakesItself is true if the host starts no other tick during the run.
	wakesItself bool
	// deliversTo is the digest of the destination to which the host delivers the output, or "".
	deliversTo string
}

// runNow is Tick for a run that needs no slot.
func (j *task) runNow(ctx context.Context, how start) (Ticked, error) {
	if err := j.checkWorkspace(); err != nil {
		return Ticked{}, err
	}
	tidyErr := j.tidyRuns(ctx)
	how.request = j.takeRequest()
	if how.request != nil {
		how.ifReady = how.request.IfReady
	}
	ticked, runErr := j.run(ctx, how)
	flushErr := j.flush(ctx, &ticked)
	return ticked, errors.Join(tidyErr, runErr, flushErr)
}

// run takes the job through one run, from the claim to the alert. An error in keeping its records does not stop it.
func (j *task) run(ctx context.Context, how start) (Ticked, error) {
	// A slot is a whole minute, and leaves out the seconds of the job's offset.
	if wait := how.slot.Add(j.Offset % time.Minute).Sub(j.now); wait > 0 {
		if err := retry.Sleep(ctx, wait); err != nil {
			return Ticked{}, err
		}
	}
	run, unlock, claimErr := j.claim(ctx, how)
	defer unlock()
	switch run.Outcome {
	case "":
		return Ticked{}, claimErr
	case adapters.Skipped:
		return Ticked{Decision: Due, Run: &run}, claimErr
	}

	stopWaking := j.keepWaking(ctx, how)
	running, stopListening := j.untilStopped(ctx)
	defer stopListening()
	release, lockErr := j.waitForLock(running)
	defer release() // not before the run is recorded, since the next holder may go by its outcome
	run, printed, turnErr := j.takeTurn(running, how, run.Started, lockErr)
	wakeErr := stopWaking()
	if run.Outcome == "" {
		return Ticked{}, errors.Join(cmp.Or(claimErr, turnErr), wakeErr)
	}

	// What follows has to happen even when this process has been told to stop.
	wasStopped := ctx.Err() != nil
	ctx = context.WithoutCancel(ctx)
	ticked := Ticked{Decision: Due, Run: &run, Printed: printed, Message: j.messageFor(run, printed.Stdout)}
	var postErr error
	if how.queuesOutput && ticked.Message != "" {
		message := delivery.Message{Kind: delivery.KindOutput, Job: j.Key, Delivery: j.Delivery, Text: ticked.Message}
		if _, err := j.queue.Post(ctx, message); err != nil {
			postErr = fmt.Errorf("%s: %w", j.Key, err)
		}
	}
	current, recordErr := j.record(ctx, run, how)
	ticked.WakeFollowers = j.Followed && run.Outcome == adapters.OK && how.request == nil
	if recordErr != nil { // alert_after cannot count failures without a history, so the first one alerts
		j.AlertAfter = 0
	}

	// If the output and the alerts go to the same chat, a failure is told there only once: by the message if there is one,
	// which ends with the failure, or else by the alert.
	sameChat := run.Outcome.Bad() && !wasStopped && how.deliversTo != "" && alert.ReaderDigest(j.Job) == how.deliversTo
	var alertErr error
	if sameChat && ticked.Message != "" {
		alertErr = alert.MarkAsTold(ctx, j.queue, j.Job, current)
	} else {
		ticked.Alert, alertErr = alert.Update(ctx, j.queue, j.Job, current)
	}
	if !how.queuesOutput && ticked.Message == "" && (!sameChat || alertErr != nil) {
		ticked.Message = j.bareFailure(run, printed.Stdout)
	}
	return ticked, errors.Join(cmp.Or(claimErr, turnErr, recordErr), wakeErr, postErr, alertErr)
}

// takeTurn supervises the command of a job whose wait for its lock is over, or has been cut short with lockErr. The
// outcome is empty if the job turns out to have nothing to do.
func (j *task) takeTurn(ctx context.Context, how start, started time.Time, lockErr error) (run adapters.Run, printed Printed, err error) {
	mayRun := true
	if lockErr == nil || errors.Is(lockErr, errStopped) { // a job that was waiting when the machine went down stays ready
		started, mayRun, err = j.confirmClaim(context.WithoutCancel(ctx), how, started)
	}
	switch {
	case !mayRun:
	case lockErr != nil:
		run = adapters.Run{Started: started, Outcome: adapters.Interrupted, ExitCode: -1, Error: lockErr.Error()}
	default:
		run, printed = j.supervise(ctx, how, started)
	}
	return run, printed, err
}

// confirmClaim comes just before the command starts, and returns the time of that start. It takes the claim back if,
// during the wait for a lock, the job has been paused or removed, or a job that it follows has failed. A job that runs
// only when it is ready needs its history saved, since every wake-up would otherwise repeat it.
func (j *task) confirmClaim(ctx context.Context, how start, claimed time.Time) (started time.Time, mayRun bool, err error) {
	if len(j.After) == 0 && j.Lock == "" {
		return claimed, true, nil
	}
	started, mayRun = claimed, true
	_, kept, err := j.updateHistory(ctx, func(h *history) {
		if mayRun = !j.wasCalledOff() && j.useSuccesses(h, how.ifReady); !mayRun {
			h.Runs = slices.DeleteFunc(h.Runs, func(e entry) bool { return e.Outcome == adapters.Running })
		} else if e := h.unfinished(); e != nil && e.Started.Equal(claimed) && j.Lock != "" {
			started = j.ticker.Clock.Now()
			e.Claimed, e.Started = claimed, started
		}
	})
	if !kept {
		return claimed, mayRun && !how.ifReady, err
	}
	return started, mayRun, err
}

// wasCalledOff reports whether the job has been paused or removed since this tick began.
func (j *task) wasCalledOff() bool {
	pause, _ := state.PauseOf(j.queue.Dir, j.Key) // the next tick reports one that cannot be read
	isPaused, isRemoved := pause.Holds(j.ticker.Clock.Now()), state.LastApply(j.queue.Dir).WasRemoved(j.Key)
	return isPaused && !j.isPaused() || isRemoved && !j.wasRemoved
}

// briefly is a wait for a lock that outlasts a status query, which holds it for an instant.
const briefly = 50 * time.Millisecond

const stillGoing = "its previous run is still going"

// claim records the start of a run before the job starts, so that a crash cannot make a slot run twice. The outcome is
// Running if the job may start, Skipped if it is still running, and empty if there is nothing to do.
func (j *task) claim(ctx context.Context, how start) (run adapters.Run, unlock func(), err error) {
	slot, unlock := how.slot, func() {}
	isReady := func(h *history) bool { return !how.ifReady || j.isReady(h) }
	if how.ifReady {
		if h, _ := j.loadHistory(); !j.isReady(&h) { // a mere wake-up writes nothing
			return run, unlock, nil
		}
	}
	_, kept, err := j.updateHistory(ctx, func(h *history) {
		// Another tick may have been quicker, or a retirement, which waits only for runs that hold a lock.
		if !slot.IsZero() && !j.isDue(h, slot, j.now) || !isReady(h) || (!slot.IsZero() || how.ifReady) && state.IsRetired(j.queue.Dir) {
			return
		}
		run = adapters.Run{Started: j.ticker.Clock.Now(), Outcome: adapters.Running}
		if release, err := j.files.RunLock().Lock(ctx, briefly); err != nil {
			run.Outcome, run.Error = adapters.Skipped, stillGoing
		} else if j.processes().Alive() {
			release()
			run.Outcome, run.Error = adapters.Skipped, "processes of its previous run are still going"
		} else {
			unlock = release
			j.clearLastRun()
		}
		if how.ifReady && run.Outcome == adapters.Skipped { // it stays ready, so nothing is skipped
			run = adapters.Run{}
			return
		}
		h.begin(entry{Run: run, Slot: slot})
	})
	// The history could not be saved, so later ticks cannot know that this slot ran. Run it only in its scheduled minute.
	if !kept && !slot.IsZero() && !onTime(slot, j.now) {
		run = adapters.Run{}
	}
	return run, unlock, err
}

// record puts the end of a run into the history, and returns the job's state.
func (j *task) record(ctx context.Context, ended adapters.Run, how start) (adapters.State, error) {
	slot := how.slot
	h, kept, err := j.updateHistory(ctx, func(h *history) {
		if e := h.unfinished(); e == nil || !e.Started.Equal(ended.Started) { // its start could not be saved
			if h.LastSlot.After(slot) { // a later slot has been skipped meanwhile
				slot = time.Time{}
			}
			h.begin(entry{Run: adapters.Run{Outcome: adapters.Running}, Slot: slot})
		}
		h.finish(ended)
		if ended.Outcome == adapters.OK && (how.request == nil || !how.request.Alone) {
			h.Offered = success{ID: rand.Text(), At: j.ticker.Clock.Now()}
		}
	})
	if !kept {
		return adapters.State{Last: &ended, Failures: 1}, err
	}
	return h.state(), err
}

// messageFor returns what a run has to say to the job's destination. Output from a run that failed ends with the
// failure, so that it cannot be taken for a whole result.
func (j *task) messageFor(run adapters.Run, stdout string) string {
	message := delivery.FromOutput(stdout)
	if !j.delivers() || message == "" {
		return ""
	}
	if !run.Outcome.Bad() {
		return message
	}
	if run.ErrorFrom == adapters.FromStdout { // the message ends with those words already
		run.Error = ""
	}
	return message + "\n\n" + j.failureLine(run)
}

// bareFailure is the message of a run that failed without output, unless it printed NO_REPLY to stay silent.
func (j *task) bareFailure(run adapters.Run, stdout string) string {
	if !run.Outcome.Bad() || run.Outcome == adapters.Degraded || strings.TrimSpace(stdout) == delivery.NoReply {
		return ""
	}
	return j.failureLine(run)
}

func (j *task) failureLine(run adapters.Run) string {
	return text.Inert("✗ " + j.Name() + " " + run.String())
}
