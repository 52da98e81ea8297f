package reconcile

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/alert"
	"keeptime/internal/base/clock"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/delivery"
	"keeptime/internal/hosts"
	"keeptime/internal/owner"
	"keeptime/internal/workspace"
)

// A full scheduler delivers a job's output itself, does not try again if that fails, and may run an agent's turn
// that Keeptime never sees. So Keeptime reads its records of finished runs afterwards.

// firstLook is how far back the records of a job are read when it is not known how far they have been, as after an
// upgrade.
const firstLook = text.Day

// collected is agent-state/collected.json: how far each job's records have been read, by key.
type collected struct {
	Jobs map[string]progress `json:"jobs,omitempty"`
}

type progress struct {
	LastRun  time.Time `json:"last_run"`           // when it started
	Failures int       `json:"failures,omitempty"` // in a row, up to that run
}

// readUpTo is the start of the newest run whose record has been dealt with.
func (p progress) readUpTo() time.Time {
	if now := time.Now(); p.LastRun.IsZero() || clock.InFuture(p.LastRun, now) {
		return now.Add(-firstLook)
	}
	return p.LastRun
}

func (r *Reconciler) collected() safefile.Store[collected] {
	return safefile.Store[collected]{Path: r.Config.Dir.State("collected.json")}
}

func (r *Reconciler) lockCollected(ctx context.Context) (unlock func(), err error) {
	return safefile.Lock(ctx, r.Config.Dir.State("collected.lock"), safefile.LockWait)
}

// hostDelivers reports whether the workspace's host is a full scheduler that delivers output itself.
func (r *Reconciler) hostDelivers() bool {
	_, ok := r.Target().Gateway, r.Target().Gateway != nil
	return ok
}

// isRunner reports whether the job keeps what it prints in the queue, and sends what waits there. It goes by the
// command, since the job may have left keeptime.yaml.
func (r *Reconciler) isRunner(job adapters.Job) bool {
	if job.Key == r.ReminderKey() {
		return true
	}
	return slices.Contains(job.Command, "--announce") && workspace.Program(strings.TrimSuffix(filepath.Base(job.Command[0]), ".exe")).Announces()
}

// resends reports whether output of the job that did not arrive is taken from the records, and sent again.
func (r *Reconciler) resends(job adapters.Job) bool {
	declared, _ := r.Config.Job(job.Key)
	return (job.Delivery.Channel != "" || r.relays(declared)) && !job.Native.LastChat && !r.isRunner(job) // only the host knows the last chat
}

// alertsFromRecords reports whether a job's alerts come from reading the host's records. Those of a supervised command
// do not: it runs through `reconcile exec`, which alerts by itself.
func (r *Reconciler) alertsFromRecords(command []string, s adapters.Supervision) bool {
	return (len(command) == 0 || s.IsZero()) && alert.Destination(s, owner.HasChannel(r.Config.Dir)) != adapters.Delivery{}
}

// HasRecordsToRead reports, without contacting the host, whether Collect could find anything.
func (r *Reconciler) HasRecordsToRead() bool {
	if !r.hostDelivers() {
		return false
	}
	waiting, _ := delivery.Waiting(r.Config.Dir) // sending reports a damaged queue
	return slices.ContainsFunc(r.Config.Jobs, r.isOnlyOnRecord) || slices.ContainsFunc(waiting, func(m delivery.Message) bool { return !m.Printed.IsZero() })
}

// isOnlyOnRecord is true of a job whose undelivered output, or whose failure, nothing but the host's records shows.
func (r *Reconciler) isOnlyOnRecord(job config.Job) bool {
	return job.Run == "" && (job.Deliver != adapters.Delivery{} || r.alertsFromRecords(job.Command, job.Supervision))
}

// Collect reads the host's records of the runs since the last call. Messages that arrived leave the queue, those that
// did not are queued again, and alerts are queued for jobs that started failing or recovered. It sends nothing.
func (r *Reconciler) Collect(ctx context.Context) error {
	if !r.hostDelivers() {
		return nil
	}
	return r.collectAt(ctx, r.Target(), r.Place.Prefix)
}

func (r *Reconciler) collectAt(ctx context.Context, target hosts.Target, prefix string) error {
	store := r.collected()
	unlock, err := r.lockCollected(ctx)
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
		problems = append(problems, r.Courier.RecordOutcome(ctx, m, false, r.destinationOf(m.Job)))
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
