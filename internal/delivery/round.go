package delivery

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"
	"unicode/utf8"

	"keeptime/adapters"
	"keeptime/internal/base/retry"
	"keeptime/internal/delivery/sender"
	"keeptime/internal/state"
)

const (
	// sendingLockWait lets jobs that end in the same minute take turns.
	sendingLockWait = 10 * time.Second
	// A round waits out a few short rate limits. A longer one is left to a later round.
	longestPause = 30 * time.Second
	mostPauses   = 3
	// A refused text of this many characters or fewer is not suspected of being too long.
	shortText = 200
)

// round is one attempt to send a destination its waiting messages.
type round struct {
	queue Queue
	to    adapters.Delivery
	// quietBegan reports whether the quiet window has begun since the messages were chosen.
	quietBegan func() bool
	batcher
	outage    outage
	isShared  bool // the destination has several recipients
	someAreUp bool // one of them has all its messages

	sent       int   // how many messages were delivered
	newFailure error // set if the destination has just started to fail
	queueErr   error
}

func (r *round) run(ctx context.Context, senders func() Senders) {
	q, newest := r.queue, r.pending[len(r.pending)-1]
	if r.mustWait() {
		return
	}
	unlock, err := q.file(Digest(r.to)+".lock").Lock(ctx, sendingLockWait)
	if err != nil { // another process is sending to this destination
		return
	}
	defer unlock()
	// While this process waited for the lock, another may have sent some of them, or found the destination down.
	// The messages of a retired workspace are sent from the machine that it has moved to.
	r.pending = q.reload(r.pending)
	if len(r.pending) == 0 || r.mustWait() || state.IsRetired(q.Dir) {
		return
	}

	recipients, failure := senders().open(ctx, r.to.Channel)
	if failure == nil {
		failure = r.sendToEach(ctx, recipients)
	}
	switch {
	case failure == nil:
		r.queueErr = errors.Join(r.queueErr, q.outageRecord(r.to).Remove())
	case ctx.Err() == nil: // a process that is being stopped learns nothing about the destination
		if r.sent > 0 {
			r.outage.Failures, r.outage.Probes = 0, 0
		}
		o := r.outage.after(failure, newest.ID, q.now())
		o.Partial = r.someAreUp
		if o.Told && !r.outage.Told {
			r.newFailure = failure
		}
		q.saveOutage(r.to, o)
	}
}

// mustWait reads the destination's outage, and reports whether it is too early or too late to send.
func (r *round) mustWait() bool {
	r.outage = r.queue.loadOutage(r.to, r.pending[0])
	return r.quietBegan() || !r.queue.Impatient && r.outage.holdsBack(r.pending, r.queue.now())
}

// answer is what the result of one Send means.
type answer int

const (
	accepted answer = iota
	refused         // this text is not wanted, and another may be
	tooLong         // a shorter text may be accepted
	down            // nothing is likely to be accepted
	limited         // the server asks for a pause
	notTried        // the quiet window has begun
)

var errQuiet = errors.New("the quiet window has begun")

// interpret says what an error means for a text that starts with the message first.
func interpret(err error, first Message, part string) answer {
	refusal, isRefusal := errors.AsType[sender.RefusedError](err)
	switch {
	case err == nil:
		return accepted
	case errors.Is(err, errQuiet):
		return notTried
	case errors.As(err, new(sender.RateLimitError)):
		return limited
	case refusal.MaybeTooLong && utf8.RuneCountInString(part) > shortText:
		return tooLong
	case isRefusal, first.Refusals > 0: // a message that was refused before is the likelier cause
		return refused
	}
	return down
}

