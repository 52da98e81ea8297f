package pulse

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/delivery"
)

// batchTime is how long messages are prepared before they are committed together.
// Batching lets the notices of many messages be queued with one write.
const batchTime = time.Second

// step is the plan for one message. Preparing it writes nothing; commit carries it out.
type step struct {
	outcome
	path string // the message's file in the inbox, or "" if it has been filed already
	// save stores the result. It must be safe to repeat, because a crash can make the next poll run it again.
	save func() error
}

// prepareFunc plans the step for a message that has not been handled before.
type prepareFunc func(context.Context, inboxMessage) (step, error)

// process prepares the messages in order, and commits them in batches. A message that cannot be prepared stays in the
// inbox, with a warning. If the context ends, the steps prepared so far are still committed.
func (p *poll) process(ctx context.Context, messages []inboxMessage, prepare prepareFunc) error {
	var batch []step
	var failures []error
	began := time.Now()
	for i, m := range messages {
		s, err := p.prepareOnce(ctx, m, prepare)
		if err != nil {
			p.waiting++
			reason := strings.Join(errs.Messages(err), "; ")
			if p.Announcer.Active {
				reason = text.Steady(reason)
			}
			p.warnings = append(p.warnings, fmt.Sprintf("⚠ A message from %s stays in the inbox: %s", safeLine(m.From, 40), safeLine(reason, 500)))
		} else {
			batch = append(batch, s)
		}
		if i == len(messages)-1 || time.Since(began) > batchTime || ctx.Err() != nil {
			failures = append(failures, p.commit(context.WithoutCancel(ctx), batch))
			batch = nil
			began = time.Now()
		}
		if ctx.Err() != nil {
			break
		}
	}
	return errors.Join(failures...)
}

// prepareOnce calls prepare for the first copy of a message, and treats later copies as duplicates.
func (p *poll) prepareOnce(ctx context.Context, m inboxMessage, prepare prepareFunc) (step, error) {
	key := m.key()
	if p.seen[key] || p.isHandled(m.message) {
		return p.prepareDuplicate(m), nil
	}
	p.seen[key] = true
	return prepare(ctx, m)
}

// commit tells the owner, then saves each result, then moves each message out of the inbox.
// In that order, a crash at any point leaves the message for the next poll, and no notice is lost.
func (p *poll) commit(ctx context.Context, batch []step) error {
	var notices []delivery.Notice
	for _, s := range batch {
		if p.needsNotice(s.outcome) {
			id := fmt.Sprintf("pulse/%s/%t", s.message.key(), s.staysInInbox())
			if s.adopted {
				id += "/adopted"
			}
			notices = append(notices, delivery.Notice{ID: id, Text: p.notice(s.outcome)})
		}
	}
	if err := p.Announcer.Tell(ctx, notices...); err != nil {
		return err
	}
	// Warnings about projects are found only while a message is in the inbox.
	if err := p.Announcer.Warn(ctx, slices.Concat(p.warnings, p.drafter.unreadable())...); err != nil {
		return err
	}
	var failures []error
	for _, s := range batch {
		err := p.saveAndMove(s)
		switch {
		case errors.Is(err, errFirstCopyWaits): // not a failure, and the first copy is already counted
		case err != nil:
			failures = append(failures, fmt.Errorf("a message from %s stays in the inbox: %s", safeLine(s.message.From, 40), safeLine(err.Error(), 500)))
		default:
			p.record(s.outcome)
		}
	}
	return errors.Join(failures...)
}

// tell reports an outcome that belongs to no message in the inbox. The id makes that safe to repeat.
func (p *poll) tell(ctx context.Context, id string, o outcome) error {
	p.outcomes = append(p.outcomes, o)
	return p.Announcer.Tell(ctx, delivery.Notice{ID: "pulse/news/" + id, Text: p.notice(o)})
}

// needsNotice reports whether the owner is told of an outcome: never of a duplicate, and once of a waiting question.
func (p *poll) needsNotice(o outcome) bool {
	if o.kind == questionWaiting {
		return !p.wasAnnounced(o.message)
	}
	return o.kind != duplicateFiled
}

func (p *poll) saveAndMove(s step) error {
	if p.DryRun {
		return nil
	}
	if err := s.save(); err != nil || s.staysInInbox() || s.path == "" {
		return err
	}
	return moveInto(p.completed(), filepath.Base(s.path), s.path)
}

// record adds a committed outcome to the report, and counts it.
func (p *poll) record(o outcome) {
	p.outcomes = append(p.outcomes, o)
	if o.staysInInbox() {
		p.waiting++
	} else if o.kind != duplicateFiled {
		p.processed++
	}
}
