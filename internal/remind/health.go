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

func healthWarnings(dir workspace.Dir, l language.Language, now time.Time) []string {
	snapshot, err := loadSnapshot(dir, now)
	paused, forgotten := health.Paused(dir, now)
	switch {
	case err != nil:
		return []string{l.Say(sayDegraded, err)}
	case forgotten != "":
		return []string{l.Say(sayDegraded, forgotten)}
	case snapshot == nil && !paused && health.FirstIsOverdue(dir, now):
		return []string{l.Say(sayNeverRan)}
	case snapshot == nil:
		return nil
	}
	var warnings []string
	if snapshot.Overall != health.OK {
		warnings = append(warnings, l.Say(sayDegraded, text.Shorten(cmp.Or(strings.Join(snapshot.Problems(), "; "), "heartbeat"), 600)))
	}
	if snapshot.Stale(now) && !paused {
		warnings = append(warnings, l.Say(sayStale, schedule.Show(snapshot.CheckedAt, now.Location())))
	}
	return warnings
}

// loadSnapshot gives a stale snapshot two seconds to be replaced, in a scheduled run. A laptop that wakes up starts the
// reminder and the heartbeat together, and the heartbeat needs a moment.
func loadSnapshot(dir workspace.Dir, now time.Time) (*health.Snapshot, error) {
	for tries := 0; ; tries++ {
		snapshot, err := health.Load(dir)
		if err != nil || snapshot == nil || !snapshot.Stale(now) || !workspace.InJob() || tries == 20 {
			return snapshot, err
		}
		time.Sleep(100 * time.Millisecond)
	}
}
