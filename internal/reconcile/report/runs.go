package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/delivery"
	"keeptime/internal/health"
	"keeptime/internal/reconcile/control"
	"keeptime/internal/schedule"
)

// Run shows a run that was started by hand, or with nil a dry run. The error says how the job failed.
func Run(job control.Found, run *adapters.Run) (cli.Result, error) {
	result := cli.Result{Warnings: job.Warnings}
	if run == nil {
		return dryRun(job), nil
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
	if run.MonitorError != "" {
		result.Warnings = append(result.Warnings, "its monitor was not told: "+run.MonitorError)
	}
	if run.Outcome == adapters.Degraded { // as for `heartbeat` itself, only --strict changes the exit code
		result.Summary = job.Name + " ran, and found the problems above."
		result.Warnings = append(result.Warnings, job.Name+" is degraded")
		return result, nil
	}
	if run.Outcome != adapters.OK {
		return result, errors.New(job.Name + " " + health.DescribeRun(job.Job, *run))
	}
	result.Summary = job.Name + " " + run.String() + "."
	return result, nil
}

// Logs shows a job's runs, oldest first.
func Logs(job control.Found, runs []adapters.Run, which control.Selection, sent []delivery.Message) cli.Result {
	result := cli.Result{Warnings: job.Warnings, Data: struct {
		Runs []adapters.Run `json:"runs"`
	}{cli.List(runs)}}
	result.Summary = fmt.Sprintf("%s of %s, with times in %s.", text.Count(len(runs), "run"), job.Name, job.Zone)
	if len(runs) == 0 {
		result.Summary = cmp.Or(noneSelected(which, job.Name, schedule.ZoneOrUTC(job.Zone)), job.Name+" has not run yet.")
	}
	named := make([]control.NamedRun, len(runs))
	for i, run := range runs {
		named[i] = control.NamedRun{Job: job.Name, Run: run}
	}
	for _, run := range slices.Backward(withDelivered(named, sent)) {
		result.Details = append(result.Details, runLine(run.Run, job.Zone))
		result.Details = append(result.Details, outputLines(run.Run)...)
	}
	return result
}

// AllLogs shows the runs of several jobs, oldest first.
func AllLogs(runs []control.NamedRun, which control.Selection, sent []delivery.Message, zone *time.Location) cli.Result {
	result := cli.Result{Summary: cmp.Or(noneSelected(which, "any job", zone), "No job has run yet."), Data: struct {
		Runs []control.NamedRun `json:"runs"`
	}{cli.List(runs)}}
	if len(runs) > 0 {
		result.Summary = fmt.Sprintf("%s, with times in %s.", text.Count(len(runs), "run"), zone)
	}
	for _, run := range slices.Backward(withDelivered(runs, sent)) {
		result.Details = append(result.Details, schedule.ShowIn(run.Started, zone.String())+"  "+run.Job+"  "+outcomeLine(run.Run))
		result.Details = append(result.Details, outputLines(run.Run)...)
	}
	return result
}

// noneSelected says that no run matches, or is "" if every run would.
func noneSelected(which control.Selection, of string, zone *time.Location) string {
	what, since := "run", ""
	if which.Failed {
		what = "failed run"
	}
	if !which.Since.IsZero() {
		since = " since " + schedule.Show(which.Since, zone) + " " + zone.String()
	}
	if !which.Filters() {
		return ""
	}
	return fmt.Sprintf("No %s of %s is on record%s.", what, of, since)
}

// withDelivered returns the runs, which are newest first, with each NO_REPLY replaced by the notices that the job
// delivered between that run's start and the next.
func withDelivered(runs []control.NamedRun, sent []delivery.Message) []control.NamedRun {
	runs = slices.Clone(runs)
	lines := make([][]string, len(runs))
	for _, m := range sent {
		i := slices.IndexFunc(runs, func(run control.NamedRun) bool {
			return strings.HasSuffix(m.Job, ":"+run.Job) && !m.Delivered.Before(run.Started.Truncate(time.Second))
		})
		if i >= 0 && m.Kind == delivery.KindNotice && m.Printed.IsZero() { // a printed one is in its run's output
			lines[i] = append(lines[i], deliveredLine(m))
		}
	}
	for i, run := range runs {
		if len(lines[i]) > 0 && strings.TrimSpace(run.Output) == delivery.NoReply {
			runs[i].Output = strings.Join(lines[i], "\n")
		}
	}
	return runs
}

func deliveredLine(m delivery.Message) string { return "Delivered: " + m.Text }

func outputLines(run adapters.Run) []string {
	if strings.TrimSpace(run.Output) == "" {
		return nil
	}
	return []string{text.Prefix("    ", run.Output)}
}

// runLine is a run without its output.
func runLine(run adapters.Run, zone string) string {
	return schedule.ShowIn(run.Started, zone) + "  " + outcomeLine(run)
}

func outcomeLine(run adapters.Run) string {
	cells := []string{resultOf(run)}
	if run.Outcome == adapters.OK || run.Outcome.Bad() { // the others have no duration
		cells = append(cells, text.Duration(time.Duration(run.DurationMS)*time.Millisecond))
	}
	for _, reason := range []string{run.Error, run.DeliveryError, run.MonitorError} {
		if reason != "" {
			cells = append(cells, text.OneLine(reason))
		}
	}
	return strings.Join(cells, "  ")
}

// strip has one mark for each run. The runs come newest first, and the marks oldest first.
func strip(runs []adapters.Run) string {
	marks := map[adapters.Outcome]string{adapters.OK: "✓", adapters.Skipped: "»", adapters.Missed: "·", adapters.Running: "…"}
	var line strings.Builder
	for _, run := range slices.Backward(runs) {
		line.WriteString(cmp.Or(marks[run.Outcome], "✗"))
	}
	return line.String()
}

func resultOf(run adapters.Run) string {
	var details []string
	if run.ExitCode > 0 {
		details = append(details, fmt.Sprintf("exit %d", run.ExitCode))
	}
	if run.Attempts > 1 {
		details = append(details, text.Count(run.Attempts, "attempt"))
	}
	if run.PID != 0 {
		details = append(details, fmt.Sprintf("process %d", run.PID))
	}
	if run.WaitsForLock != "" {
		details = append(details, "waiting for the lock "+run.WaitsForLock)
	}
	result := string(run.Outcome)
	if len(details) > 0 {
		result += " (" + strings.Join(details, ", ") + ")"
	}
	if run.MonitorError != "" {
		result += ", monitor not told"
	}
	if run.DeliveryError != "" {
		result += ", not delivered"
	}
	return result
}
