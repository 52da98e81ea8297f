package schedule

import (
	"fmt"
	"path"
	"strings"
	"time"

	"keeptime/internal/schedule/spoken"
)

// SpokenAt returns the setting in which to read a spoken time. now carries the zone.
func SpokenAt(now time.Time) spoken.Setting {
	return spoken.Setting{Now: now, Zone: zoneOfPlace}
}

// zoneOfPlace finds a zone by its name or its city, such as new_york. It returns nil if there is none.
func zoneOfPlace(name string) *time.Location {
	for known := range strings.FieldsSeq(zoneNames) {
		if strings.EqualFold(known, name) || strings.EqualFold(path.Base(known), name) {
			zone, _ := LoadZone(known)
			return zone
		}
	}
	return nil
}

// parsePhrase reads a single spoken time, such as "friday at 3pm". bare is the time of a day that has none.
// isPhrase is false if s has other words too.
func parsePhrase(s string, now time.Time, bare spoken.BareDay) (t time.Time, isPhrase bool, err error) {
	var parts spoken.Parts
	words := spoken.Words(s)
	for used := 0; used < len(words); {
		n, kind := parts.Take(words[used:], SpokenAt(now))
		if n == 0 || kind != spoken.Moment {
			return time.Time{}, false, nil
		}
		used += n
	}
	t, err = parts.Moment(now, bare)
	return t, len(words) > 0, err
}

// CheckHour refuses a spoken time or rhythm whose bare hour would be moved to the afternoon by a guess.
func CheckHour(s string, now time.Time) error {
	var parts spoken.Parts
	if parts.TakeAll(spoken.Words(s), SpokenAt(now)); parts.GuessesAfternoon() {
		return fmt.Errorf("%q needs am or pm", s)
	}
	return nil
}

// CheckOneReading refuses a spoken time that can mean several, as "tomorrow at 6" does.
func CheckOneReading(s string, now time.Time) error {
	var times []string
	for _, reading := range spoken.Readings(spoken.Words(s), SpokenAt(now)) {
		if t, err := reading.Moment(now, spoken.DayMorning); err == nil && !t.Before(now) {
			times = append(times, t.In(now.Location()).Format("2006-01-02T15:04"))
		}
	}
	if _, notDigits := ParseTime(s, now.Location()); notDigits != nil && len(times) > 1 {
		return fmt.Errorf("%q can be read in more than one way; write %s", s, strings.Join(times, " or "))
	}
	return nil
}
