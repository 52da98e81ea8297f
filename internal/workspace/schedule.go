package workspace

import (
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/schedule"
)

// readSchedule reads `cron`, `every` with `from`, or `at`.
func readSchedule(m yamlfile.Mapping, _ *time.Location) schedule.Cron {
	return yamlfile.Read(m.Get("cron"), yamlfile.Read(m.Get("every"), schedule.Cron{}, parseEvery), schedule.ParseCron)
}

func parseEvery(s string) (schedule.Cron, error) {
	interval, err := text.ParseDuration(s)
	if err != nil {
		return schedule.Cron{}, err
	}
	return schedule.Every(interval)
}
