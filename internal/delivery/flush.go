package delivery

import (
	"context"
	"errors"
	"slices"
	"sync"

	"keeptime/adapters"
	"keeptime/internal/base/fault"
	"keeptime/internal/delivery/sender"
)

// Flushed says what a Flush achieved.
type Flushed struct {
	Sent    int
	Waiting []Message
	// NewFailures has an error for each destination that has just started to fail. A later Flush does not repeat it.
	NewFailures []error
}

// Flush sends every message that may go now. Each destination gets its messages in order, and is served side by side
// with the others, so that one that hangs holds up none. The error is about the queue itself.
func (q Queue) Flush(ctx context.Context) (Flushed, error) {
	messages, problems := q.load(ctx)
	if len(messages) == 0 && len(problems) == 0 {
		return Flushed{}, nil
	}
	owner := q.loadOwner()
	if len(problems) > 0 {
		moved, remaining := q.setAside(ctx, problems)
		problems = remaining
		if q.Impatient || owner.confirmed == nil { // or else a notice tells the owner
			problems = append(problems, moved...)
		}
		messages, _ = q.readAll(waitingFolder)
	}
	messages, recheckErr := q.recheckNudges(ctx, owner, slices.DeleteFunc(messages, func(m Message) bool { return !m.isAddressed() }))
	problems = append(problems, recheckErr)

	rounds := q.planRounds(owner, messages)
	q.holdAlerts(owner, rounds)
	senders := sync.OnceValue(q.senders)
	var group sync.WaitGroup
	for _, r := range rounds {
		group.Go(func() {
			defer fault.Recover(&r.queueErr)
			r.run(ctx, senders)
		})
	}
	group.Wait()

	var flushed Flushed
	for _, r := range rounds {
		flushed.Sent += r.sent
		problems = append(problems, r.queueErr)
		if r.newFailure != nil {
			flushed.NewFailures = append(flushed.NewFailures, r.newFailure)
		}
	}
	if flushed.Sent > 0 {
		q.prune()
	}
	flushed.Waiting, _ = Waiting(q.Dir) // any damage is among the problems
	return flushed, errors.Join(problems...)
}

// planRounds prepares one round for each destination that has messages to send now.
func (q Queue) planRounds(owner ownerRoutes, messages []Message) map[adapters.Delivery]*round {
	now, rounds := q.now(), map[adapters.Delivery]*round{}
	for _, m := range messages {
		to, ok := owner.routeNow(m, now)
		if !ok || !m.Printed.IsZero() {
			continue
		}
		key := sender.Canonical(to)
		if rounds[key] == nil {
			quietBegan := func() bool { return !owner.isQuietFor(to, now) && owner.isQuietFor(to, q.now()) }
			rounds[key] = &round{queue: q, to: to, quietBegan: quietBegan}
		}
		rounds[key].pending = append(rounds[key].pending, m)
	}
	return rounds
}
