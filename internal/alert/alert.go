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

// ReaderDigest is the delivery.Digest of the address at which a job's alerts arrive.
func ReaderDigest(job adapters.Job) string {
	route, _ := owner.CurrentRoute(workspace.Dir(job.Workspace)) // the heartbeat reports what cannot be read
	to := Destination(job.Supervision, route != nil)
	if to.Owner && route != nil {
		to = route.Delivery
	}
	return delivery.Digest(to)
}

// Update compares a job's state with what was last told about it, and queues an alert if one is due. It can be called
// at any time, and again after a crash.
//
// An alert that has no channel is returned, so that the caller can hand it to the host's mail. That is not done for a
// failed run, which the host mails anyway.
func Update(ctx context.Context, queue delivery.Queue, job adapters.Job, current adapters.State) (forMail string, err error) {
	err = update(ctx, queue, job, current, func(f facts, a alert) (bool, error) {
		f.byReply = f.to.Owner && f.hasChannel && queue.HearsReplies()
		message := f.render(a)
		if a.kind != recovered && !f.hasChannel && (f.failure.Kind != health.RunFailed || f.isDegraded()) {
			forMail = message
		}
		if f.to == (adapters.Delivery{}) {
			return true, nil
		}
		return queue.Post(ctx, delivery.Message{Kind: delivery.KindAlert, Job: job.Key, Delivery: f.to, Text: message})
	})
	return forMail, err
}

// MarkAsTold is Update for a job whose reader gets the news in another message. It queues nothing.
func MarkAsTold(ctx context.Context, queue delivery.Queue, job adapters.Job, current adapters.State) error {
	return update(ctx, queue, job, current, func(facts, alert) (bool, error) { return true, nil })
}

// update gathers the facts, decides, tells and records. An alert that tell could not make safe stays due.
func update(ctx context.Context, queue delivery.Queue, job adapters.Job, current adapters.State, tell func(facts, alert) (safe bool, err error)) error {
	now := queue.Clock.Now()
	if job.NoAlert || current.Last != nil && clock.InFuture(current.Last.Started, now) {
		return nil
	}
	files := state.FilesOf(queue.Dir, job.Key)
	f := facts{job: job, state: current, failure: health.FailureOf(job, current, now), now: now}
	if f.failure.Kind == "" && !load(files).Failing { // most ticks end here, and so write nothing
		return nil
	}
	if unlock, err := files.AlertLock().Lock(ctx, safefile.LockWait); err == nil { // an alert sent twice is better than none
		defer unlock()
	}
	hasOwner := owner.HasChannel(queue.Dir)
	f.to, f.hasChannel = Destination(job.Supervision, hasOwner), HasChannel(job.Supervision, hasOwner)
	f.problems, f.isWaiting = problemsOf(f), isWaiting(job, f.to)

	a := decide(load(files), f)
	if a.kind == none {
		return nil
	}
	safe, err := tell(f, a)
	if !safe {
		return err
	}
	return errors.Join(err, save(files, a.told))
}

// problemsOf returns the kind of a job's failure, or each problem of a degraded heartbeat. A heartbeat whose problems
// are all left to the alerts of other jobs has none.
func problemsOf(f facts) []health.Problem {
	if !f.isDegraded() {
		return []health.Problem{{ID: string(f.failure.Kind)}}
	}
	run := f.state.Last
	snapshot, err := health.Load(workspace.Dir(f.job.Workspace))
	if err != nil || snapshot == nil || isOutdated(snapshot, run.Started) {
		return []health.Problem{{ID: string(adapters.Degraded), Reason: run.Error, Remedy: "see `heartbeat`"}} // its snapshot was not saved
	}
	return snapshot.ForAlert
}

// isOutdated reports whether a snapshot is older than a degraded run. A newer one, as from a check by hand, knows better.
func isOutdated(snapshot *health.Snapshot, started time.Time) bool {
	order := snapshot.CheckedAt.Compare(started.Truncate(time.Second))
	return order < 0 || order == 0 && snapshot.Overall == health.OK
}

// isWaiting reports whether an alert about the job has not reached this destination yet.
func isWaiting(job adapters.Job, to adapters.Delivery) bool {
	waiting, _ := delivery.Waiting(workspace.Dir(job.Workspace)) // sending reports a damaged queue
	return slices.ContainsFunc(waiting, func(m delivery.Message) bool {
		return m.Kind == delivery.KindAlert && m.Job == job.Key && delivery.Digest(m.Delivery) == delivery.Digest(to)
	})
}
