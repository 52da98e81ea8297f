package delivery

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"keeptime/internal/delivery/sender"
)

// sendToEach serves the recipients of a destination one after the other, each from the point that it has reached. A
// message leaves the queue when the last of them has it. The failure says why some are still waiting.
func (r *round) sendToEach(ctx context.Context, recipients []recipient) (failure error) {
	messages := slices.Clone(r.pending)
	for i := range messages {
		if messages[i].Reached == nil {
			messages[i].Reached = map[string]int{} // the copies that are made for each recipient share it
		}
	}
	r.isShared = len(recipients) > 1
	// Each round after a failure starts with another recipient, so that one whose requests hang cannot hold up the rest.
	first := max(0, r.outage.Failures) % len(recipients)
	for _, to := range slices.Concat(recipients[first:], recipients[:first]) {
		r.batcher = newBatcher(to, owedTo(to, messages))
		switch err := r.sendAll(ctx); {
		case err == nil:
			r.someAreUp = true
		case failure == nil:
			failure = err
		default:
			failure = fmt.Errorf("%w; %w", failure, err)
		}
		if sender.FailsAll(failure) {
			break
		}
	}
	// A rate limit is usually on the sender, and so holds for all.
	r.someAreUp = r.someAreUp && !errors.As(failure, new(sender.RateLimitError))
	complete := slices.DeleteFunc(messages, func(m Message) bool {
		return slices.ContainsFunc(recipients, func(to recipient) bool { return !m.hasReached(to) })
	})
	if len(complete) > 0 {
		r.queueErr = errors.Join(r.queueErr, r.queue.markDelivered(ctx, complete...))
		r.sent += len(complete)
	}
	return failure
}

func (m Message) hasReached(to recipient) bool {
	taken, noted := m.Reached[to.ID()]
	return noted && taken >= len(m.Text)
}

// owedTo returns the messages that a recipient lacks, each with Accepted set to what that recipient has of it.
func owedTo(to recipient, messages []Message) (owed []Message) {
	for _, m := range messages {
		if !m.hasReached(to) {
			m.Accepted = max(m.Accepted, m.Reached[to.ID()])
			owed = append(owed, m)
		}
	}
	return owed
}

// recordProgress notes how many bytes of a message the current recipient has taken.
func (r *round) recordProgress(ctx context.Context, m *Message, taken int) {
	m.Accepted = taken
	if r.isShared {
		m.Reached[r.recipient.ID()] = taken
	}
	_, _ = r.queue.update(ctx, *m, func(stored *Message) bool { // at worst, a later round repeats this part
		if r.isShared {
			stored.Reached = maps.Clone(m.Reached)
		} else {
			stored.Accepted = taken
		}
		return true
	})
}
