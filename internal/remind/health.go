package remind

import (
	"cmp"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/health"
	"keeptime/internal/language"
	"keeptime/internal/schedule"
	"keeptime/internal/workspace"
)

// healthFacts are what the reminder knows of the heartbeat.
type healthFacts struct {
	snapshot *health.Snapshot // nil if there is none
	err      error
	// isPaused excuses a missing or stale snapshot. forgottenPause is a warning about a pause that lasts too long.
	isPaused       bool
	forgottenPause string
	firstIsOverdue bool // a heartbeat has been installed for so long that there should be a snapshot
}

// gatherHealth gives a stale snapshot two seconds to be replaced, in a scheduled run. A laptop that wakes up starts the
// reminder and the heartbeat together, and the heartbeat needs a moment.
func gatherHealth(dir workspace.Dir, now time.Time) (h healthFacts) {
	h.isPaused, h.forgottenPause = health.Paused(dir, now)
	for range 20 {
		h.snapshot, h.err = health.Load(dir)
		if h.err != nil || h.snapshot == nil || !h.snapshot.Stale(now) || h.isPaused || !workspace.InJob() {
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	h.firstIsOverdue = h.snapshot == nil && health.FirstIsOverdue(dir, now)
	return h
}

func (h healthFacts) warnings(l language.Language, now time.Time) (warnings []string) {
	switch {
	case h.err != nil:
		return []string{l.Say(sayDegraded, h.err)}
	case h.forgottenPause != "":
		return []string{l.Say(sayDegraded, h.forgottenPause)}
	case h.firstIsOverdue && !h.isPaused:
		return []string{l.Say(sayNeverRan)}
	case h.snapshot == nil:
		return nil
	}
	if h.snapshot.Overall != health.OK {
		warnings = append(warnings, l.Say(sayDegraded, text.Shorten(cmp.Or(strings.Join(h.snapshot.Problems(), "; "), "heartbeat"), 600)))
	}
	if h.snapshot.Stale(now) && !h.isPaused {
		warnings = append(warnings, l.Say(sayStale, schedule.Show(h.snapshot.CheckedAt, now.Location())))
	}
	return warnings
}
