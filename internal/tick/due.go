package tick

import (
	"cmp"
	"context"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/clock"
	"keeptime/internal/base/retry"
	"keeptime/internal/base/text"
	"keeptime/internal/health"
	"keeptime/internal/schedule"
)

const (
	// lag is how late cron may start a line on a busy machine. Every job catches up that far.
	lag = 5 * time.Minute
	// A clock that is set back by less than this repeats no slot. Cron draws the same line.
	clockCorrection = 3 * time.Hour
	// mostMissed bounds the counting after a long time off.
	mostMissed = 1000
)

// slotsOf returns the minutes at which a job is due.
func slotsOf(job adapters.Job) (schedule.Schedule, error) {
	slots, err := schedule.Parse(job.Cron, job.Zone)
	return slots.OnMinutes(job.Offset), err
}

// waitForOffset sleeps for the seconds of the job's offset, which its slot leaves out. A late run does not wait.
func waitForOffset(ctx context.Context, job adapters.Job, slot, now time.Time) error {
	if wait := slot.Add(job.Offset % time.Minute).Sub(now); wait > 0 {
		return retry.Sleep(ctx, wait)
	}
	return nil
}

// LateLimit is how long after a slot a job with this catch_up may still be started for it.
func LateLimit(catchUp time.Duration) time.Duration { return max(lag, catchUp) }

// recentSlot returns the newest slot that is not too old to run, or the zero time.
func recentSlot(s schedule.Schedule, now time.Time, catchUp time.Duration) time.Time {
	return s.Latest(now.Add(-LateLimit(catchUp)), now)
}

func onTime(slot, now time.Time) bool { return now.Sub(slot) < time.Minute }

// due reports whether a recent slot has yet to run. installed is when the job got its schedule, or the zero time if
// that has been lost.
func (h *history) due(slot, now, installed time.Time) bool {
	last := h.lastSlot(now)
	switch {
	case !slot.After(last), slices.ContainsFunc(h.Runs, func(e entry) bool { return e.Slot.Equal(slot) }):
		return false
	case onTime(slot, now):
		return true
	case clock.InFuture(installed, now): // the job is there, though the clock was wrong about since when
		return true
	case !installed.IsZero():
		return !slot.Before(installed)
	}
	return !last.IsZero() // an earlier slot shows that the job was there to miss this one
}

// lastSlot is the newest slot that has been dealt with, leaving out any that a wrong clock put into the future.
func (h *history) lastSlot(now time.Time) time.Time {
	if !clock.InFuture(h.LastSlot, now) {
		return h.LastSlot
	}
	var last time.Time
	for _, e := range h.Runs {
		if e.Slot.After(last) && !e.Slot.After(now) {
			last = e.Slot
		}
	}
	return last
}

// forgetFuture frees the slots that were used up while the clock was far ahead, and reports whether there were any.
func (h *history) forgetFuture(now time.Time) (changed bool) {
	limit := now.Add(clockCorrection)
	if h.LastSlot.After(limit) {
		h.LastSlot, changed = h.lastSlot(now), true
	}
	for i, e := range h.Runs {
		if e.Slot.After(limit) {
			h.Runs[i].Slot, changed = time.Time{}, true
		}
	}
	return changed
}

// owedSince is the time after which every slot should have been dealt with, or the zero time if that is not known.
func (h *history) owedSince(now, installed time.Time) time.Time {
	if last := h.lastSlot(now); last.After(installed) || clock.InFuture(installed, now) {
		return last
	}
	return installed
}

// recordMissed adds one entry for the slots that will not run, and reports whether there were any. Those within
// catch_up are made up for by the one late run. The older ones are lost.
func (h *history) recordMissed(s schedule.Schedule, now time.Time, catchUp time.Duration, installed time.Time) bool {
	since := h.owedSince(now, installed)
	until := now
	if recent := recentSlot(s, now, catchUp); !recent.IsZero() {
		until = recent.Add(-time.Second)
	}
	if since.IsZero() || !until.After(since) {
		return false
	}
	count := s.Count(since, until, mostMissed)
	if count == 0 {
		return false
	}
	first := s.Next(since)
	what := text.Count(count, "slot") + " from " + schedule.Show(first, s.Zone)
	if count == mostMissed {
		what = "at least " + what
	}
	h.add(entry{Run: adapters.Run{Started: first, Outcome: adapters.Missed, Error: what + " on, while the machine or its scheduler was off"}})
	h.LastSlot = until
	tooOld := now.Add(-LateLimit(catchUp))
	if lost := s.Count(since, tooOld, mostMissed); lost > 0 && health.MissMatters(s, since, tooOld) {
		h.Lost = adapters.LostSlots{Count: h.Lost.Count + lost, First: cmp.Or(h.Lost.First, first)}
	}
	return true
}
