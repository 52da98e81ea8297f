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
	courier Queue
	to      adapters.Delivery
	pending []Message
	// quietBegan reports whether the quiet window has begun since the messages were chosen.
	quietBegan func() bool
	// outage is the destination's, as this pass found it.
	outage outage

	sent       int
	newFailure error
	queueErr   error
}

func (p *pass) run(ctx context.Context, open func() (line, error)) {
	oldest, newest := p.pending[0], slices.MaxFunc(p.pending, func(a, b Message) int { return a.ID - b.ID })
	files := destinationOf(oldest, p.to)
	mustWait := func() bool {
		return p.quietBegan() || !p.courier.Impatient && files.loadOutage().holdsBack(p.pending, p.courier.now())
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

	p.outage = files.loadOutage()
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
		p.outage.Failures, p.outage.Detours = 0, 0
	}
	o := p.outage.after(failure, p.courier.now())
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
	mayDetour := p.outage.allowsDetour()
	for len(b.pending) > 0 && p.queueErr == nil {
		count, part := b.next()
		err := p.send(ctx, line, part)
		if b.pending[0].Refusals > 0 && looksDown(err) { // more likely, it is this message again
			err = sender.Refusal(err)
		}
		refusal, refused := errors.AsType[sender.RefusedError](err)
		switch length := utf8.RuneCountInString(part); {
		case errors.Is(err, errQuiet):
			return failure
		case err == nil:
			isUp = true
			p.queueErr = p.accepted(ctx, &b, count, part)
		case looksDown(err) && mayDetour && len(b.pending) > 1:
			if count > 1 {
				b.singly = true
				continue
			}
			if !p.detour(ctx, &b) {
				return err
			}
			isUp, failure = true, sender.Refusal(err)
			noteRefusal(ctx, b.pending[0], err)
			b.skipRefused(isUp)
		case !refused:
			return err
		case refusal.MaybeTooLong && length > shortText:
			b.limit = length / 2
		case count > 1:
			b.singly = true
		default:
			noteRefusal(ctx, b.pending[0], err)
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

// looksDown reports whether a failure to send says nothing about the message, and asks for no pause.
func looksDown(err error) bool {
	return err != nil && !errors.Is(err, errQuiet) && !errors.As(err, new(sender.RefusedError)) && !errors.As(err, new(sender.RateLimitError))
}

func noteRefusal(ctx context.Context, m Message, reason error) {
	_, _ = update(ctx, m, func(m *Message) bool { // on a full disk, the outage still has the reason
		m.Refusals, m.Error = m.Refusals+1, reason.Error()
		return true
	})
}

// detour sends a later message ahead of the first, which has just failed, and reports whether it was accepted. Some
// servers answer one message as if they were down, as a firewall does with 403, and only another message shows that.
// It takes turns between the second message, which keeps the order, and the last, in case the second is as bad.
func (p *pass) detour(ctx context.Context, b *batcher) (accepted bool) {
	i := 1
	if p.outage.Detours%2 == 1 {
		i = len(b.pending) - 1
	}
	other := batcher{line: b.line, pending: []Message{b.pending[i]}}
	_, part := other.next()
	if p.send(ctx, b.line, part) != nil {
		p.outage.Detours++
		return false
	}
	p.queueErr = p.accepted(ctx, &other, 1, part)
	b.pending = slices.Replace(b.pending, i, i+1, other.pending...) // a long message has parts left
	return true
}

var errQuiet = errors.New("the quiet window has begun")

// send waits out a short rate limit. It asks about the quiet window before every attempt, since a pass can run into it.
func (p *pass) send(ctx context.Context, line line, part string) error {
	return retry.Do(ctx, mostPauses, func(int) (time.Duration, error) {
		if p.quietBegan() {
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
