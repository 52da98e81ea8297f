package english

import (
	"fmt"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/schedule"
)

// ParsePast reads a time that is over: a duration such as 2h or "3 days ago", today, yesterday, or a date in digits.
// A day means its start. now carries the zone.
func ParsePast(s string, now time.Time) (time.Time, error) {
	words := strings.TrimSpace(s)
	for daysAgo, day := range []string{"today", "yesterday"} {
		if strings.EqualFold(words, day) {
			return schedule.SameClockIn(date(now.Date()).AddDate(0, 0, -daysAgo), now.Location()), nil
		}
	}
	if ago, err := text.ParseDuration(strings.TrimPrefix(strings.TrimSuffix(words, " ago"), "-")); err == nil {
		return now.Add(-ago), nil
	}
	t, err := ParseTime(words, now.Location())
	if err != nil {
		return t, fmt.Errorf("%w, or give a duration such as 2h or 7d", err)
	}
	if t.After(now) {
		return t, fmt.Errorf("%q is in the future", words)
	}
	return t, nil
}
