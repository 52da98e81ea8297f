package delivery

import (
	"context"
	"errors"
	"slices"
	"time"
	"unicode/utf8"

	"keeptime/adapters"
	"keeptime/internal/base/retry"
	"keeptime/internal/base/safefile"
	"keeptime/internal/delivery/sender"
)

const (
	// sendingLockWait lets jobs that end in the same minute take turns.
	sendingLockWait = 10 * time.Second
	// A server that asks for a longer pause is left to a later pass.
	longestPause = 30 * time.Second
	mostPauses   = 3
	// A refused text of this many characters or fewer is not suspected of being too long.
	shortText = 200
)

// pass is one attempt to send a destination its waiting messages.
type pass struct {
	courier Courier
	to      adapters.Delivery
	pending []Message
	isQuiet func() bool

	sent       int
	newFailure error
	queueErr   error
}

func (p *pass) run(ctx context.Context, open func() (line, error)) {
	oldest, newest := p.pending[0], slices.MaxFunc(p.pending, func(a, b Message) int { return a.ID - b.ID })
	files := destinationOf(oldest, p.to)
	mustWait := func() bool {
		return p.isQuiet() || !p.courier.Impatient && files.loadOutage().holdsBack(p.pending, p.courier.now())
	}
	if mustWait() {
		return
	}
	unlock, err := safefile.Lock(ctx, files.lock, sendingLockWait)
	if err != nil {
		if !errors.Is(err, safefile.ErrLocked) { // or else another process is sending to this destination
			p.queueErr = err
		}
		return
	}
	defer unlock()
	// That other process may have sent some, or found the destination down.
	p.pending = slices.DeleteFunc(p.pending, func(m Message) bool { return !safefile.Exists(m.file) })
	if len(p.pending) == 0 || mustWait() {
		return
	}

	before := files.loadOutage()
	line, failure := open()
	if failure == nil {
		failure = p.sendAll(ctx, line)
	}
	if failure == nil {
		p.queueErr = errors.Join(p.queueErr, files.endOutage())
		return
	}
	if ctx.Err() != nil { // this process is being stopped, which says nothing about the destination
		return
	}
	if p.sent > 0 {
		before.Failures = 0
	}
	o := before.after(failure, p.courier.now())
	o.NewestID = newest.ID
	// One rate limit is part of ordinary service.
	if isLimit := errors.As(failure, new(sender.RateLimitError)); !o.Told && (!isLimit || o.Failures > 2) {
		o.Told, p.newFailure = true, failure
	}
	files.saveOutage(o)
}

// sendAll returns why some of the messages are still waiting, or nil.
func (p *pass) sendAll(ctx context.Context, line line) (failure error) {
	b := newBatcher(line, p.pending)
	isUp := false // it has accepted something in this pass
	for len(b.pending) > 0 && p.queueErr == nil {
		count, part := b.next()
		err := p.send(ctx, line, part)
		refusal, refused := errors.AsType[sender.RefusedError](err)
		switch length := utf8.RuneCountInString(part); {
		case errors.Is(err, errQuiet):
			return failure
		case err == nil:
			isUp = true
			p.queueErr = p.accepted(ctx, &b, count, part)
		case !refused:
			return err
		case refusal.MaybeTooLong && length > shortText:
			b.limit = length / 2
		case count > 1:
			b.singly = true
		default:
			_, _ = update(ctx, b.pending[0], func(m *Message) bool { // on a full disk, the outage still has the reason
				m.Refusals, m.Error = m.Refusals+1, err.Error()
				return true
			})
			// A program that is down also seems to refuse. One other message tells the two cases apart.
			if failure != nil && !isUp {
				return err
			}
			failure = err
			b.skipRefused(isUp)
		}
	}
	return failure
}

var errQuiet = errors.New("the quiet window has begun")

// send waits out a short rate limit. It asks about the quiet window before every attempt, since a pass can run into it.
func (p *pass) send(ctx context.Context, line line, part string) error {
	return retry.Do(ctx, mostPauses, func(int) (time.Duration, error) {
		if p.isQuiet() {
			return retry.Stop, errQuiet
		}
		err := line.Send(ctx, p.to, part)
		if limit, limited := errors.AsType[sender.RateLimitError](err); limited && limit.Wait <= longestPause {
			return limit.Wait, err
		}
		return retry.Stop, err
	})
}

// accepted records that the destination took a part: the first count messages, or the start of the first one.
func (p *pass) accepted(ctx context.Context, b *batcher, count int, part string) error {
	if first := &b.pending[0]; count == 1 && len(part) < len(first.Unsent()) {
		return advance(ctx, first, len(part))
	}
	var problems []error
	for _, m := range b.pending[:count] {
		problems = append(problems, finish(ctx, m, p.courier.now()))
	}
	b.pending = b.pending[count:]
	p.sent += count
	return errors.Join(problems...)
}
