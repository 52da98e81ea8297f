package openclaw

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/jsontree"
	"keeptime/internal/base/retry"
	calendar "keeptime/internal/schedule"
)

// An original that is running is asked about this often, and this many times, before Adopt gives up.
const (
	runningPoll  = 2 * time.Second
	runningPolls = 30
)

var errRunning = errors.New("it is running; try again when it has ended")

// carriedState is what a successor takes over from the state of its original.
type carriedState struct {
	NextRunAtMS  int64           `json:"nextRunAtMs,omitempty"`
	TriggerState json.RawMessage `json:"triggerState,omitempty"`
}

// Adopt implements adapters.Importer. The gateway has no transactions, so it stops at the first job that fails.
func (h *Host) Adopt(ctx context.Context, adoptions []adapters.Adoption) error {
	listed, err := h.lastListing(ctx)
	if err != nil {
		return err
	}
	h.listed = nil
	for _, a := range adoptions {
		isInstalled := slices.ContainsFunc(listed.jobs, func(s storedJob) bool { return s.job.Key == a.Successor.Key })
		if err := h.adopt(ctx, a, isInstalled); err != nil {
			return h.secretsOf(a.Original.Job, a.Successor).HideIn(fmt.Errorf("cannot adopt %s: %w", a.Original.Label, err))
		}
	}
	return nil
}

func (h *Host) adopt(ctx context.Context, a adapters.Adoption, isInstalled bool) error {
	original, err := h.whenIdle(ctx, a.Original)
	if err != nil {
		return err
	}
	off := original
	if original.enabled {
		off, err = h.patch(ctx, original.ID, a.Original.Revision, jsontree.Object{"enabled": false})
	}
	if err != nil || isInstalled {
		return err
	}

	successor, err := h.create(ctx, a.Successor)
	// After any failure but a refusal the successor may exist, so the original has to stay off.
	if _, refused := errors.AsType[*refusal](err); refused && original.enabled {
		if _, undoErr := h.patch(context.WithoutCancel(ctx), off.ID, off.Revision, jsontree.Object{"enabled": true}); undoErr != nil {
			return fmt.Errorf("%w; and it is still switched off: %w", err, undoErr)
		}
	}
	if err != nil {
		return err
	}

	carried := carriedState{TriggerState: off.State.TriggerState}
	if next := nextRun(a, original.State, off.State, successor.ID); next != successor.State.NextRunAtMS {
		carried.NextRunAtMS = next
	}
	if carried.NextRunAtMS == 0 && carried.TriggerState == nil {
		return nil
	}
	_, err = h.patch(ctx, successor.ID, "", jsontree.Object{"state": carried})
	return err
}

// whenIdle reads the original afresh. It waits for a run to end, because switching the job off could cut that short.
func (h *Host) whenIdle(ctx context.Context, original adapters.Foreign) (storedJob, error) {
	var stored storedJob
	err := retry.Do(ctx, runningPolls, func(attempt int) (time.Duration, error) {
		var err error
		stored, err = call[storedJob](ctx, h, "cron.get", jsontree.Object{"id": original.ID})
		switch {
		case err != nil:
			return retry.Stop, err
		case stored.ID != original.ID:
			return retry.Stop, errUnconfirmed
		case original.Revision != "" && stored.Revision != original.Revision:
			return retry.Stop, adapters.ErrStale
		case stored.State.RunningAtMS == 0:
			return retry.Stop, nil
		case attempt == 0:
			h.options.Progress("waiting for the run of " + original.Label + " to end")
		}
		return runningPoll, errRunning
	})
	return stored, err
}

// nextRun returns when the successor has to run for the first slot that its original has not run, or 0 to leave that to
// the gateway. By itself the gateway would skip an overdue slot, count an interval from its anchor and not from the
// last run, and repeat a staggered slot for a job whose id gives it a longer delay. before and after are the states
// of the original around the moment at which it was switched off.
func nextRun(a adapters.Adoption, before, after storedState, successorID string) int64 {
	old, job := a.Original.Job, a.Successor
	slots, err := calendar.Parse(job.Cron, job.Zone)
	if err != nil || job.Disabled || before.NextRunAtMS == 0 {
		return 0
	}
	if oldCron, err := calendar.ParseCron(old.Cron); err != nil || oldCron.String() != slots.Cron.String() || old.Zone != job.Zone {
		return 0
	}
	slot := time.UnixMilli(before.NextRunAtMS).Add(-staggerOffset(a.Original.ID, old.Jitter))
	if started := max(after.RunningAtMS, after.LastRunAtMS); started >= before.NextRunAtMS {
		slot = slots.Next(time.UnixMilli(started).Add(-staggerOffset(a.Original.ID, old.Jitter)))
	}
	if slot.IsZero() {
		return 0
	}
	return slot.Add(staggerOffset(successorID, job.Jitter)).UnixMilli()
}

// firstRunAfter returns when a created job has to run first so that it repeats no slot up to a time, or 0 to leave that
// to the gateway. By itself the gateway starts with a slot that is past, if the job's delay has not yet run out.
func firstRunAfter(served time.Time, job adapters.Job, created storedJob) int64 {
	slots, err := calendar.Parse(job.Cron, job.Zone)
	delay := staggerOffset(created.ID, job.Jitter)
	if err != nil || delay == 0 || created.State.NextRunAtMS == 0 || time.UnixMilli(created.State.NextRunAtMS).Add(-delay).After(served) {
		return 0
	}
	return slots.Next(served).Add(delay).UnixMilli()
}

// staggerOffset is the delay that the gateway draws for a job.
func staggerOffset(id string, stagger time.Duration) time.Duration {
	if stagger <= time.Millisecond {
		return 0
	}
	digest := sha256.Sum256([]byte(id))
	return time.Duration(int64(binary.BigEndian.Uint32(digest[:]))%stagger.Milliseconds()) * time.Millisecond
}
