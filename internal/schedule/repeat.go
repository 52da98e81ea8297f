package schedule

import (
	"time"

	"github.com/teambition/rrule-go"

	"keeptime/internal/base/text"
)

// Repeat is a pattern in the calendar, such as "every other Monday at 9:00".
type Repeat struct {
	// Rule is a recurrence rule of RFC 5545. A pattern that has one has no Crons.
	Rule string
	// Crons are expressions for ParseCron. A slot of any of them counts.
	Crons []string
	// Zone is the name of the zone in which they are read, or "" for the owner's.
	Zone string
	// Every and Period keep only the slots in every second, third… day, week or month, counted from the one that holds
	// the first slot. An Every of 0 or 1 keeps them all.
	Every  int
	Period Period
}

// Period is a unit of the calendar. A week starts on Monday.
type Period string

// The periods.
const (
	Days   Period = "days"
	Weeks  Period = "weeks"
	Months Period = "months"
)

// IsZero reports whether there is no pattern.
func (r Repeat) IsZero() bool { return len(r.Crons) == 0 && r.Rule == "" }

// RepeatEvery is the pattern with a fixed time between slots.
func RepeatEvery(interval time.Duration) Repeat {
	return Repeat{Crons: []string{"@every " + text.Duration(interval)}}
}

// Interval returns the time between the slots of a pattern that RepeatEvery made, and 0 for any other.
func (r Repeat) Interval() time.Duration {
	if len(r.Crons) != 1 || r.Every > 1 {
		return 0
	}
	cron, err := ParseCron(r.Crons[0])
	if err != nil || !cron.start.IsZero() {
		return 0
	}
	return cron.every
}

// TakesTimeFromStart reports whether every slot is at the time of day of the start. With no pattern, that is so.
func (r Repeat) TakesTimeFromStart() bool {
	if r.Rule != "" {
		o, _, _ := parseRule(r.Rule)
		return o.Freq < rrule.HOURLY && len(o.Byhour) == 0
	}
	return r.IsZero() || r.Interval() != 0 && r.Interval()%text.Day == 0
}

// number counts the periods from a fixed day to the date that t has in its own zone.
func (p Period) number(t time.Time) int {
	date := time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
	day := int(date.Unix() / int64(text.Day/time.Second))
	switch p {
	case Months:
		return t.Year()*12 + int(t.Month())
	case Weeks:
		return (day + 3) / 7 // day 0 was a Thursday
	default:
		return day
	}
}
