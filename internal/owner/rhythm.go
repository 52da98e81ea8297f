package owner

import (
	"fmt"
	"slices"
	"strings"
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

// mostTimes is how many times of day can still be read as a list.
const mostTimes = 12

// Rhythm is a schedule in the owner's terms.
type Rhythm struct {
	Cadence Cadence
	Days    []time.Weekday // if Weekly
	Times   []schedule.TimeOfDay
}

// Rhythm reads the cron expression, which is what counts: the cadence field only describes it.
func (p Profile) Rhythm() Rhythm {
	cron, err := schedule.ParseFields(p.Cron)
	if err != nil || len(cron.Weekdays()) == 0 || len(cron.Times()) > mostTimes {
		return Rhythm{Cadence: Custom}
	}
	days, times := cron.Weekdays(), cron.Times()
	switch {
	case len(days) == 7:
		return Rhythm{Cadence: Daily, Times: times}
	case slices.Equal(days, []time.Weekday{1, 2, 3, 4, 5}):
		return Rhythm{Cadence: Weekdays, Times: times}
	}
	slices.SortFunc(days, func(a, b time.Weekday) int { return int((a+6)%7 - (b+6)%7) }) // Monday first
	return Rhythm{Cadence: Weekly, Days: days, Times: times}
}

// fitsOneWord reports whether the cadence alone says how often the reminder comes.
func (r Rhythm) fitsOneWord() bool { return len(r.Times) == 1 && len(r.Days) <= 1 }

// Cron is the expression for any cadence but Custom. An expression fires at each of its minutes in each of its hours,
// so Cron fails for times that it could only hold by adding others.
func (r Rhythm) Cron() (string, error) {
	var times, hours, minutes, weekdays []int
	for _, t := range r.Times {
		times = append(times, int(t))
		hours = append(hours, int(t/60))
		minutes = append(minutes, int(t%60))
	}
	for _, day := range r.Days {
		weekdays = append(weekdays, int(day))
	}
	times, hours, minutes = distinct(times), distinct(hours), distinct(minutes)
	if len(times) > mostTimes {
		return "", fmt.Errorf("there are more than %d times; write so many as a cron expression", mostTimes)
	}
	if len(hours)*len(minutes) != len(times) {
		return "", fmt.Errorf("one schedule cannot hold just %s; give times with the same minutes, such as %02d:%02d and %02d:%02[3]d",
			Join(r.Times), hours[0], minutes[0], hours[len(hours)-1])
	}
	days := map[Cadence]string{Daily: "*", Weekdays: "1-5", Weekly: schedule.List(distinct(weekdays))}[r.Cadence]
	return fmt.Sprintf("%s %s * * %s", schedule.List(minutes), schedule.List(hours), days), nil
}

func distinct(values []int) []int { return slices.Compact(slices.Sorted(slices.Values(values))) }

// Join lists days or times, with commas.
func Join[T time.Weekday | schedule.TimeOfDay](values []T) string {
	var words []string
	for _, value := range values {
		words = append(words, fmt.Sprint(value))
	}
	return strings.Join(words, ", ")
}
