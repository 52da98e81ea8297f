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
	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/schedule"
)

type row struct {
	Name     string        `json:"name"`
	Key      string        `json:"key"`
	Schedule string        `json:"schedule"`
	Zone     string        `json:"timezone"`
	NextRun  time.Time     `json:"next_run,omitzero"`
	LastRun  *adapters.Run `json:"last_run,omitempty"`
	InSync   bool          `json:"in_sync"`
	Sync     string        `json:"sync"`
	Troubles []string      `json:"troubles,omitempty"`
}

// Status is a table of every job that is declared or installed.
func (r *Reconciler) Status(ctx context.Context) (cli.Result, error) {
	plan, err := r.Plan(ctx, Scope{})
	if err != nil {
		return cli.Result{}, err
	}
	rows, err := r.rows(ctx, plan)
	table := [][]string{{"JOB", "SCHEDULE", "ZONE", "NEXT RUN", "LAST RUN", "RESULT", "IN SYNC"}}
	inSync, warnings := 0, slices.Concat(plan.Advice, plan.Warnings, errs.Messages(plan.Err()))
	for _, row := range rows {
		last, outcome := time.Time{}, "-"
		if run := row.LastRun; run != nil {
			last, outcome = run.Started, resultOf(*run)
		}
		warnings = append(warnings, row.Troubles...)
		if row.InSync {
			inSync++
		}
		table = append(table, []string{row.Name, row.Schedule, row.Zone, localTime(row.NextRun, row.Zone), localTime(last, row.Zone), outcome, row.Sync})
	}
	where, transport, fallback := plan.Host, "", ""
	if ask := r.Target().Transport; ask != nil {
		transport, fallback = ask()
		where += " (transport: " + transport + ")"
	}
	if fallback != "" {
		warnings = append(warnings, "the slower CLI is in use because "+fallback)
	}
	result := cli.Result{
		Warnings: warnings,
		Summary:  fmt.Sprintf("%d of %s in sync in %s.", inSync, text.Count(len(rows), "job"), where),
		Data: struct {
			Host      string `json:"host"`
			Transport string `json:"transport,omitempty"`
			Jobs      []row  `json:"jobs"`
		}{plan.Host, transport, cli.List(rows)},
	}
	if len(rows) > 0 {
		result.Details = cli.Table(table)
	}
	if inSync < len(rows) {
		result.Status = "drift"
	}
	return result, err
}

func (r *Reconciler) rows(ctx context.Context, plan *Plan) ([]row, error) {
	byKey := map[string]*row{}
	at := func(key string) *row {
		if byKey[key] == nil {
			byKey[key] = &row{Name: r.Name(key), Key: key, InSync: true, Sync: "yes"}
		}
		return byKey[key]
	}
	for _, job := range plan.Desired {
		at(job.Key).Schedule, at(job.Key).Zone = job.Cron, job.Zone
	}
	var errs []error
	for _, job := range plan.Installed {
		row := at(job.Key)
		row.Schedule, row.Zone = job.Cron, job.Zone
		if s, err := schedule.Parse(job.Cron, job.Zone); err == nil && !job.Disabled {
			row.NextRun = s.Next(r.Clock.Now())
		}
		if job.Disabled {
			row.Sync = "yes (disabled)"
		}
		state, err := r.Target().Executor.State(ctx, job)
		row.LastRun, row.Troubles, errs = state.Last, r.Troubles(job, state), append(errs, err)
	}
	for _, change := range plan.Changes {
		at(change.Key).InSync, at(change.Key).Sync = false, "no: to "+string(change.Action)
	}
	for _, blocker := range plan.Blockers {
		at(blocker.Key).InSync, at(blocker.Key).Sync = false, "no: blocked"
	}
	var rows []row
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		rows = append(rows, *byKey[key])
	}
	return rows, errors.Join(errs...)
}

// overdueAfter leaves room for a tick that catches up, which comes every 15 minutes.
const overdueAfter = 20 * time.Minute

// Troubles says how the host is failing to run a job that it holds.
func (r *Reconciler) Troubles(job adapters.Installed, state adapters.State) []string {
	name, last := r.Name(job.Key), state.Last
	var troubles []string
	if state.AutoDisabled {
		troubles = append(troubles, name+" was disabled by its host after repeated failures")
	}
	if job.Disabled {
		return troubles
	}
	patience := overdueAfter
	if last != nil && last.Outcome == adapters.Running {
		patience += job.Timeout
	}
	if !state.Due.IsZero() && r.Clock.Now().Sub(state.Due) > patience {
		troubles = append(troubles, fmt.Sprintf("%s is overdue since %s; is the scheduler running?", name, localTime(state.Due, job.Zone)))
	}
	if last != nil && last.Outcome.Bad() {
		troubles = append(troubles, name+" "+last.String())
	}
	if last != nil && last.DeliveryError != "" {
		troubles = append(troubles, name+"'s message was not delivered: "+last.DeliveryError)
	}
	return troubles
}

// localTime is a cell of a table, for a job whose zone may have been edited into nonsense.
func localTime(t time.Time, zoneName string) string {
	zone, _ := schedule.LoadZone(zoneName)
	return cmp.Or(schedule.Show(t, cmp.Or(zone, time.UTC)), "-")
}

func resultOf(run adapters.Run) string {
	result := string(run.Outcome)
	if run.ExitCode > 0 {
		result += fmt.Sprintf(" (exit %d)", run.ExitCode)
	}
	if run.DeliveryError != "" {
		result += ", not delivered"
	}
	return result
}
