package owner

import (
	"fmt"
	"slices"
	"time"

	"keeptime/internal/schedule"
)

// Cadence is the shape of a schedule.
type Cadence string

// The cadences. Custom is any other cron expression.
const (
	Daily    Cadence = "daily"
	Weekdays Cadence = "weekdays"
	Weekly   Cadence = "weekly"
	Custom   Cadence = "custom"
)

// Rhythm is a schedule in the owner's terms.
type Rhythm struct {
	Cadence Cadence
	Day     time.Weekday // if Weekly
	At      schedule.TimeOfDay
}

// Rhythm reads the cron expression, which is what counts: the cadence field only describes it.
func (p Profile) Rhythm() Rhythm {
	cron, err := schedule.ParseFields(p.Cron)
	if err != nil || len(cron.Times()) != 1 {
		return Rhythm{Cadence: Custom}
	}
	switch days, at := cron.Weekdays(), cron.Times()[0]; {
	case len(days) == 7:
		return Rhythm{Cadence: Daily, At: at}
	case len(days) == 1:
		return Rhythm{Cadence: Weekly, Day: days[0], At: at}
	case slices.Equal(days, []time.Weekday{1, 2, 3, 4, 5}):
		return Rhythm{Cadence: Weekdays, At: at}
	}
	return Rhythm{Cadence: Custom}
}

// Cron is the expression for any cadence but Custom.
func (r Rhythm) Cron() string {
	days := map[Cadence]string{Daily: "*", Weekdays: "1-5", Weekly: fmt.Sprint(int(r.Day))}[r.Cadence]
	return fmt.Sprintf("%d %d * * %s", r.At%60, r.At/60, days)
}
