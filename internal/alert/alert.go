// Package alert tells someone when a job starts failing, once a day while it goes on failing, and when it recovers.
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
	"keeptime/internal/health"
	"keeptime/internal/owner"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// Destination is where a job's alerts go, or the zero value if that is nowhere. A job that names none alerts the
// owner, if they have a channel.
func Destination(job adapters.Supervision, ownerHasChannel bool) adapters.Delivery {
	if job.Alert == (adapters.Delivery{}) && !job.NoAlert && ownerHasChannel {
		return adapters.Delivery{Owner: true}
	}
	return job.Alert
}

// HasChannel reports whether there is a channel for a job's alerts. Those for an owner who has none wait in the queue.
func HasChannel(job adapters.Supervision, ownerHasChannel bool) bool {
	to := Destination(job, ownerHasChannel)
	return to.Channel != "" || to.Owner && ownerHasChannel
}

// Update compares a job's state with what was last told about it, and queues an alert if one is due. It can be called
// at any time, and again after a crash.
//
// An alert that has no channel is returned, so that the caller can hand it to the host's mail. That is not done for a
// failed run, which the host mails anyway.
func Update(ctx context.Context, courier delivery.Queue, job adapters.Job, current adapters.State) (forMail string, err error) {
	now, dir := courier.Clock.Now(), workspace.Dir(job.Workspace)
	if job.NoAlert || current.Last != nil && clock.InFuture(current.Last.Started, now) {
		return "", nil
	}
	failure := health.FailureOf(job, current, now)
	if failure.Kind == "" && !markOf(job).awaitsRecovery(now) {
		return "", nil
	}
	hasOwner := owner.HasChannel(dir)
	hasChannel := HasChannel(job.Supervision, hasOwner)
	job.Alert = Destination(job.Supervision, hasOwner)

	if unlock, err := state.EmptyFileOf(dir, job.Key, ".alerting").Lock(ctx, safefile.LockWait); err == nil { // an alert sent twice is better than none
		defer unlock()
	}
	mark := markOf(job)
	told := mark.read(now)
	next := nextAlert(job, current, failure, told, now)
	if next.text == "" {
		return "", nil
	}
	if next.failing && !hasChannel && (failure.Kind != health.RunFailed || current.Last.Outcome == adapters.Degraded) {
		forMail = next.text
	}
	if job.Alert != (adapters.Delivery{}) {
		var safe bool
		safe, err = courier.Post(ctx, delivery.Message{Kind: delivery.KindAlert, Job: job.Key, Delivery: job.Alert, Text: next.text})
		if !safe {
			if next.failing && !told.failing {
				mark.noteUntold(next.at)
			}
			return forMail, err
		}
	}
	mark.untold().Remove()
	return forMail, errors.Join(err, mark.write(next.told))
}

// alert is a message that is due. Its text is "" if none is.
type alert struct {
	text string
	told // what has been told once it is sent
}

// nextAlert checks the time of everything against what has been told, because the state may be older than that: it is
// when the history could not be written, or when another process has been quicker.
func nextAlert(job adapters.Job, state adapters.State, failure health.Failure, told told, now time.Time) alert {
	if failure.Kind == "" {
		return recovery(job, state.Last, told)
	}
	since, seen := failure.Since, failure.Since
	switch {
	case state.AutoDisabled: // it has no later run to go by, and nothing but the owner can mend it
		since, seen = now, now
	case failure.Kind == health.RunHangs:
		seen = now
	case failure.InARow < job.AlertAfter:
		return alert{}
	}
	causes := causesOf(job, state, failure)
	switch fresh := told.newAmong(causes); {
	case len(causes) == 0:
	case !told.failing && !since.Before(told.at), told.elsewhere && !seen.Before(told.at):
		return alert{failingText(job, state, failure, causes, false), toldOfFailure(seen, idsOf(causes))}
	case told.failing && since.After(told.at) && isDayLater(told.at, seen) && !isWaiting(job):
		return alert{failingText(job, state, failure, causes, true), toldOfFailure(seen, idsOf(causes))}
	case len(fresh) > 0 && !seen.Before(told.at):
		return alert{failingText(job, state, failure, fresh, false), toldOfFailure(seen, append(told.causes, idsOf(fresh)...))}
	}
	return alert{}
}

func recovery(job adapters.Job, last *adapters.Run, before told) alert {
	if last == nil || last.Outcome != adapters.OK {
		return alert{}
	}
	ended := last.Started.Add(time.Duration(last.DurationMS) * time.Millisecond)
	if before.failing && !ended.Before(before.at) {
		return alert{recoveredText(job, *last), told{at: last.Started}}
	}
	if failedAt := markOf(job).untold().Time(); !failedAt.IsZero() {
		return alert{untoldText(job, failedAt) + "\n" + recoveredText(job, *last), told{at: last.Started}}
	}
	return alert{}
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
