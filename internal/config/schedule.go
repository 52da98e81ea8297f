package config

import (
	"cmp"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/english"
	"keeptime/internal/schedule"
)

// timing is the job's schedule, under whichever keys it is written.
var timing = value{
	schema: `{"type": "string", "examples": ["30 2 * * mon-fri", "@daily"]}`,
	read: func(in input, job *Job) {
		job.Schedule.Zone = yamlfile.Read(in.job.Get("timezone"), cmp.Or(in.config.Zone, time.UTC), schedule.LoadZone)
		job.Schedule.Cron = readSchedule(in.job, job.Schedule.Zone)
		job.Cron, job.Zone = job.Schedule.Cron.String(), job.Schedule.Zone.String()
	},
	text:  func(job *Job) string { return job.Cron },
	parse: word.at(func(j *Job) *string { return &j.Cron }).parse,
	shown: func(job *Job) string { return schedule.Capitalize(job.Cron) },
	yaml:  partOfTiming("cron", "").yaml,
}

// partOfTiming is a key that timing reads.
func partOfTiming(key, schema string) value {
	return value{
		schema: schema,
		read:   func(input, *Job) {},
		yaml: func(_ *Config, job *Job) yamlfile.Node {
			written := map[string]string{}
			switch sort, rest, _ := strings.Cut(job.Cron, " "); sort {
			case "@at":
				written["at"] = rest
			case "@every":
				written["every"], written["from"], _ = strings.Cut(rest, " from ")
			case schedule.AfterJobs:
			default:
				written["cron"] = job.Cron
			}
			if key == "every" || written[key] == "" {
				return plainOrNil(written[key])
			}
			return yamlfile.String(written[key])
		},
	}
}

// zone is read by timing, which needs it first.
var zone = func() value {
	v := word.described(ref("zone")).at(func(j *Job) *string { return &j.Zone })
	v.read = func(input, *Job) {}
	v.yaml = func(c *Config, job *Job) yamlfile.Node {
		return plainOrNil(when(job.Zone != cmp.Or(c.Zone, time.UTC).String() || c.defaults.Has("timezone"), job.Zone))
	}
	return v
}()

// readSchedule reads `cron`, `every` with `from`, `at` or `after`. A time is never relative, so that a plan is the same tomorrow.
func readSchedule(m yamlfile.Mapping, zone *time.Location) schedule.Cron {
	parseTime := func(s string) (time.Time, error) { return english.ParseTime(s, zone) }
	from := yamlfile.Read(m.Get("from"), time.Time{}, parseTime)
	if !from.IsZero() && m.Get("every").Missing() {
		m.Get("from").Failf("only a job with `every` counts from a time; remove `from`, or use `every`")
	}
	cron := yamlfile.Read(m.Get("every"), schedule.Cron{}, func(s string) (schedule.Cron, error) { return parseEvery(s, from) })
	if at := yamlfile.Read(m.Get("at"), time.Time{}, parseTime); !at.IsZero() {
		cron = schedule.At(at)
	}
	if !m.Get("after").Missing() {
		cron, _ = schedule.ParseCron(schedule.AfterJobs)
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
