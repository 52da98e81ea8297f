package owner

import (
	"time"

	"keeptime/internal/config"
	"keeptime/internal/schedule"
)

// DeclaredHeartbeat returns the schedule of the enabled job that checks system health, or "" if none is declared.
func DeclaredHeartbeat(cfg *config.Config) string {
	for _, job := range cfg.Jobs {
		if !job.Disabled && cfg.RunsHeartbeat(job) {
			return job.Schedule.Cron.String()
		}
	}
	return ""
}

// IsTwoHourly reports whether a schedule, however it is written, is the heartbeat's usual one.
func IsTwoHourly(expression string) bool {
	const usual = 2 * time.Hour
	cron, err := schedule.ParseCron(expression)
	if every, _, isInterval := cron.Interval(); err != nil || isInterval {
		return every == usual
	}
	times := cron.Times()
	for i := 1; i < len(times); i++ {
		if time.Duration(times[i]-times[i-1])*time.Minute != usual {
			return false
		}
	}
	return len(times) == 12 && len(cron.Weekdays()) == 7
}
