package records

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/alert"
	"keeptime/internal/delivery"
	"keeptime/internal/health"
	"keeptime/internal/schedule"
	"keeptime/internal/state"
	"keeptime/internal/tick"
)

// collector reads the records of one job.
type collector struct {
	Reader
	job      adapters.Installed
	progress progress
}

func (c *collector) collect(ctx context.Context, printed []delivery.Message) error {
	current, _, err := c.Target.Runs(ctx, c.job, adapters.Want{})
	if err != nil {
		return err
	}
	resends, alerts := c.Resends(c.job.Job), c.alertsFromRecords(c.job.Command, c.job.Supervision)
	problems := []error{c.checkPrinted(ctx, printed, current)}
	if since := c.progress.readUpTo(); (resends || alerts || c.job.Launcher == "") && current.Last != nil && current.Last.Started.After(since) {
		problems = append(problems, c.readSince(ctx, since, resends, alerts))
	}
	// A job that hangs, or that its host has disabled against the user's wish, has no run that could alert.
	declared, _ := c.Config.Job(c.job.Key)
	pause, _ := state.PauseOf(c.Config.Dir, c.job.Key) // one that cannot be read blocks the job
	isWanted := !declared.Disabled && !pause.Holds(c.Queue.Clock.Now())
	if current.AutoDisabled && isWanted || health.FailureOf(c.job.Job, current, c.Queue.Clock.Now()).Kind == health.RunHangs {
		problems = append(problems, c.alert(ctx, current))
	}
	return errors.Join(problems...)
}

func (c *collector) reportsSince(ctx context.Context, after time.Time) ([]adapters.Report, error) {
	return c.Target.Gateway.ReportsSince(ctx, c.job, after)
}

// checkPrinted finds out what became of the messages that the job printed.
func (c *collector) checkPrinted(ctx context.Context, printed []delivery.Message, current adapters.State) error {
	printed = slices.DeleteFunc(printed, func(m delivery.Message) bool {
		return current.IsRunning() && !m.Printed.Before(current.Last.Started)
	})
	if len(printed) == 0 {
		return nil
	}
	earliest := slices.MinFunc(printed, func(a, b delivery.Message) int { return a.Printed.Compare(b.Printed) }).Printed
	reports, err := c.reportsSince(ctx, earliest.Add(-c.job.LongestRun()-time.Hour))
	if err != nil {
		return err
	}
	var problems []error
	for _, m := range printed {
		arrived := slices.ContainsFunc(reports, func(report adapters.Report) bool {
			ended := report.Started.Add(time.Duration(report.DurationMS+1) * time.Millisecond)
			return report.Delivered && !m.Printed.Before(report.Started) && !m.Printed.After(ended)
		})
		problems = append(problems, c.Queue.RecordOutcome(ctx, m, arrived, c.destinationOf(m.Job)))
	}
	return errors.Join(problems...)
}

// readSince goes through the finished runs in order, and stops at the first that it cannot deal with.
func (c *collector) readSince(ctx context.Context, since time.Time, resends, alerts bool) error {
	reports, err := c.reportsSince(ctx, since)
	if err != nil {
		return err
	}
	for i, report := range reports {
		reports[i].Run = health.WithVerdict(report.Run, report.Output)
	}
	if c.job.Launcher == "" { // any other job records its own runs
		ticker, job := &tick.Ticker{Clock: c.Queue.Clock}, adapters.Job{Key: c.job.Key, Workspace: string(c.Config.Dir)}
		_ = ticker.Remember(ctx, job, adapters.RunsOf(reports)) // a full disk must not hold back a message or an alert
	}
	isFirstLook := c.progress.LastRun.IsZero()
	for i, report := range reports {
		if message := c.stillToSay(report, !isFirstLook || i == len(reports)-1); resends && message != "" {
			to := c.job.Delivery
			// Only Telegram's addresses can name a thread. Elsewhere the message goes into the chat itself.
			if thread := c.job.Native.Thread; thread != "" && to.Channel == "telegram" {
				to.To += ":topic:" + thread
			}
			if declared := c.declared(c.job.Key); declared.Delivery.Owner || to.Channel == "" {
				to = declared.Delivery
			}
			key := fmt.Sprintf("run/%s/%d", c.job.Key, report.Started.UnixMilli())
			// If there is no room for it, the host's record keeps it until there is.
			unsent := delivery.Message{
				Kind: delivery.KindOutput, Key: key, Job: c.job.Key, Delivery: to, Text: message, Queued: c.Queue.Clock.Now(), Error: report.DeliveryError,
			}
			if err := c.Queue.Add(ctx, unsent); err != nil {
				return err
			}
		}
		next := progress{LastRun: report.Started, Failures: c.progress.Failures}
		if report.Outcome.Bad() {
			next.Failures++
		} else if report.Outcome == adapters.OK {
			next.Failures = 0
		}
		if alerts {
			if err := c.alert(ctx, adapters.State{Last: &report.Run, Failures: next.Failures}); err != nil {
				return err
			}
		}
		c.progress = next
	}
	return nil
}

// stillToSay is what the destination has not been told about a run: its output if that did not arrive, and that the run
// failed if the output does not say so. A failure that is not news is left out.
func (c *collector) stillToSay(report adapters.Report, isNews bool) string {
	var parts []string
	if !report.Delivered {
		parts = append(parts, report.Message)
	}
	if isNews && report.Message != "" && report.Outcome.Bad() && report.Outcome != adapters.Degraded && c.job.Launcher == "" {
		parts = append(parts, fmt.Sprintf("✗ %s, started at %s, %s", c.job.Name(), schedule.ShowIn(report.Started, c.job.Zone), report))
	}
	return strings.TrimSpace(strings.Join(parts, "\n\n"))
}

// alert queues an alert about the job, if one is due.
func (c *collector) alert(ctx context.Context, current adapters.State) error {
	_, err := alert.Update(ctx, c.Queue, c.job.Job, current)
	return err
}
