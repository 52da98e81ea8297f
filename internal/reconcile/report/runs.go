package report

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/reconcile"
)

// Run shows a run that was started by hand, or with nil a dry run. The error says how the job failed.
func Run(job reconcile.Found, run *adapters.Run) (cli.Result, error) {
	result := cli.Result{Warnings: job.Warnings}
	if run == nil {
		result.Summary = "Would run " + job.Name + "."
		return result, nil
	}
	result.Data = struct {
		Run *adapters.Run `json:"run"`
	}{run}
	if output := strings.TrimRight(run.Output, "\n"); output != "" {
		result.Details = []string{output}
	}
	if run.DeliveryError != "" {
		result.Warnings = append(result.Warnings, "its message was not delivered: "+run.DeliveryError)
	}
	if run.Outcome != adapters.OK {
		return result, errors.New(job.Name + " " + run.String())
	}
	result.Summary = job.Name + " " + run.String() + "."
	return result, nil
}

// Logs shows a job's runs, oldest first.
func Logs(job reconcile.Found, runs []adapters.Run) cli.Result {
	result := cli.Result{Warnings: job.Warnings, Data: struct {
		Runs []adapters.Run `json:"runs"`
	}{cli.List(runs)}}
	result.Summary = fmt.Sprintf("%s of %s, with times in %s.", text.Count(len(runs), "run"), job.Name, job.Zone)
	if len(runs) == 0 {
		result.Summary = job.Name + " has not run yet."
	}
	for _, run := range slices.Backward(runs) {
		took := text.Duration(time.Duration(run.DurationMS) * time.Millisecond)
		cells := []string{reconcile.LocalTime(run.Started, job.Zone), resultOf(run), took, run.Error, run.DeliveryError}
		result.Details = append(result.Details, strings.TrimSpace(strings.Join(cells, "  ")))
		if strings.TrimSpace(run.Output) != "" {
			result.Details = append(result.Details, text.Prefix("    ", run.Output))
		}
	}
	return result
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
