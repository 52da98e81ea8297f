package tick

import (
	"cmp"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/clock"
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

// timetable says when a job has to run. Its methods are pure.
type timetable struct {
	slots schedule.Schedule
	// late is how long after a slot the job may still be started for it.
	late   time.Duration
	offset time.Duration
	// since is when the job got its schedule or came out of a pause, or the zero time if that is not known.
	since time.Time
	// handedOver is the time up to which an earlier host has dealt with the slots, or the zero time.
	handedOver time.Time
}

func timetableOf(job adapters.Job, since time.Time) (timetable, error) {
	slots, err := schedule.Parse(job.Cron, job.Zone)
	return timetable{slots: slots.OnMinutes(job.Offset), late: LateLimit(job.CatchUp), offset: job.Offset, since: since}, err
}

// LateLimit is how long after a slot a job with this catch_up may still be started for it.
func LateLimit(catchUp time.Duration) time.Duration { return max(lag, catchUp) }

// recentSlot returns the newest slot that is not too old to run, or the zero time.
func (t timetable) recentSlot(now time.Time) time.Time {
	if t.slots.Cron.AtBoot() { // cron calls such a line at no other time
		return now.Add(t.offset.Truncate(time.Minute))
	}
	return t.slots.Latest(now.Add(-t.late), now)
}

func onTime(slot, now time.Time) bool { return now.Sub(slot) < time.Minute }

// isDue reports whether a recent slot has yet to run.
func (t timetable) isDue(h *history, slot, now time.Time) bool {
	last := t.dealtWith(h, now)
	switch {
	case t.slots.Cron.AtBoot():
		return true
	case !slot.After(last), slices.ContainsFunc(h.Runs, func(e entry) bool { return e.Slot.Equal(slot) }):
		return false
	case onTime(slot, now):
		return true
	case clock.InFuture(t.since, now): // the job is there, though the clock was wrong about since when
		return true
	case !t.since.IsZero():
		return !slot.Before(t.since)
	}
	return !last.IsZero() // an earlier slot shows that the job was there to miss this one
}

// dealtWith is the time up to which this host or an earlier one has dealt with every slot.
func (t timetable) dealtWith(h *history, now time.Time) time.Time {
	if last := h.lastSlot(now); last.After(t.handedOver) {
		return last
	}
	return t.handedOver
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
func (t timetable) owedSince(h *history, now time.Time) time.Time {
	if last := t.dealtWith(h, now); last.After(t.since) || clock.InFuture(t.since, now) {
		return last
	}
	return t.since
}

// recordMissed adds one entry for the slots that will not run, and reports whether there were any. Those within
// catch_up are made up for by the one late run. The older ones are lost.
func (t timetable) recordMissed(h *history, now time.Time) bool {
	s, since, tooOld := t.slots, t.owedSince(h, now), now.Add(-t.late)
	until := now
	if recent := s.Latest(tooOld, now); !recent.IsZero() {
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
	if lost := s.Count(since, tooOld, mostMissed); lost > 0 && health.MissMatters(s, since, tooOld) {
		h.Lost = adapters.LostSlots{Count: h.Lost.Count + lost, First: cmp.Or(h.Lost.First, first)}
	}
	return true
}
