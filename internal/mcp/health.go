package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/delivery"
	"keeptime/internal/reconcile/status"
	"keeptime/internal/schedule"
)

// This file says how jobs are doing: for list_jobs, and for each tool whose promise only a job can keep.

type job struct {
	Name        string           `json:"name"`
	Schedule    string           `json:"schedule"`
	WaitingFor  []string         `json:"waiting_for,omitempty"`
	InSync      bool             `json:"in_sync"`
	Disabled    bool             `json:"disabled,omitempty"`
	Paused      bool             `json:"paused,omitempty"`
	PausedUntil time.Time        `json:"paused_until,omitzero"`
	MutedUntil  time.Time        `json:"muted_until,omitzero"`
	NextRun     time.Time        `json:"next_run,omitzero"`
	LastRun     time.Time        `json:"last_run,omitzero"`
	Outcome     adapters.Outcome `json:"last_outcome,omitempty"`
	Failures    int              `json:"failures_in_a_row,omitempty"`
	Trouble     untrusted        `json:"trouble,omitzero"` // it quotes the job's error
}

// jobOf gives every time in the job's zone.
func jobOf(j status.Job) job {
	zone := schedule.ZoneOrUTC(j.Zone)
	brief := job{
		Name: j.Name, Schedule: strings.TrimSpace(j.Cron + " " + j.Zone), InSync: j.InSync(), Disabled: j.Disabled && !j.Paused, Paused: j.Paused,
		PausedUntil: j.Pause.Until.In(zone), NextRun: j.NextRun.In(zone), Failures: j.Failures, Trouble: quote(strings.Join(problemsOf(j), "\n")),
	}
	brief.WaitingFor, brief.MutedUntil = j.WaitingFor, j.Standing.MutedUntil.In(zone)
	if len(j.After) > 0 {
		brief.Schedule = "after " + strings.Join(j.After, ", ")
	}
	if j.LastRun != nil {
		brief.LastRun, brief.Outcome = j.LastRun.Started.In(zone), j.LastRun.Outcome
	}
	if j.Missed {
		brief.Outcome = adapters.Missed
	}
	return brief
}

// problemsOf adds what `reconcile status` shows in its column IN SYNC, if that keeps the job from running as declared.
func problemsOf(j status.Job) []string {
	switch {
	case j.Blocked:
		return append([]string{j.Name + " cannot be installed as it is declared; see plan"}, j.Problems...)
	case j.Pending == adapters.Create && !j.Disabled:
		return append([]string{j.Name + " is not installed, so it does not run; see plan"}, j.Problems...)
	}
	return j.Problems
}

// isAtWork reports whether a job will run again, and has so far run and delivered as it should.
func isAtWork(j status.Job, now time.Time) bool {
	return !j.NextRun.IsZero() && len(j.Problems) == 0 && delivery.Trouble(j.Waiting, now) == ""
}

// relyOn asks the host about the jobs that do some work, and warns of each that is not at it. Only list_jobs gives
// the reason, because that may quote a job's output.
func (s server) relyOn(ctx context.Context, work string, names ...string) (warnings []string) {
	jobs, err := s.Jobs(true)
	if err == nil {
		defer jobs.Hosts.Close()
		var read *status.Status
		if read, err = status.Read(ctx, jobs.Reconciler, names...); read != nil {
			for _, j := range slices.DeleteFunc(read.Jobs, func(j status.Job) bool { return isAtWork(j, jobs.Clock.Now()) }) {
				warnings = append(warnings, fmt.Sprintf("the job %s %s, and is not working as it should; list_jobs says why", j.Name, work))
			}
		}
	}
	if err != nil {
		warnings = append(warnings, fmt.Sprintf("cannot tell whether any job %s; list_jobs says why", work))
	}
	return warnings
}
