package tick

import (
	"cmp"
	"context"
	"errors"
	"time"

	"keeptime/adapters"
)

// keepWaking stands in for the ticks that cron would start during a run, on a host that starts none. Once a minute it
// skips a slot that has come, raises the alert for a stuck job, and sends what is waiting. stop returns the first
// problem.
func (j *task) keepWaking(ctx context.Context, how start) (stop func() error) {
	if !how.wakesItself {
		return func() error { return nil }
	}
	stopped, result := make(chan struct{}), make(chan error)
	go func() {
		var problem error
		for {
			nextMinute := time.Now().Add(-j.Offset).Truncate(time.Minute).Add(time.Minute + j.Offset)
			select {
			case <-time.After(time.Until(nextMinute)):
				problem = cmp.Or(problem, j.ticker.gather(j.Job).wakeDuringRun(ctx, how))
			case <-stopped:
				// The host starts a tick as soon as this one ends, which must not find a slot that came during the run.
				result <- cmp.Or(problem, j.ticker.gather(j.Job).skipSlot(context.WithoutCancel(ctx), how))
				return
			}
		}
	}()
	return func() error {
		close(stopped)
		return <-result
	}
}

func (j *task) wakeDuringRun(ctx context.Context, how start) error {
	return errors.Join(j.skipSlot(ctx, how), j.tidyRuns(ctx), j.flush(ctx, &Ticked{}))
}

// skipSlot records the newest slot as skipped, if it is due.
func (j *task) skipSlot(ctx context.Context, how start) error {
	if how.slot.IsZero() || j.isPaused() { // with no slot, the host keeps track of them
		return nil
	}
	slot := j.recentSlot(j.now.Add(-j.Offset % time.Minute))
	if h, _ := j.loadHistory(); !j.isDue(&h, slot, j.now) { // the run reports damage
		return nil
	}
	_, _, err := j.updateHistory(ctx, func(h *history) {
		if j.isDue(h, slot, j.now) {
			h.begin(entry{Run: adapters.Run{Started: j.now, Outcome: adapters.Skipped, Error: stillGoing}, Slot: slot})
		}
	})
	return err
}
