package report

import (
	"keeptime/adapters"
	"keeptime/internal/cli"
	"keeptime/internal/reconcile/control"
)

type endedData struct {
	WasRunning bool          `json:"was_running"`
	Run        *adapters.Run `json:"run,omitempty"`
}

// Followed ends the output of `logs --follow` with how the run went.
func Followed(job control.Found, run *adapters.Run) cli.Result {
	result := cli.Result{Warnings: job.Warnings, Summary: job.Name + " has ended.", Data: endedData{true, run}}
	if run != nil && run.Outcome != adapters.Running { // or else the next one has begun
		result.Summary = job.Name + " " + run.String() + "."
	}
	return result
}

// Stopped says what `reconcile stop` did.
func Stopped(job control.Found, wasRunning, dryRun bool) cli.Result {
	result := cli.Result{Warnings: job.Warnings, Summary: "Stopped " + job.Name + ".", Data: endedData{WasRunning: wasRunning}}
	if !wasRunning {
		result.Status, result.Summary = "not-running", job.Name+" is not running."
	} else if dryRun {
		result.Summary = "Would stop " + job.Name + "."
	}
	return result
}
