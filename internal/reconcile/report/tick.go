package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/delivery"
	"keeptime/internal/health"
	"keeptime/internal/tick"
)

// Tick says what `reconcile tick` did. The error says how the job failed.
func Tick(job adapters.Job, ticked tick.Ticked) (cli.Result, error) {
	run := ticked.Run
	switch {
	case ticked.Decision == tick.Paused:
		return cli.Result{Status: "paused", Summary: job.Key + " is paused.", Warnings: unsent(ticked.Unsent)}, nil
	case ticked.Decision == tick.Retired:
		return cli.Result{Status: "retired", Summary: job.Key + " does not run, because its workspace is retired."}, nil
	case run == nil && ticked.Decision == tick.Due:
		return cli.Result{Status: "due", Summary: job.Key + " is due, and would run."}, nil
	case run == nil:
		return cli.Result{Status: "not-due", Summary: job.Key + " is not due.", Warnings: unsent(ticked.Unsent)}, nil
	}
	result := cli.Result{Status: string(run.Outcome), Warnings: unsent(run.DeliveryError), Data: struct {
		Run *adapters.Run `json:"run"`
	}{run}}
	if run.MonitorError != "" {
		result.Warnings = append(result.Warnings, "its monitor was not reached: "+run.MonitorError)
	}
	if run.Outcome.Bad() && run.Outcome != adapters.Degraded { // that has an alert or one mail, and not one for each run
		return result, errors.New(strings.TrimSpace(job.Key + " " + health.DescribeRun(job, *run) + "\n" + run.Output))
	}
	result.Summary = job.Key + " " + run.String() + "."
	return result, nil
}

// Mail is what cron should mail for a job with `mail: output`: what the job printed, as for a plain line, which says
// nothing of an exit code. Any other failure is added, since the job had no chance to report it.
func Mail(job adapters.Job, ticked tick.Ticked, problem error) string {
	if run := ticked.Run; run != nil && run.Outcome.Bad() && run.Outcome != adapters.Degraded && (run.Outcome != adapters.Failed || run.ExitCode <= 0) {
		problem = errors.Join(errors.New(job.Key+" "+run.String()), problem)
	}
	mail := ticked.Printed.Whole
	if problem == nil {
		return mail
	}
	if mail != "" && !strings.HasSuffix(mail, "\n") {
		mail += "\n"
	}
	return mail + strings.Join(cli.ErrorLines(problem), "\n") + "\n"
}

func unsent(reason string) []string {
	if reason == "" {
		return nil
	}
	return []string{"a message still waits: " + reason}
}

// Exec is the output of `reconcile exec`, which stands in for the job's own: the host delivers it, and records the exit
// code. So a problem of Keeptime's own, such as a sender that is down, fails only a run that never started.
func Exec(job adapters.Job, ticked tick.Ticked, problem error) (cli.Result, error) {
	if ticked.Run == nil && len(job.After) > 0 { // a mere wake-up
		return cli.Result{Status: "not-due", Summary: job.Key + " is not due.", Warnings: errs.Messages(problem), Text: delivery.NoReply}, nil
	}
	if ticked.Run == nil {
		return cli.Result{}, problem
	}
	result, failure := Tick(job, ticked)
	run, delivers := *ticked.Run, job.Delivery != adapters.Delivery{}
	result.ForOwner, result.ExitCode = true, max(0, run.ExitCode)
	result.Warnings = append(result.Warnings, errs.Messages(problem)...)
	switch outcome := job.Name() + " " + run.String(); {
	case job.Native.Inherit && (run.Outcome == adapters.OK || run.Outcome == adapters.Degraded || run.Outcome == adapters.Failed && run.ExitCode > 0):
		// The host gets both streams as if it had started the command itself. A space stands for no output.
		result.Text, result.Stderr = cmp.Or(strings.TrimSuffix(ticked.Printed.Stdout, "\n"), " "), &ticked.Printed.Stderr
	case !delivers:
		lines := slices.Concat([]string{strings.TrimRight(run.Output, "\n")}, result.Warnings, []string{outcome})
		result.Text = strings.TrimSpace(strings.Join(lines, "\n"))
	default:
		result.Text = cmp.Or(ticked.Message, delivery.NoReply)
	}
	return result, failure
}

// Delivered says what `reconcile deliver` sent, and what still waits.
func Delivered(flushed delivery.Flushed) cli.Result {
	result := cli.Result{
		Summary: fmt.Sprintf("Sent %s; %d waiting.", text.Count(flushed.Sent, "message"), len(flushed.Waiting)),
		Data: struct {
			Sent    int `json:"sent"`
			Waiting int `json:"waiting"`
		}{flushed.Sent, len(flushed.Waiting)},
	}
	for _, m := range flushed.Waiting {
		result.Warnings = append(result.Warnings, unsent(m.Error)...)
	}
	slices.Sort(result.Warnings)
	result.Warnings = slices.Compact(result.Warnings)
	return result
}

// WithNotices shows the notices that a run has delivered, in place of its NO_REPLY. A runner prints that when it sends
// through the queue, whether it has news or not.
func WithNotices(result cli.Result, sent []delivery.Message) cli.Result {
	var lines []string
	for _, m := range sent {
		if m.Kind == delivery.KindNotice {
			lines = append(lines, deliveredLine(m))
		}
	}
	if len(lines) > 0 && slices.Equal(result.Details, []string{delivery.NoReply}) {
		result.Details = lines
	}
	return result
}
