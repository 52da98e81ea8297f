package kubernetes

import (
	"fmt"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/schedule"
)

// timing is a CronJob's schedule and timeZone.
type timing struct{ cron, zone string }

// nativeTiming spells a schedule as Kubernetes reads it.
func nativeTiming(slots schedule.Schedule) (timing, error) {
	if _, ok := slots.Cron.Once(); ok {
		return timing{}, needsVolume("`at`")
	}
	if slots.Cron.String() == schedule.AfterJobs {
		return timing{}, needsVolume("`after`")
	}
	if _, _, ok := slots.Cron.Interval(); ok {
		return timing{}, needsVolume("an `every` that has a `from`, or does not divide an hour or a day")
	}
	const day, weekday = 2, 4
	fields := strings.Fields(slots.Cron.String())
	if strings.ContainsAny(fields[day]+fields[weekday], "l#") {
		return timing{}, needsVolume("L or # in `cron`")
	}
	if strings.Contains(fields[weekday], "7") { // Kubernetes knows Sunday only as 0
		alone, err := schedule.ParseFields("0 0 * * " + fields[weekday])
		if err != nil {
			return timing{}, err
		}
		var days []int
		for _, d := range alone.Weekdays() {
			days = append(days, int(d))
		}
		fields[weekday] = schedule.List(days)
	}
	return timing{strings.Join(fields, " "), slots.Zone.String()}, nil
}

// wakeTiming returns when to start tick, which decides whether a slot is due. Each wake-up is a Pod, so messages
// that wait are left to one shared job; see adapters.Info.WakesRarely.
func wakeTiming(job adapters.Job, slots schedule.Schedule) (timing, error) {
	if every, _, ok := slots.Cron.Interval(); ok && every%time.Minute != 0 {
		return timing{}, fmt.Errorf("Kubernetes wakes once a minute, and cannot keep `every: %s`; give it whole minutes", text.Duration(every))
	}
	zone := slots.Zone.String()
	if daily, ok := dailyOnLocalClock(slots, time.Now()); ok && job.Offset < time.Minute {
		slots = daily
	} else {
		zone = "UTC" // no time is skipped or repeated there, but it takes a wake-up for each offset of the job's zone
	}
	minutes, hours := map[int]bool{}, map[int]bool{}
	for minute, used := range slots.OnMinutes(job.Offset).MinutesOfDay() {
		if used {
			minutes[minute%60] = true
			hours[minute/60] = true
		}
	}
	cron := field(60, func(minute int) bool { return minutes[minute] }) + " " + field(24, func(hour int) bool { return hours[hour] })
	return timing{cron + " * * *", zone}, nil
}

// dailyOnLocalClock returns a schedule's times of day as though its zone were UTC. It reports false if the schedule has
// no fixed times of day, or if daylight saving skips or repeats one, since Kubernetes and tick would then disagree.
func dailyOnLocalClock(slots schedule.Schedule, now time.Time) (schedule.Schedule, bool) {
	fields := strings.Fields(slots.Cron.String())
	if len(fields) != 5 || strings.HasPrefix(fields[1], "*") {
		return slots, false
	}
	daily, err := schedule.Parse(fields[0]+" "+fields[1]+" * * *", slots.Zone.String())
	until := now.AddDate(1, 1, 0)
	if err != nil || !daily.SlotInGap(now, until).IsZero() || !daily.SlotShownTwice(now, until).IsZero() {
		return slots, false
	}
	daily.Zone = time.UTC
	return daily, true
}

// field lists the chosen values below size, or is * if that is all of them.
func field(size int, chosen func(int) bool) string {
	var values []int
	for value := range size {
		if chosen(value) {
			values = append(values, value)
		}
	}
	if len(values) == size {
		return "*"
	}
	return schedule.List(values)
}

// Advise implements adapters.Scheduler. It names the slots of the coming year that daylight saving will skip or repeat.
func (scheduler) Advise(job adapters.Job, now time.Time) []string {
	slots, err := schedule.Parse(job.Cron, job.Zone)
	if err != nil {
		return nil
	}
	const layout, remedy = "2006-01-02 at 15:04", "choose another time of day, or set kubernetes.volume"
	until := now.AddDate(1, 0, 0)
	var advice []string
	if slot := slots.TimeOfDayInGap(now, until); !slot.IsZero() {
		advice = append(advice, fmt.Sprintf("will not run on %s: the clocks in %s skip that time, and Kubernetes then skips the run; %s",
			slot.Format(layout), job.Zone, remedy))
	}
	if slot := slots.SlotShownTwice(now, until); !slot.IsZero() {
		advice = append(advice, fmt.Sprintf("will run twice on %s: the clocks in %s repeat that time, and Kubernetes then repeats the run; %s",
			slot.Format(layout), job.Zone, remedy))
	}
	return advice
}
