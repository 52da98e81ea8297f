// Package records reads what a gateway has recorded of its runs.
//
// A gateway delivers a job's output itself, does not try again if that fails, and may run an agent's turn that Keeptime
// never sees. So Keeptime reads its records afterwards, to send again what did not arrive and to alert about failures.
package records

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
	"keeptime/internal/delivery/sender"
	"keeptime/internal/hosts"
	"keeptime/internal/owner"
	"keeptime/internal/workspace"
)

// Reader reads the records of one workspace's jobs. On a host that is no gateway, it finds nothing and does nothing.
type Reader struct {
	Config   *config.Config
	Channels sender.Channels
	Target   hosts.Target
	Prefix   string // of the jobs' keys
	Queue    delivery.Queue
}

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

func (r Reader) collected() safefile.Store[collected] {
	return safefile.Store[collected]{Path: r.Config.Dir.State("collected.json")}
}

func (r Reader) lockCollected(ctx context.Context) (unlock func(), err error) {
	return safefile.Lock(ctx, r.Config.Dir.State("collected.lock"), safefile.LockWait)
}

func (r Reader) isGateway() bool { return r.Target.Gateway != nil }

// IsRunner reports whether the job keeps what it prints in the queue, and sends what waits there. It goes by the
// command, since the job may have left keeptime.yaml.
func IsRunner(job adapters.Job) bool {
	return job.Name() == config.ReminderName ||
		slices.Contains(job.Command, "--announce") && workspace.Program(strings.TrimSuffix(filepath.Base(job.Command[0]), ".exe")).Announces()
}

// Resends reports whether output of the job that did not arrive is taken from the records, and sent again.
func (r Reader) Resends(job adapters.Job) bool {
	// Only the gateway knows the last chat.
	return r.isGateway() && !job.Native.LastChat && !IsRunner(job) && (job.Delivery.Channel != "" || r.usesOwnChannel(job.Key))
}

// declared is the job as a gateway gets it, or the zero value.
func (r Reader) declared(key string) config.Job {
	job, _ := r.Config.Job(key)
	return job.WithoutMail()
}

// usesOwnChannel reports whether a job's output goes to a channel of keeptime.yaml, and so never through the gateway.
func (r Reader) usesOwnChannel(key string) bool {
	declared := r.declared(key)
	if !declared.Delivery.Owner {
		return r.Channels.Has(declared.Delivery.Channel)
	}
	route, _ := owner.CurrentRoute(r.Config.Dir) // the heartbeat reports what cannot be read
	return route != nil && r.Channels.Has(route.Channel)
}

// alertsFromRecords reports whether a job's alerts come from reading the host's records. Those of a supervised command
// do not: it runs through `reconcile exec`, which alerts by itself.
func (r Reader) alertsFromRecords(command []string, s adapters.Supervision) bool {
	return (len(command) == 0 || s.IsZero()) && len(alert.Destinations(s, owner.HasChannel(r.Config.Dir))) > 0
}

// CollectIfAny is Collect, but contacts the gateway only if there could be something to find.
func (r Reader) CollectIfAny(ctx context.Context) error {
	if !r.mayFindSomething() {
		return nil
	}
	return r.Collect(ctx)
}

func (r Reader) mayFindSomething() bool {
	if !r.isGateway() {
		return false
	}
	waiting, _ := delivery.Waiting(r.Config.Dir) // sending reports a damaged queue
	return slices.ContainsFunc(r.Config.Jobs, r.isOnlyOnRecord) || slices.ContainsFunc(waiting, func(m delivery.Message) bool { return !m.Printed.IsZero() })
}

// isOnlyOnRecord is true of a job whose undelivered output, or whose failure, nothing but the host's records shows.
func (r Reader) isOnlyOnRecord(job config.Job) bool {
	return job.Run == "" && (job.WithoutMail().Delivery != adapters.Delivery{} || r.alertsFromRecords(job.Command, job.Supervision))
}

// Collect reads the host's records of the runs since the last call. Messages that arrived leave the queue, those that
// did not are queued again, and alerts are queued for jobs that started failing or recovered. It sends nothing.
func (r Reader) Collect(ctx context.Context) error {
	if !r.isGateway() {
		return nil
	}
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
	listing, err := r.Target.List(ctx, r.Prefix)
	if err != nil || hosts.OtherWorkspace(r.Config.Dir, listing.Jobs...) != "" {
		return err
	}
	after := collected{Jobs: map[string]progress{}}
	var problems []error
	for _, job := range listing.Jobs {
		c := collector{Reader: r, job: job, progress: before.Jobs[job.Key]}
		problems = append(problems, c.collect(ctx, printed[job.Key]))
		delete(printed, job.Key)
		if !c.progress.LastRun.IsZero() {
			after.Jobs[job.Key] = c.progress
		}
	}
	for _, messages := range printed { // of jobs that are gone, along with their records
		problems = append(problems, r.requeue(ctx, messages))
	}
	if isDamaged || !maps.EqualFunc(before.Jobs, after.Jobs, func(a, b progress) bool { return a.LastRun.Equal(b.LastRun) }) {
		problems = append(problems, store.Save(after))
	}
	return errors.Join(problems...)
}

// requeue marks messages as unsent, because the gateway never confirmed them.
func (r Reader) requeue(ctx context.Context, messages []delivery.Message) error {
	var problems []error
	for _, m := range messages {
		problems = append(problems, r.Queue.RecordOutcome(ctx, m, false, r.destinationOf(m.Job)))
	}
	return errors.Join(problems...)
}

// RequeueFrom marks as unsent the unconfirmed messages of jobs that have been removed, along with their records.
func (r Reader) RequeueFrom(ctx context.Context, removed []adapters.Change) error {
	waiting, _ := delivery.Waiting(r.Config.Dir) // sending reports a damaged queue
	return r.requeue(ctx, slices.DeleteFunc(waiting, func(m delivery.Message) bool {
		return m.Printed.IsZero() || !slices.ContainsFunc(removed, func(c adapters.Change) bool { return c.Key == m.Job })
	}))
}

// destinationOf is where the messages of one of our runners go.
func (r Reader) destinationOf(key string) adapters.Delivery {
	if declared, _ := r.Config.Job(key); declared.Delivery.Channel != "" {
		return declared.Delivery
	}
	return adapters.Delivery{Owner: true}
}
