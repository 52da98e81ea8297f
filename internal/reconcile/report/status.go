package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/reconcile/single"
	"keeptime/internal/reconcile/status"
	"keeptime/internal/schedule"
)

type statusData[Job any] struct {
	Host      string   `json:"host"`
	Transport string   `json:"transport,omitempty"`
	Jobs      []Job    `json:"jobs"`
	Absent    []string `json:"absent,omitempty"`
}

type jobData struct {
	Name       string        `json:"name"`
	Key        string        `json:"key"`
	Schedule   string        `json:"schedule"`
	Zone       string        `json:"timezone"`
	After      []string      `json:"after,omitempty"`
	WaitingFor []string      `json:"waiting_for,omitempty"`
	NextRun    time.Time     `json:"next_run,omitzero"`
	Single     single.Fate   `json:"single_run,omitempty"`
	LastRun    *adapters.Run `json:"last_run,omitempty"`
	Missed     bool          `json:"missed,omitempty"`
	InSync     bool          `json:"in_sync"`
	Sync       string        `json:"sync"`
	Problems   []string      `json:"troubles,omitempty"`

	Paused      bool      `json:"paused"`
	PausedSince time.Time `json:"paused_since,omitzero"`
	PausedUntil time.Time `json:"paused_until,omitzero"`

	standingData

	Strip       string             `json:"strip"`
	Recent      []adapters.Outcome `json:"recent"` // oldest first, like the strip
	LastSuccess time.Time          `json:"last_success,omitzero"`
	Failures    int                `json:"failures"`
	Waiting     int                `json:"waiting_messages"`
}

func dataOf(job status.Job) jobData {
	recent := []adapters.Outcome{}
	for _, run := range slices.Backward(job.Recent) {
		recent = append(recent, run.Outcome)
	}
	return jobData{
		Name: job.Name, Key: job.Key, Schedule: scheduleOf(job.Job), Zone: job.Zone, NextRun: job.NextRun, LastRun: job.LastRun,
		InSync: job.InSync(), Sync: syncState(job), Problems: job.Problems, Single: job.Single, Missed: job.Missed,
		After: job.After, WaitingFor: job.WaitingFor,
		Paused: job.Paused, PausedSince: job.Pause.Since, PausedUntil: job.Pause.Until,
		standingData: standingOf(job),
		Strip:        strip(job.Recent), Recent: recent, LastSuccess: job.LastSuccess, Failures: job.Failures, Waiting: len(job.Waiting),
	}
}

// Status is a table of the jobs.
func Status(read *status.Status) cli.Result {
	result, data := summarize(read)
	result.Data = data
	table := [][]string{{"JOB", "SCHEDULE", "ZONE", "NEXT RUN", "LAST RUN", "RESULT", "IN SYNC", "RECENT"}}
	for _, job := range read.Jobs {
		table = append(table, tableRow(job))
	}
	if len(read.Jobs) > 0 {
		result.Details = cli.Table(table)
	}
	result.Details = append(result.Details, read.Absent...)
	return result
}

// summarize returns what the table and the view of one job have in common: the warnings, the summary and the JSON.
func summarize(read *status.Status) (cli.Result, statusData[jobData]) {
	plan := read.Plan
	result := cli.Result{Warnings: slices.Concat(plan.Advice, plan.Warnings, errs.Messages(plan.Err()))}
	data := statusData[jobData]{Host: plan.Host, Transport: read.Transport, Jobs: []jobData{}, Absent: read.Absent}
	inSync := 0
	for _, job := range read.Jobs {
		data.Jobs = append(data.Jobs, dataOf(job))
		result.Warnings = append(result.Warnings, job.Problems...)
		if job.InSync() {
			inSync++
		}
	}
	if read.WaitingTrouble != "" {
		result.Warnings = append(result.Warnings, read.WaitingTrouble+"; see `remind list`")
	}
	where := plan.Host
	if read.Transport != "" {
		where += " (transport: " + read.Transport + ")"
	}
	if read.Fallback != "" {
		result.Warnings = append(result.Warnings, "the slower CLI is in use because "+read.Fallback)
	}
	if inSync < len(read.Jobs) {
		result.Status = "drift"
	}
	result.Summary = fmt.Sprintf("%d of %s in sync in %s.", inSync, text.Count(len(read.Jobs), "job"), where)
	return result, data
}

func tableRow(job status.Job) []string {
	last, outcome := "-", "-"
	if run := job.LastRun; run != nil {
		last, outcome = schedule.ShowIn(run.Started, job.Zone), resultOf(*run)
	}
	if job.Missed {
		outcome = string(adapters.Missed)
	}
	return []string{job.Name, scheduleOf(job.Job), job.Zone, nextRun(job), last, withMarks(outcome, job), syncState(job), cmp.Or(strip(job.Recent), "-")}
}

func scheduleOf(job adapters.Job) string {
	if len(job.After) > 0 {
		return "after " + strings.Join(job.After, ", ")
	}
	return schedule.Capitalize(job.Cron)
}

func waitingFor(names []string) string { return "waiting for " + strings.Join(names, ", ") }

// nextRun is the time of the next run, or else why there is none.
func nextRun(job status.Job) string {
	if cron, err := schedule.ParseCron(job.Cron); err == nil && cron.AtBoot() && !job.Disabled && !job.Paused {
		return "at boot"
	}
	switch {
	case len(job.After) == 0 || job.Disabled || job.Paused || job.Pending == adapters.Create || job.RunsUnknown:
	case len(job.WaitingFor) > 0:
		return waitingFor(job.WaitingFor)
	default:
		return "due"
	}
	return cmp.Or(string(job.Single), schedule.ShowIn(job.NextRun, job.Zone))
}

func syncState(job status.Job) string {
	switch {
	case job.Paused && job.InSync():
		return "yes (" + pauseState(job) + ")"
	case job.Paused && !job.Blocked:
		return "no: to " + string(job.Pending) + " (" + pauseState(job) + ")"
	case job.Blocked:
		return "no: blocked"
	case job.Pending != "":
		return "no: to " + string(job.Pending)
	case job.Disabled:
		return "yes (disabled)"
	}
	return "yes"
}
