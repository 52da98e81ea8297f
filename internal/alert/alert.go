// Package alert tells someone when a job starts failing or flapping, and when it recovers. What stays broken goes into
// one digest a day.
package alert

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/clock"
	"keeptime/internal/delivery"
	"keeptime/internal/health"
	"keeptime/internal/owner"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// Destinations are where a job's alerts go. A job that names none alerts the owner, if they have a channel.
func Destinations(job adapters.Supervision, ownerHasChannel bool) []adapters.Delivery {
	switch {
	case job.Alert != adapters.Delivery{}:
		return append([]adapters.Delivery{job.Alert}, job.AlertOthers...)
	case !job.NoAlert && ownerHasChannel:
		return []adapters.Delivery{{Owner: true}}
	}
	return nil
}

// HasChannel reports whether there is a channel for a job's alerts. Those for an owner who has none wait in the queue.
func HasChannel(job adapters.Supervision, ownerHasChannel bool) bool {
	return slices.ContainsFunc(Destinations(job, ownerHasChannel), func(to adapters.Delivery) bool {
		return to.Channel != "" || to.Owner && ownerHasChannel
	})
}

// ReaderDigest is the delivery.Digest of the address at which a job's alerts arrive, if that is a single one.
func ReaderDigest(job adapters.Job) string {
	route, _ := owner.CurrentRoute(workspace.Dir(job.Workspace)) // the heartbeat reports what cannot be read
	var addresses []adapters.Delivery
	for _, to := range Destinations(job.Supervision, route != nil) {
		if to.Owner && route != nil {
			to = route.Delivery
		}
		addresses = append(addresses, to)
	}
	return digestOf(addresses)
}

// readers leaves out the address of an owner who is among the destinations anyway, so that they are told once.
func readers(dir workspace.Dir, destinations []adapters.Delivery) (distinct []adapters.Delivery) {
	route, _ := owner.CurrentRoute(dir) // the heartbeat reports what cannot be read
	toOwner := adapters.Delivery{Owner: true}
	for _, to := range destinations {
		isOwnersAddress := route != nil && !to.Owner && delivery.Digest(to) == delivery.Digest(route.Delivery)
		if !isOwnersAddress || !slices.Contains(destinations, toOwner) {
			distinct = append(distinct, to)
		}
	}
	return distinct
}

// post queues a message for each destination, and reports whether all are safe.
func post(ctx context.Context, queue delivery.Queue, m delivery.Message, destinations []adapters.Delivery) (safe bool, err error) {
	safe, m.Kind = true, delivery.KindAlert
	key := m.Key
	for _, to := range readers(queue.Dir, destinations) {
		m.Delivery = to
		if key != "" {
			m.Key = key + "/" + delivery.Digest(to)
		}
		isSafe, postErr := queue.Post(ctx, m)
		safe, err = safe && isSafe, errors.Join(err, postErr)
	}
	return safe, err
}

// Update compares a job's state with what was last told about it, and queues an alert if one is due. It can be called
// at any time, and again after a crash.
//
// An alert that has no channel is returned, so that the caller can hand it to the host's mail. That is not done for a
// failed run, which the host mails anyway.
func Update(ctx context.Context, queue delivery.Queue, job adapters.Job, current adapters.State) (forMail string, err error) {
	err = update(ctx, queue, job, current, func(f facts, a alert) (bool, error) {
		f.byReply = len(f.to) == 1 && f.to[0].Owner && f.hasChannel && queue.HearsReplies()
		message, brief := f.render(a)
		if f.failure.Kind != "" && !f.hasChannel && (f.failure.Kind != health.RunFailed || f.isDegraded()) {
			forMail = message
		}
		if a.kind == stillFailing {
			return true, nil
		}
		return post(ctx, queue, delivery.Message{Job: job.Key, Text: message, Brief: brief}, f.to)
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
	if t := loadToChange(files); f.failure.Kind == "" && !t.Failing && !t.isOpen() && t.Ack == nil { // most ticks end here, and so write nothing
		return nil
	}
	defer lock(ctx, files.AlertLock())()
	hasOwner := owner.HasChannel(queue.Dir)
	f.to, f.hasChannel = Destinations(job.Supervision, hasOwner), HasChannel(job.Supervision, hasOwner)
	f.problems, f.mute = problemsOf(f), state.MuteOf(queue.Dir, job.Key, now)

	before := loadToChange(files)
	a := decide(before, f)
	if a.kind == none {
		if !reflect.DeepEqual(a.told, before) {
			_ = save(files, a.told) // the next call comes to the same decision
		}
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

// isWaiting reports whether an alert about the job, or with "" a digest, has not reached this destination yet.
func isWaiting(dir workspace.Dir, key string, to adapters.Delivery) bool {
	waiting, _ := delivery.Waiting(dir) // sending reports a damaged queue
	return slices.ContainsFunc(waiting, func(m delivery.Message) bool {
		return m.Kind == delivery.KindAlert && m.Job == key && delivery.Digest(m.Delivery) == delivery.Digest(to)
	})
}
