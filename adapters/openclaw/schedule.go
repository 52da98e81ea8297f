package openclaw

import (
	"errors"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	calendar "keeptime/internal/schedule"
)

const (
	cronSchedule  = "cron"
	onceSchedule  = "at"
	everySchedule = "every"
	// instantLayout is how the gateway writes the time of a single run.
	instantLayout = "2006-01-02T15:04:05.000Z"
)

type schedule struct {
	Kind      string `json:"kind"`
	Expr      string `json:"expr,omitempty"`
	TZ        string `json:"tz,omitempty"`
	StaggerMS *int64 `json:"staggerMs,omitempty"` // a steady delay; if omitted, up to five minutes for an hourly job
	At        string `json:"at,omitempty"`
	EveryMS   int64  `json:"everyMs,omitempty"`
	AnchorMS  *int64 `json:"anchorMs,omitempty"`
}

// scheduleOf returns the job's schedule in the gateway's form.
func scheduleOf(job adapters.Job) (schedule, error) {
	fields := schedule{Kind: cronSchedule, Expr: job.Cron, TZ: job.Zone, StaggerMS: new(job.Jitter.Milliseconds())}
	if !strings.HasPrefix(job.Cron, "@") {
		return fields, nil
	}
	if job.Cron == calendar.AfterJobs {
		fields.Expr = wakeUps()
		return fields, nil
	}
	cron, err := calendar.ParseCron(job.Cron)
	if err != nil {
		return fields, err
	}
	if cron.AtBoot() {
		return fields, errors.New("OpenClaw has no `@reboot`; give the job a time")
	}
	if at, ok := cron.Once(); ok {
		return schedule{Kind: onceSchedule, At: at.UTC().Format(instantLayout)}, nil
	}
	every, from, ok := cron.Interval()
	if !ok {
		return fields, nil
	}
	if from.IsZero() {
		from = usualAnchor(every, job.Zone)
	}
	if from.UnixMilli() < 0 {
		return fields, errors.New("OpenClaw cannot count `from` a time before 1970")
	}
	return schedule{Kind: everySchedule, EveryMS: every.Milliseconds(), AnchorMS: new(from.UnixMilli())}, nil
}

// usualAnchor is a slot of an interval that has no `from`. Whole days start at midnight in the job's zone.
func usualAnchor(every time.Duration, zone string) time.Time {
	location, err := calendar.LoadZone(zone)
	if err != nil || every%text.Day != 0 {
		return time.Unix(0, 0)
	}
	return time.Date(1970, time.January, 1+int(every/text.Day), 0, 0, 0, 0, location)
}

// readInto is the inverse of scheduleOf. zone serves a schedule that has none. One that Keeptime cannot write leaves
// the job's Cron empty.
func (s schedule) readInto(job *adapters.Job, zone string) {
	job.Zone = zone
	switch s.Kind {
	case cronSchedule:
		job.Cron, job.Zone = s.Expr, s.TZ
		if s.StaggerMS != nil {
			job.Jitter = milliseconds(float64(*s.StaggerMS))
		}
	case onceSchedule:
		if at, err := time.Parse(time.RFC3339, s.At); err == nil {
			job.Cron = calendar.At(at).String()
		}
	case everySchedule:
		every := time.Duration(s.EveryMS) * time.Millisecond
		var from time.Time
		if s.AnchorMS != nil && *s.AnchorMS != usualAnchor(every, zone).UnixMilli() {
			from = time.UnixMilli(*s.AnchorMS)
		}
		if cron, err := calendar.EveryFrom(every, from); err == nil {
			job.Cron = cron.String()
		}
	}
}

// sundayToSunday matches a range of weekdays that is only Sunday. The gateway reads a closing "sun" as 7, and so would
// run the job every day.
var sundayToSunday = text.Pattern(`(?i)\b(sun|0+)-sun(/\d+)?`)

// normalizeSchedule spells the schedule as it will be read back. The gateway draws its own offset from the jitter.
func normalizeSchedule(job adapters.Job) (adapters.Job, error) {
	job.Cron = calendar.Capitalize(sundayToSunday().ReplaceAllString(trim(job.Cron), "sun"))
	job.Offset = 0
	timing, err := scheduleOf(job)
	if err != nil {
		return job, err
	}
	if timing.Kind != cronSchedule && job.Jitter > 0 {
		return job, errors.New("OpenClaw has `jitter` only for a schedule of five cron fields")
	}
	if job.Cron != calendar.AfterJobs {
		timing.readInto(&job, job.Zone)
	}
	return job, nil
}
