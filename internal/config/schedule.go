package config

import (
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/english"
	"keeptime/internal/schedule"
)

// readSchedule reads `cron`, `every` with `from`, or `at`. A time is never relative, so that a plan is the same tomorrow.
func readSchedule(m yamlfile.Mapping, zone *time.Location) schedule.Cron {
	if zone == nil { // the job's zone has been reported as wrong
		zone = time.UTC
	}
	parseTime := func(s string) (time.Time, error) { return english.ParseTime(s, zone) }
	from := yamlfile.Read(m.Get("from"), time.Time{}, parseTime)
	if !from.IsZero() && m.Get("every").Missing() {
		m.Get("from").Failf("only a job with `every` counts from a time; remove `from`, or use `every`")
	}
	cron := yamlfile.Read(m.Get("every"), schedule.Cron{}, func(s string) (schedule.Cron, error) { return parseEvery(s, from) })
	if at := yamlfile.Read(m.Get("at"), time.Time{}, parseTime); !at.IsZero() {
		cron = schedule.At(at)
	}
	return yamlfile.Read(m.Get("cron"), cron, schedule.ParseCron)
}

func parseEvery(s string, from time.Time) (schedule.Cron, error) {
	interval, err := text.ParseDuration(s)
	if err != nil {
		return schedule.Cron{}, err
	}
	if from.IsZero() {
		return schedule.Every(interval)
	}
	return schedule.EveryFrom(interval, from)
}
