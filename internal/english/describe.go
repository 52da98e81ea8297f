package english

import (
	"time"

	"keeptime/internal/schedule"
)

// InWords writes a moment as "Monday 18 January at 09:00", in its own zone. It adds the year if now has another.
func InWords(t, now time.Time) string {
	if t.Year() != now.In(t.Location()).Year() {
		return t.Format("Monday 2 January 2006 at 15:04")
	}
	return t.Format("Monday 2 January at 15:04")
}

// SeriesInWords gives a pattern in words, such as "every other Monday at 09:00, Europe/Berlin".
func SeriesInWords(s *schedule.Series) string { return s.String() }

// ZoneInWords names a zone.
func ZoneInWords(zone *time.Location) string { return schedule.ZoneInWords(zone) }
