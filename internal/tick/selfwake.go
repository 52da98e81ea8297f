package tick

import (
	"cmp"
	"context"
	"errors"
	"time"

	"keeptime/adapters"
)

const stillGoing = "its previous run is still going"

// keepWaking stands in for the ticks that cron would start during a run, on a host that starts none. Once a minute it
// skips a slot that has come, raises the alert for a stuck job, and sends what is waiting. stop returns the first
// problem.
func (t *Ticker) keepWaking(ctx context.Context, job adapters.Job, how start) (stop func() error) {
	if !how.wakesItself {
		return func() error { return nil }
	}
	waker := &Ticker{Clock: t.Clock, Policy: t.Policy, Queue: t.Queue} // a Ticker serves one goroutine
	stopped, result := make(chan struct{}), make(chan error)
	go func() {
		var problem error
		for {
			nextMinute := time.Now().Add(-job.Offset).Truncate(time.Minute).Add(time.Minute + job.Offset)
			select {
			case <-time.After(time.Until(nextMinute)):
				problem = cmp.Or(problem, waker.wakeDuringRun(ctx, job, how))
			case <-stopped:
				// The host starts a tick as soon as this one ends, which must not find a slot that came during the run.
				result <- cmp.Or(problem, waker.skipSlot(context.WithoutCancel(ctx), job, how))
				return
			}
		}
	}()
	return func() error {
		close(stopped)
		return <-result
	}
}

func (t *Ticker) wakeDuringRun(ctx context.Context, job adapters.Job, how start) error {
	if err := t.skipSlot(ctx, job, how); err != nil {
		return err
	}
	tidyErr := t.tidyRuns(ctx, job)
	_, err := t.flush(ctx, job, false)
	return errors.Join(tidyErr, err)
}

// skipSlot records the newest slot as skipped, if it is due.
func (t *Ticker) skipSlot(ctx context.Context, job adapters.Job, how start) error {
	if how.slot.IsZero() { // the host keeps track of the slots
		return nil
	}
	slots, err := slotsOf(job)
	now := t.Clock.Now()
	if err != nil || isPaused(job, now) {
		return err
	}
	slot := recentSlot(slots, now.Add(-job.Offset%time.Minute), job.CatchUp)
	isDue := func(h *history) bool { return !slot.IsZero() && h.due(slot, now, t.installedAt(job)) }
	if h, _ := loadHistory(job, now); !isDue(&h) { // the run reports damage
		return nil
	}
	_, err = updateHistory(ctx, job, now, func(h *history) {
		if isDue(h) {
			h.begin(entry{Run: adapters.Run{Started: now, Outcome: adapters.Skipped, Error: stillGoing}, Slot: slot})
		}
	})
	return err
}
