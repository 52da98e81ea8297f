package openclaw

import (
	"fmt"
	"strings"
	"time"

	"keeptime/adapters"
	calendar "keeptime/internal/schedule"
)

// Advise implements adapters.Scheduler. It names the slots of the coming year that the gateway will skip.
func (h *Host) Advise(job adapters.Job, now time.Time) []string {
	slots, err := calendar.Parse(job.Cron, job.Zone)
	if timing, _ := scheduleOf(job); err != nil || job.Disabled || timing.Kind != cronSchedule {
		return nil
	}
	until := now.AddDate(1, 0, 0)
	var advice []string
	if slot := slots.TimeOfDayInGap(now, until); !slot.IsZero() {
		advice = append(advice, fmt.Sprintf("will not run on %s: the clocks in %s skip that time, and OpenClaw then skips the run; "+
			"choose another time of day", slot.Format("2006-01-02 at 15:04"), job.Zone))
	}
	if slot := slotLostAfterFebruary(slots, now, until); !slot.IsZero() {
		advice = append(advice, fmt.Sprintf("will not run on %s: OpenClaw miscounts the end of February with these days; "+
			"list no day after 28, and no weekday beside days of the month", slot.Format(time.DateOnly)))
	}
	return advice
}

// slotLostAfterFebruary returns the first slot that the gateway passes over at the start of March, or the zero time.
// The gateway looks for February's next day up to the 31st. If it finds "30 February", it goes on from 2 March.
func slotLostAfterFebruary(slots calendar.Schedule, now, until time.Time) time.Time {
	fields := strings.Fields(slots.Cron.String())
	if len(fields) != 5 || strings.ContainsAny(fields[2]+fields[4], "Ll#") { // the gateway finds these days by the real month
		return time.Time{}
	}
	// matches reports whether the three fields for day, month and weekday take in a date.
	matches := func(day, month, weekday string, date time.Time) bool {
		days, err := calendar.Parse(strings.Join([]string{"0 0", day, month, weekday}, " "), "UTC")
		return err == nil && days.IsSlot(date)
	}
	for year := now.Year(); year <= until.Year(); year++ {
		date := func(month time.Month, day int) time.Time { return time.Date(year, month, day, 0, 0, 0, 0, time.UTC) }
		if !matches("*", fields[3], "*", date(time.February, 1)) {
			continue
		}
		for day := date(time.March, 0).Day() + 1; day <= 31; day++ {
			listed := fields[2] != "*" && matches(fields[2], "*", "*", date(time.January, day))
			onWeekday := fields[4] != "*" && matches("*", "*", fields[4], date(time.February, day))
			if !listed && !onWeekday {
				continue
			}
			march := time.Date(year, time.March, 1, 0, 0, 0, 0, slots.Zone)
			resumes := time.Date(year, time.February, day, 0, 0, 0, 0, slots.Zone)
			slot := slots.Next(march.Add(-time.Second))
			if slot.Before(resumes) && slot.After(now) && !slot.After(until) {
				return slot
			}
			break
		}
	}
	return time.Time{}
}
