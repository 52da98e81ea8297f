// Package alert tells someone when a job starts failing, once a day while that lasts, and when it recovers.
package alert

import (
	"context"
	"errors"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/clock"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/delivery"
	"keeptime/internal/schedule"
	"keeptime/internal/workspace"
)

// MostBlockedSlots is how many of its own slots a run may overlap before the job counts as failing.
const MostBlockedSlots = 3

// IsStuck reports whether the job's last run is still going, and has kept too many of its slots from running. It
// counts them from the schedule, because not every host records those that it skips.
func IsStuck(job adapters.Job, last *adapters.Run, now time.Time) bool {
	if last == nil || last.Outcome != adapters.Running || last.Started.IsZero() {
		return false
	}
	slots, err := schedule.Parse(job.Cron, job.Zone)
	return err == nil && slots.Delayed(job.Offset).Count(last.Started, now, MostBlockedSlots) >= MostBlockedSlots
}

// Update compares a job's state with what was last told about it, and queues an alert if one is due. It can be called
// at any time, and again after a crash.
func Update(ctx context.Context, courier delivery.Courier, job adapters.Job, state adapters.State) error {
	now := courier.Clock.Now()
	if job.Alert == (adapters.Delivery{}) || state.Last == nil || clock.InFuture(state.Last.Started, now) {
		return nil
	}
	// Without the lock, as on a read-only disk, an alert could be sent twice. That is better than none.
	if unlock, err := safefile.Lock(ctx, workspace.Dir(job.Workspace).JobState(job.Key, ".alerting"), safefile.LockWait); err == nil {
		defer unlock()
	}
	last, mark := *state.Last, markOf(job)
	told := mark.read(now)
	post := func(failing bool, at time.Time, message string) error {
		safe, err := courier.Post(ctx, delivery.Message{Kind: delivery.KindAlert, Job: job.Key, Delivery: job.Alert, Text: message})
		if !safe {
			if failing && !told.failing {
				mark.noteUntold(at)
			}
			return err
		}
		mark.forgetUntold()
		return errors.Join(err, mark.write(failing, at))
	}

	// Each case checks the time of the run, because the state may be older than what has been told: it is when the
	// history could not be written, or when another process has been quicker.
	// A stuck job has no later run to go by, and nor has one that its host has disabled.
	stuck := IsStuck(job, &last, now) || state.AutoDisabled && last.Outcome.Bad()
	failed := last.Outcome.Bad() && state.Failures >= max(1, job.AlertAfter)
	ended := last.Started.Add(time.Duration(last.DurationMS) * time.Millisecond)
	switch {
	case !told.failing && (stuck || failed) && !last.Started.Before(told.at):
		return post(true, last.Started, failingText(job, state, false))
	case told.elsewhere && stuck:
		return post(true, now, failingText(job, state, false))
	case told.elsewhere && failed && !last.Started.Before(told.at):
		return post(true, last.Started, failingText(job, state, false))
	case told.failing && stuck && isDayLater(told.at, now) && !isWaiting(job):
		return post(true, now, failingText(job, state, true))
	case told.failing && failed && isDayLater(told.at, last.Started) && !isWaiting(job):
		return post(true, last.Started, failingText(job, state, true))
	case told.failing && last.Outcome == adapters.OK && !ended.Before(told.at):
		return post(false, last.Started, recoveredText(job, last))
	}
	if failedAt, found := mark.untold(); found && last.Outcome == adapters.OK {
		return post(false, last.Started, untoldText(job, failedAt)+"\n"+recoveredText(job, last))
	}
	return nil
}

// isDayLater goes by whole minutes, so that a daily job that starts a second earlier than yesterday still counts.
func isDayLater(earlier, later time.Time) bool {
	return later.Truncate(time.Minute).Sub(earlier.Truncate(time.Minute)) >= text.Day
}

// isWaiting reports whether an alert about the job has not reached its present destination yet. Another would add
// nothing.
func isWaiting(job adapters.Job) bool {
	waiting, _ := delivery.Waiting(workspace.Dir(job.Workspace)) // sending reports a damaged queue
	return slices.ContainsFunc(waiting, func(m delivery.Message) bool {
		return m.Kind == delivery.KindAlert && m.Job == job.Key && delivery.Digest(m.Delivery) == delivery.Digest(job.Alert)
	})
}
