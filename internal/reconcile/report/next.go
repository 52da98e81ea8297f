package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/reconcile/status"
	"keeptime/internal/schedule"
)

const (
	// listedPerJob keeps a job that runs every minute from hiding the others.
	listedPerJob  = 24
	listedInAll   = 500
	timelineCells = 48
)

type nextData struct {
	From  time.Time   `json:"from"`
	Until time.Time   `json:"until"`
	Runs  []comingRun `json:"runs"`
	// More names the jobs that have runs which are not listed.
	More   []string `json:"more"`
	AtBoot []string `json:"at_boot"`
	After  []string `json:"after,omitempty"` // the jobs that follow others
	Paused []string `json:"paused"`
}

type comingRun struct {
	At   time.Time `json:"at"`
	Name string    `json:"name"`
	Key  string    `json:"key"`
}

// Next lists the coming runs in time order, all in one zone.
func Next(forecast *status.Forecast, zone *time.Location, withTimeline bool) cli.Result {
	data := listRuns(forecast, zone)
	data.Paused = cli.List(forecast.Paused)
	result := cli.Result{Data: data, Warnings: slices.Concat(forecast.Plan.Warnings, errs.Messages(forecast.Plan.Err()))}
	if pending := forecast.Plan.Pending(); pending > 0 {
		result.Warnings = append(result.Warnings, text.Count(pending, "change")+" not yet applied; see `reconcile plan`")
	}
	if len(data.Runs) > 0 {
		table := [][]string{{"WHEN", "JOB"}}
		for _, run := range data.Runs {
			table = append(table, []string{strings.TrimSuffix(run.At.Format("Mon 2006-01-02 15:04:05"), ":00"), run.Name})
		}
		result.Details = cli.Table(table)
		if withTimeline {
			result.Details = slices.Concat(result.Details, []string{""}, timeline(forecast), []string{""})
		}
	}
	if len(data.More) > 0 {
		result.Details = append(result.Details, "Later runs are not listed for: "+strings.Join(data.More, ", "))
	}
	if len(data.AtBoot) > 0 {
		result.Details = append(result.Details, "At boot: "+strings.Join(data.AtBoot, ", "))
	}
	if len(data.After) > 0 {
		result.Details = append(result.Details, "After other jobs: "+strings.Join(data.After, ", "))
	}
	if len(data.Paused) > 0 {
		result.Details = append(result.Details, "Paused: "+strings.Join(data.Paused, ", "))
	}
	result.Summary = fmt.Sprintf("%s listed until %s, in %s.", text.Count(len(data.Runs), "run"), schedule.Show(forecast.Until, zone), zone)
	return result
}

func listRuns(forecast *status.Forecast, zone *time.Location) nextData {
	data := nextData{From: forecast.From.In(zone), Until: forecast.Until.In(zone), Runs: []comingRun{}, More: []string{}, AtBoot: []string{}}
	for _, job := range forecast.Jobs {
		if job.Starts.Cron.AtBoot() {
			data.AtBoot = append(data.AtBoot, job.Name)
		}
		if job.Starts.Cron.String() == schedule.AfterJobs {
			data.After = append(data.After, job.Name)
		}
		count := job.Starts.Count(job.From(forecast.From), forecast.Until, listedPerJob+1)
		if count > listedPerJob {
			data.More = append(data.More, job.Name)
		}
		at := job.From(forecast.From)
		for range min(count, listedPerJob) {
			at = job.Starts.Next(at)
			data.Runs = append(data.Runs, comingRun{At: at.In(zone), Name: job.Name, Key: job.Key})
		}
	}
	slices.SortStableFunc(data.Runs, func(a, b comingRun) int { return a.At.Compare(b.At) })
	listed := min(len(data.Runs), listedInAll)
	for _, run := range data.Runs[listed:] {
		data.More = append(data.More, run.Name)
	}
	data.Runs = data.Runs[:listed]
	slices.Sort(data.More)
	data.More = slices.Compact(data.More)
	return data
}

// timeline draws a row for each job that runs, with a mark in each cell of time that holds a run.
func timeline(forecast *status.Forecast) []string {
	span := forecast.Until.Sub(forecast.From)
	edge := func(cell int) time.Time { return forecast.From.Add(span * time.Duration(cell) / timelineCells) }
	rows := [][]string{{"", fmt.Sprintf("now%*s", timelineCells-len("now"), "+"+text.Duration(span))}}
	for _, job := range forecast.Jobs {
		if job.Starts.Count(job.From(forecast.From), forecast.Until, 1) == 0 {
			continue
		}
		var cells strings.Builder
		for cell := range timelineCells {
			if job.Starts.Count(job.From(edge(cell)), edge(cell+1), 1) > 0 {
				cells.WriteString("█")
			} else {
				cells.WriteString("·")
			}
		}
		rows = append(rows, []string{job.Name, cells.String()})
	}
	return cli.Table(rows)
}
