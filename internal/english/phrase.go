package english

import (
	"fmt"
	"strings"
	"time"

	"keeptime/internal/schedule"
)

// SpokenAt returns the setting in which to read a spoken time. now carries the zone.
func SpokenAt(now time.Time) Setting {
	return Setting{Now: now, Zone: schedule.ZoneOfPlace}
}

// parsePhrase reads a single spoken time, such as "friday at 3pm". bare is the time of a day that has none.
// isPhrase is false if s has other words too.
func parsePhrase(s string, now time.Time, bare BareDay) (t time.Time, isPhrase bool, err error) {
	var parts Parts
	words := Words(s)
	for used := 0; used < len(words); {
		n, kind := parts.Take(words[used:], SpokenAt(now))
		if n == 0 || kind != Moment {
			return time.Time{}, false, nil
		}
		used += n
	}
	t, err = parts.Moment(now, bare)
	return t, len(words) > 0, err
}

// CheckHour refuses a spoken time or rhythm whose bare hour would be moved to the afternoon by a guess.
func CheckHour(s string, now time.Time) error {
	var parts Parts
	if parts.TakeAll(Words(s), SpokenAt(now)); parts.GuessesAfternoon() {
		return fmt.Errorf("%q needs am or pm", s)
	}
	return nil
}

// CheckOneReading refuses a spoken time that can mean several, as "tomorrow at 6" does.
func CheckOneReading(s string, now time.Time) error {
	var times []string
	for _, reading := range Readings(Words(s), SpokenAt(now)) {
		if t, err := reading.Moment(now, DayMorning); err == nil && !t.Before(now) {
			times = append(times, t.In(now.Location()).Format("2006-01-02T15:04"))
		}
	}
	if _, notDigits := ParseTime(s, now.Location()); notDigits != nil && len(times) > 1 {
		return fmt.Errorf("%q can be read in more than one way; write %s", s, strings.Join(times, " or "))
	}
	return nil
}
