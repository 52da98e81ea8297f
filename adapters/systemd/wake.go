package systemd

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/schedule"
)

// wakeTimes returns the values of OnCalendar= at which the timer must start tick, which then decides whether a slot is
// due. They are in UTC, because systemd skips times when the clocks change, and they do not depend on today's date. They
// show as drift when a zone changes its distance from UTC. A job that runs at boot has none.
func wakeTimes(job adapters.Job) ([]string, error) {
	slots, err := schedule.Parse(job.Cron, job.Zone)
	if err != nil || slots.Cron.AtBoot() {
		return nil, err
	}
	if every, _, ok := slots.Cron.Interval(); ok && every%time.Minute != 0 {
		return nil, fmt.Errorf("on systemd a job runs on whole minutes, and cannot keep `every: %s`; give it whole minutes", text.Duration(every))
	}
	slots = slots.OnMinutes(job.Offset)

	// A message that failed, or that the quiet window holds, goes out at a later wake-up. So a job that delivers wakes
	// in every quarter of an hour, as on crontab. Alerts that wait are left to one shared job; see adapters.Info.WakesRarely.
	if job.Delivery != (adapters.Delivery{}) {
		inQuarter := slots.MinutesOfQuarter()
		return daily(func(minute int) bool { return inQuarter[minute%schedule.Quarter] }), nil
	}
	if at, ok := slots.Cron.Once(); ok {
		at = at.Add(job.Offset.Truncate(time.Minute))
		if at.Year() < 1970 || at.Year() > 2199 {
			return nil, fmt.Errorf("systemd's calendar goes from 1970 to 2199, and does not reach %d", at.Year())
		}
		return []string{at.Format(time.DateTime) + " UTC"}, nil
	}
	inDay := slots.MinutesOfDay()
	return daily(func(minute int) bool { return inDay[minute] }), nil
}

// daily writes the chosen minutes of the day. Hours that have the same minutes share one value.
func daily(chosen func(minuteOfDay int) bool) []string {
	type group struct{ hours, minutes []int }
	var groups []group
	for hour := range 24 {
		var minutes []int
		for minute := range 60 {
			if chosen(hour*60 + minute) {
				minutes = append(minutes, minute)
			}
		}
		if i := slices.IndexFunc(groups, func(g group) bool { return slices.Equal(g.minutes, minutes) }); i >= 0 {
			groups[i].hours = append(groups[i].hours, hour)
		} else if len(minutes) > 0 {
			groups = append(groups, group{[]int{hour}, minutes})
		}
	}
	var values []string
	for _, g := range groups {
		values = append(values, fmt.Sprintf("*-*-* %s:%s:00 UTC", calendarField(g.hours, 24), calendarField(g.minutes, 60)))
	}
	return values
}

// calendarField lists the values, or is * if it has all that the field can take.
func calendarField(values []int, all int) string {
	if len(values) == all {
		return "*"
	}
	var items []string
	for _, value := range values {
		items = append(items, fmt.Sprintf("%02d", value))
	}
	return strings.Join(items, ",")
}
