package report

import (
	"strings"
	"time"

	"keeptime/internal/cli"
	"keeptime/internal/reconcile/control"
	"keeptime/internal/reconcile/status"
	"keeptime/internal/schedule"
	"keeptime/internal/state"
)

// Paused says what `reconcile pause` or `reconcile resume` did.
func Paused(request control.PauseRequest, done control.PauseResult) cli.Result {
	result := cli.Result{Summary: "Nothing was changed.", Data: struct {
		Changed   []string  `json:"changed"`
		Unchanged []string  `json:"unchanged"`
		Until     time.Time `json:"until,omitzero"`
	}{cli.List(done.Changed), cli.List(done.Unchanged), request.Until}}
	did, would, already, end := "Paused ", "Would pause ", "Already paused: ", " until `reconcile resume`"
	if request.Resume {
		did, would, already, end = "Resumed ", "Would resume ", "Not paused: ", ""
	} else if !request.Until.IsZero() {
		end = " until " + request.Until.Format("2006-01-02 15:04 MST")
	}
	if request.DryRun {
		did = would
	}
	if len(done.Unchanged) > 0 {
		result.Details = []string{already + strings.Join(done.Unchanged, ", ") + "."}
	}
	if len(done.Changed) > 0 {
		result.Summary = did + strings.Join(done.Changed, ", ") + end + "."
	} else if done.AllChanged {
		result.Summary = did + "the workspace" + end + "."
	}
	if done.All != nil && len(request.Names) > 0 {
		result.Details = append(result.Details, pauseOfAllGoesOn(*done.All, request.Resume))
	}
	return result
}

// pauseOfAllGoesOn says what a command for some jobs has left of the pause of all.
func pauseOfAllGoesOn(all state.Pause, resumed bool) string {
	end := "`reconcile resume --all`"
	if !all.Until.IsZero() {
		end = all.Until.Format("2006-01-02 15:04 MST")
	}
	if resumed {
		return "For other jobs, and new ones, `pause --all` goes on until " + end + "."
	}
	return "`pause --all` goes on until " + end + "; a job that is in both pauses waits for the later end."
}

// pauseState describes the pause of a job that has one.
func pauseState(job status.Job) string {
	if job.Pause.Until.IsZero() {
		return "paused"
	}
	return "paused until " + schedule.ShowIn(job.Pause.Until, job.Zone)
}

// pauseRows is the row that `status NAME` adds for a paused job.
func pauseRows(job status.Job) [][]string {
	if !job.Paused {
		return nil
	}
	end := "with no end"
	if !job.Pause.Until.IsZero() {
		end = "until " + schedule.ShowIn(job.Pause.Until, job.Zone)
	}
	return [][]string{{"Paused:", "since " + schedule.ShowIn(job.Pause.Since, job.Zone) + ", " + end}}
}
