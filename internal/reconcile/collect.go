package reconcile

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/alert"
	"keeptime/internal/base/clock"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/delivery"
	"keeptime/internal/hosts"
	"keeptime/internal/workspace"
)

// A full scheduler delivers a job's output itself, does not try again if that fails, and may run an agent's turn
// that Keeptime never sees. So Keeptime reads its records of finished runs afterwards.

// firstLook is how far back the records are read when none have been read before.
const firstLook = text.Day

// collected is agent-state/collected.json: how far each job's records have been read, by key.
type collected struct {
	Jobs map[string]progress `json:"jobs,omitempty"`
}

type progress struct {
	LastRun  time.Time `json:"last_run"`           // when it started
	Failures int       `json:"failures,omitempty"` // in a row, up to that run
}

// HasRecordsToRead reports, without contacting the host, whether Collect could find anything.
func (r *Reconciler) HasRecordsToRead() bool {
	if _, ok := r.Target().Host.(adapters.Deliverer); !ok {
		return false
	}
	waiting, _ := delivery.Waiting(r.Config.Dir) // sending reports a damaged queue
	return slices.ContainsFunc(r.Config.Jobs, isOnlyOnRecord) || slices.ContainsFunc(waiting, func(m delivery.Message) bool { return !m.Printed.IsZero() })
}

// isOnlyOnRecord is true of a job whose undelivered output, or whose failure, nothing but the host's records shows.
func isOnlyOnRecord(job workspace.Job) bool {
	none := adapters.Delivery{}
	return job.Run == "" && (job.Deliver != none || len(job.Command) == 0 && job.Supervision.Alert != none)
}

// Collect reads the host's records of the runs since the last call. Messages that arrived leave the queue, those that
// did not are queued again, and alerts are queued for jobs that started failing or recovered. It sends nothing.
func (r *Reconciler) Collect(ctx context.Context) error {
	if _, ok := r.Target().Host.(adapters.Deliverer); !ok {
		return nil
	}
	return r.collectAt(ctx, r.Target(), r.Place.Prefix)
}

func (r *Reconciler) collectAt(ctx context.Context, target hosts.Target, prefix string) error {
	store := safefile.Store[collected]{Path: r.Config.Dir.State("collected.json")}
	unlock, err := safefile.Lock(ctx, r.Config.Dir.State("collected.lock"), safefile.LockWait)
	if errors.Is(err, safefile.ErrLocked) {
		return nil // another process is at it
	} else if err != nil {
		return err
	}
	defer unlock()
	// After damage the last day is read again. The queue knows which of those runs it has dealt with.
	before, err := store.Load()
	isDamaged := errors.Is(err, safefile.ErrDamaged)
	if err != nil && !isDamaged {
		return err
	}
	// The queue is read before the host, so that the listing knows of every run that printed one of these messages.
	waiting, _ := delivery.Waiting(r.Config.Dir)
	printed := map[string][]delivery.Message{}
	for _, m := range waiting {
		if !m.Printed.IsZero() {
			printed[m.Job] = append(printed[m.Job], m)
		}
	}
	listing, err := target.List(ctx, prefix)
	if err != nil || r.otherWorkspace(listing.Jobs) != "" {
		return err
	}
	after := collected{Jobs: map[string]progress{}}
	var problems []error
	for _, job := range listing.Jobs {
		c := collector{Reconciler: r, target: target, job: job, progress: before.Jobs[job.Key]}
		problems = append(problems, c.collect(ctx, printed[job.Key]))
		delete(printed, job.Key)
		if !c.progress.LastRun.IsZero() {
			after.Jobs[job.Key] = c.progress
		}
	}
	for _, messages := range printed { // of jobs that are gone, along with their records
		problems = append(problems, r.sendAgain(ctx, messages))
	}
	if isDamaged || !maps.EqualFunc(before.Jobs, after.Jobs, func(a, b progress) bool { return a.LastRun.Equal(b.LastRun) }) {
		problems = append(problems, store.Save(after))
	}
	return errors.Join(problems...)
}

// sendAgain gives up waiting for word about these messages.
func (r *Reconciler) sendAgain(ctx context.Context, messages []delivery.Message) error {
	var problems []error
	for _, m := range messages {
		problems = append(problems, r.Courier.Settle(ctx, m, false, r.destinationOf(m.Job)))
	}
	return errors.Join(problems...)
}

