package status

import (
	"context"
	"time"

	"keeptime/internal/reconcile"
	"keeptime/internal/schedule"
)

// Forecast says when the enabled jobs will run, from now until some time.
type Forecast struct {
	From, Until time.Time
	Jobs        []JobForecast
	Paused      []string // names
	Plan        *reconcile.Plan
}

// JobForecast is one job, with the times at which its host will start it.
type JobForecast struct {
	Name, Key string
	Starts    schedule.Schedule
	// PausedUntil is the end of the job's pause, or the zero time.
	PausedUntil time.Time
}

// From returns the time after which the job's runs count: t, or else just before the end of its pause.
func (j JobForecast) From(t time.Time) time.Time {
	if j.PausedUntil.After(t) {
		return j.PausedUntil.Add(-time.Second)
	}
	return t
}

// LookAhead looks ahead by span. As in a Status, a job is the installed one, or else the declared one. With an error about
// single jobs, it still returns the rest.
func LookAhead(ctx context.Context, r *reconcile.Reconciler, span time.Duration) (*Forecast, error) {
	status, err := Read(ctx, r)
	if status == nil {
		return nil, err
	}
	now := r.Clock.Now()
	forecast := &Forecast{From: now, Until: now.Add(span), Plan: status.Plan}
	for _, job := range status.Jobs {
		slots, parseErr := schedule.Parse(job.Cron, job.Zone)
		if job.Paused {
			forecast.Paused = append(forecast.Paused, job.Name)
			job.Disabled = job.NextRun.IsZero() // a full scheduler has it disabled only until the pause ends
		}
		if parseErr != nil || job.Disabled { // the plan names a job that is blocked or damaged
			continue
		}
		forecast.Jobs = append(forecast.Jobs, JobForecast{Name: job.Name, Key: job.Key, Starts: r.Target().Starts(job.Job, slots, job.NextRun), PausedUntil: job.Pause.Until})
	}
	return forecast, err
}