// sendAll returns why some of the messages are still waiting, or nil.
func (r *round) sendAll(ctx context.Context) (failure error) {
	isUp, mayProbe := false, r.outage.allowsProbe()
	for len(r.pending) > 0 && r.queueErr == nil {
		count, part := r.next()
		err := r.send(ctx, r.pending[:count], part)
		answer := interpret(err, r.pending[0], part)
		canProbe := answer == down && mayProbe && len(r.pending) > 1
		switch {
		case answer == notTried:
			return failure
		case answer == accepted:
			isUp = true
			r.recordAccepted(ctx, &r.batcher, count, part)
		case answer == tooLong:
			r.limit = utf8.RuneCountInString(part) / 2
		case (answer == refused || canProbe) && count > 1:
			r.singly = true // to find out which of the joined messages is at fault
		case answer == refused:
			refusedBefore := failure != nil
			failure = r.recordRefused(ctx, err, isUp)
			// A program that is down also seems to refuse. One other message tells the two cases apart.
			if refusedBefore && !isUp {
				return failure
			}
		case canProbe && r.probe(ctx):
			isUp, failure = true, r.recordRefused(ctx, err, true)
		default:
			return err
		}
	}
	return failure
}

// send asks about the quiet window before every attempt, since a round can run into it.
func (r *round) send(ctx context.Context, covered []Message, text string) error {
	part := sender.Part{Text: text, ID: r.partID(covered, text)}
	return retry.Do(ctx, mostPauses, func(int) (time.Duration, error) {
		if r.quietBegan() {
			return retry.Stop, errQuiet
		}
		err := r.recipient.Send(ctx, r.to, part)
		if limit, isLimit := errors.AsType[sender.RateLimitError](err); isLimit && limit.Wait <= longestPause {
			return limit.Wait, err
		}
		return retry.Stop, err
	})
}

// partID is made of all that tells one part from another. A message's number alone would not do: another workspace has
// the same numbers, and a queue that was emptied starts again at 1.
func (r *round) partID(covered []Message, text string) string {
	machine, _ := os.Hostname()
	facts := []string{machine, string(r.queue.Dir), Digest(r.to), text}
	for _, m := range covered {
		facts = append(facts, fmt.Sprintln(m.ID, m.entry.keyDigest, m.Queued.Unix(), m.Accepted))
	}
	return digest(fmt.Sprintf("%q", facts))
}

// probe sends a later message ahead of the first, which has just failed, and reports whether it was accepted. Some
// servers answer one message as if they were down, as a firewall does with 403, and only another message shows that.
// It takes turns between the second message, which keeps the order, and the last, in case the second is as bad.
func (r *round) probe(ctx context.Context) bool {
	i := 1
	if r.outage.Probes%2 == 1 {
		i = len(r.pending) - 1
	}
	other := batcher{recipient: r.recipient, pending: []Message{r.pending[i]}}
	_, part := other.next()
	if r.send(ctx, other.pending, part) != nil {
		r.outage.Probes++
		return false
	}
	r.recordAccepted(ctx, &other, 1, part)
	r.pending = slices.Replace(r.pending, i, i+1, other.pending...) // a long message has parts left
	return true
}

// recordAccepted notes that the destination took a part: the first count messages, or the start of the first one.
func (r *round) recordAccepted(ctx context.Context, b *batcher, count int, part string) {
	if first := &b.pending[0]; count == 1 && len(part) < len(first.Unsent()) {
		r.recordProgress(ctx, first, first.Accepted+len(part))
		return
	}
	if r.isShared {
		for i := range count {
			r.recordProgress(ctx, &b.pending[i], len(b.pending[i].Text))
		}
	} else {
		r.queueErr = r.queue.markDelivered(ctx, b.pending[:count]...)
		r.sent += count
	}
	b.pending = b.pending[count:]
}

// recordRefused passes over the first message, and returns the reason as a refusal.
func (r *round) recordRefused(ctx context.Context, reason error, isUp bool) error {
	_, _ = r.queue.update(ctx, r.pending[0], func(m *Message) bool { // the outage has the reason too
		m.Refusals, m.Error = m.Refusals+1, reason.Error()
		return true
	})
	r.skipRefused(isUp)
	return sender.Refusal(reason)
}
