package tick

import (
	"time"

	"keeptime/internal/schedule"
)

// lag is how late cron may start a line on a busy machine. Every job catches up that far.
const lag = 5 * time.Minute

// recentSlot returns the newest slot that is not too old to run, or the zero time.
func recentSlot(s schedule.Schedule, now time.Time, catchUp time.Duration) time.Time {
	return s.Latest(now.Add(-max(lag, catchUp)), now)
}

func onTime(slot, now time.Time) bool { return now.Sub(slot) < time.Minute }

// due reports whether a recent slot is still owed. installed is asked only about a late one. It may return the zero
// time, when state has been lost; then only an earlier run shows that the job was there to miss the slot.
func (h *history) due(slot, now time.Time, installed func() time.Time) bool {
	if h.served(slot) {
		return false
	}
	if onTime(slot, now) {
		return true
	}
	if since := installed(); !since.IsZero() {
		return !slot.Before(since)
	}
	return !h.LastSlot.IsZero() && slot.After(h.LastSlot)
}
