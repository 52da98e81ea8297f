package reconcile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/schedule"
)

// Status is the state of every job that is declared or installed.
type Status struct {
	Plan *Plan
	Jobs []JobStatus // in the order of their keys
	// Transport and Fallback come from a host that is an adapters.TransportReporter.
	Transport, Fallback string
}

// JobStatus is the state of one job. Its schedule is the installed one, if it is installed.
type JobStatus struct {
	Name, Key  string
	Cron, Zone string
	Disabled   bool
	Blocked    bool
	Pending    adapters.Action // what an apply would do to it, or ""
	NextRun    time.Time
	LastRun    *adapters.Run
	Problems   []string
}

// InSync reports whether the host holds the job as it is declared.
func (j JobStatus) InSync() bool { return !j.Blocked && j.Pending == "" }

// Status asks the host about each job. With an error about single jobs, it still returns the rest.
func (r *Reconciler) Status(ctx context.Context) (*Status, error) {
	plan, err := r.Plan(ctx, Scope{})
	if err != nil {
		return nil, err
	}
	byKey := map[string]*JobStatus{}
	statusOf := func(key string) *JobStatus {
		if byKey[key] == nil {
			byKey[key] = &JobStatus{Name: r.Name(key), Key: key}
		}
		return byKey[key]
	}
	for _, job := range plan.Desired {
		s := statusOf(job.Key)
		s.Cron, s.Zone = job.Cron, job.Zone
	}
	var problems []error
	for _, job := range plan.Installed {
		s := statusOf(job.Key)
		s.Cron, s.Zone, s.Disabled = job.Cron, job.Zone, job.Disabled
		if slots, err := schedule.Parse(job.Cron, job.Zone); err == nil && !job.Disabled {
			s.NextRun = slots.Next(r.Clock.Now())
		}
		state, err := r.Target().Executor.State(ctx, job)
		problems = append(problems, err)
		s.LastRun, s.Problems = state.Last, r.Problems(job, state)
	}
	for _, change := range plan.Changes {
		statusOf(change.Key).Pending = change.Action
	}
	for _, blocker := range plan.Blockers {
		statusOf(blocker.Key).Blocked = true
	}

	status := &Status{Plan: plan}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		status.Jobs = append(status.Jobs, *byKey[key])
	}
	if host, ok := r.Target().Host.(adapters.TransportReporter); ok {
		status.Transport, status.Fallback = host.Transport()
	}
	return status, errors.Join(problems...)
}

// overdueAfter leaves room for the tick that catches up, which comes every 15 minutes.
const overdueAfter = 20 * time.Minute

// Problems says in what ways the host is failing to run a job that it holds.
func (r *Reconciler) Problems(job adapters.Installed, state adapters.State) []string {
	name, last := r.Name(job.Key), state.Last
	var problems []string
	if state.AutoDisabled {
		problems = append(problems, name+" was disabled by its host after repeated failures")
	}
	if job.Disabled {
		return problems
	}
	allowed := overdueAfter
	if last != nil && last.Outcome == adapters.Running {
		allowed += job.Timeout
	}
	if !state.Due.IsZero() && r.Clock.Now().Sub(state.Due) > allowed {
		problems = append(problems, fmt.Sprintf("%s is overdue since %s; is the scheduler running?", name, LocalTime(state.Due, job.Zone)))
	}
	if last != nil && last.Outcome.Bad() {
		problems = append(problems, name+" "+last.String())
	}
	if last != nil && last.DeliveryError != "" {
		problems = append(problems, name+"'s message was not delivered: "+last.DeliveryError)
	}
	return problems
}

// LocalTime writes a time in a job's zone, or in UTC if that zone has been edited into nonsense. No time is "-".
func LocalTime(t time.Time, zoneName string) string {
	zone, _ := schedule.LoadZone(zoneName)
	return cmp.Or(schedule.Show(t, cmp.Or(zone, time.UTC)), "-")
}