// giveUpOn does that for the messages of jobs that have been removed from their host.
func (r *Reconciler) giveUpOn(ctx context.Context, removed []adapters.Change) error {
	waiting, _ := delivery.Waiting(r.Config.Dir) // sending reports a damaged queue
	return r.sendAgain(ctx, slices.DeleteFunc(waiting, func(m delivery.Message) bool {
		return m.Printed.IsZero() || !slices.ContainsFunc(removed, func(c adapters.Change) bool { return c.Key == m.Job })
	}))
}

// destinationOf is where the messages of one of our runners go.
func (r *Reconciler) destinationOf(key string) adapters.Delivery {
	if declared, _ := r.Config.Job(key); declared.Deliver.Channel != "" {
		return declared.Deliver
	}
	return adapters.Delivery{Owner: true}
}

// collector reads the records of one job.
type collector struct {
	*Reconciler
	target   hosts.Target
	job      adapters.Installed
	progress progress
}

func (c *collector) collect(ctx context.Context, printed []delivery.Message) error {
	state, err := c.target.Executor.State(ctx, c.job)
	if err != nil {
		return err
	}
	declared, _ := c.Config.Job(c.job.Key)
	isRunner := declared.Run != "" || c.job.Key == c.ReminderKey()
	resends := !isRunner && c.job.Delivery.Channel != "" && !c.job.Native.LastChat // only the host knows that chat
	// A command alerts by itself, through `reconcile exec`, unless it hangs.
	alerts := len(c.job.Command) == 0 && c.job.Alert != adapters.Delivery{}

	problems := []error{c.settle(ctx, printed, state)}
	if since := c.readUpTo(); (resends || alerts) && state.Last != nil && state.Last.Started.After(since) {
		problems = append(problems, c.readSince(ctx, since, resends, alerts))
	}
	if alert.IsStuck(c.job.Job, state.Last, c.Clock.Now()) {
		problems = append(problems, alert.Update(ctx, c.Courier, c.job.Job, state))
	}
	return errors.Join(problems...)
}

// readUpTo is the start of the newest run whose record has been dealt with.
func (c *collector) readUpTo() time.Time {
	if now := time.Now(); c.progress.LastRun.IsZero() || clock.InFuture(c.progress.LastRun, now) {
		return now.Add(-firstLook)
	}
	return c.progress.LastRun
}

func (c *collector) reportsSince(ctx context.Context, after time.Time) ([]adapters.Report, error) {
	return c.target.Host.(adapters.Deliverer).ReportsSince(ctx, c.job, after)
}

// settle finds out what became of the messages that the job printed.
func (c *collector) settle(ctx context.Context, printed []delivery.Message, state adapters.State) error {
	printed = slices.DeleteFunc(printed, func(m delivery.Message) bool {
		return state.Last != nil && state.Last.Outcome == adapters.Running && !m.Printed.Before(state.Last.Started)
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
		problems = append(problems, c.Courier.Settle(ctx, m, arrived, c.destinationOf(m.Job)))
	}
	return errors.Join(problems...)
}

// readSince goes through the finished runs in order, and stops at the first that it cannot deal with.
func (c *collector) readSince(ctx context.Context, since time.Time, resends, alerts bool) error {
	reports, err := c.reportsSince(ctx, since)
	if err != nil {
		return err
	}
	isFirstLook := c.progress.LastRun.IsZero()
	for i, report := range reports {
		if message := c.stillToSay(report, !isFirstLook || i == len(reports)-1); resends && message != "" {
			to := c.job.Delivery
			if thread := c.job.Native.Thread; thread != "" && to.Channel == "telegram" {
				to.To += ":topic:" + thread
			}
			if declared, _ := c.Config.Job(c.job.Key); declared.Deliver.Owner {
				to = declared.Deliver
			}
			key := fmt.Sprintf("run/%s/%d", c.job.Key, report.Started.UnixMilli())
			// If there is no room for it, the host's record keeps it until there is.
			unsent := delivery.Message{Kind: delivery.KindOutput, Key: key, Job: c.job.Key, Delivery: to, Text: message, Queued: c.Clock.Now()}
			if err := c.Courier.Add(ctx, unsent); err != nil {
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
			if err := alert.Update(ctx, c.Courier, c.job.Job, adapters.State{Last: &report.Run, Failures: next.Failures}); err != nil {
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
	if isNews && report.Message != "" && report.Outcome.Bad() && c.job.Launcher == "" {
		parts = append(parts, fmt.Sprintf("✗ %s, started at %s, %s", c.job.Name(), LocalTime(report.Started, c.job.Zone), report))
	}
	return strings.TrimSpace(strings.Join(parts, "\n\n"))
}
