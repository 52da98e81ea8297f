// Package reconcile makes a host hold the jobs that a workspace declares. It works in four steps:
//
//  1. Gather: list the host, turn keeptime.yaml into that host's jobs (declare.go), and read the facts (facts.go).
//  2. Plan: [NewPlan] compares them. It reads nothing and writes nothing.
//  3. Apply: record what is about to happen, and let the host make the changes (apply.go).
//  4. Verify: gather and plan again, and fail unless nothing is left.
//
// It returns data, which package report turns into text. The packages adopt, status and control build on it.
package reconcile

import (
	"context"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/clock"
	"keeptime/internal/base/safefile"
	"keeptime/internal/config"
	"keeptime/internal/delivery"
	"keeptime/internal/delivery/sender"
	"keeptime/internal/hosts"
	"keeptime/internal/reconcile/records"
	"keeptime/internal/reconcile/single"
	"keeptime/internal/state"
)

// Reconciler works on one workspace.
type Reconciler struct {
	Config   *config.Config
	Channels sender.Channels
	// Place is where the jobs belong.
	Place state.Place
	Hosts *hosts.Pool
	Queue delivery.Queue
	Clock clock.Clock
}

// Scope says what to plan for. The zero value is every declared job.
type Scope struct {
	Names     []string // only these jobs
	RemoveAll bool     // plan as if none were declared
	TakeOver  bool     // claim jobs that another workspace installed
	ForgetOld bool     // give up on old hosts that cannot be reached
	Rewrite   bool     // also update the jobs that Plan.EarlierForm would count
	// MayBeClone lets a workspace that was never applied be compared as a clone; see clone.go. Such a plan is not for
	// applying. OriginHome is then the home folder where the jobs were applied, or "" to go by the workspace's path.
	MayBeClone bool
	OriginHome string
	// Digest, if it is set, makes Apply refuse unless Plan.Digest is still the same.
	Digest string
	// Importing is set by an import. It is what switches originals off, so a live one blocks no job.
	Importing bool
}

// Covers reports whether the job with this name is in the scope.
func (s Scope) Covers(name string) bool { return len(s.Names) == 0 || slices.Contains(s.Names, name) }

// Target is the host at the Place.
func (r *Reconciler) Target() hosts.Target { return r.Hosts.Open(r.Place) }

// Name is the last part of one of our keys.
func (r *Reconciler) Name(key string) string { return r.Config.NameOf(key) }

// ReminderKey is the key of the one job that follows from the owner's profile.
func (r *Reconciler) ReminderKey() string { return r.Config.Prefix() + config.ReminderName }

// Sender sends a message at once: on a channel of keeptime.yaml, or else through the host, if that can.
func (r *Reconciler) Sender() adapters.Sender {
	return delivery.Senders{Channels: r.Channels, Host: r.Target().Gateway}
}

// Records reads what the host has recorded of its runs. It does nothing on a host that is no gateway.
func (r *Reconciler) Records() records.Reader { return r.recordsAt(r.Place) }

func (r *Reconciler) recordsAt(place state.Place) records.Reader {
	return records.Reader{Config: r.Config, Channels: r.Channels, Target: r.Hosts.Open(place), Prefix: place.Prefix, Queue: r.Queue}
}

// SingleRuns tells what became of the jobs that run once.
func (r *Reconciler) SingleRuns() single.Tracker {
	return single.Tracker{Dir: r.Config.Dir, Host: r.Target(), Own: r.Hosts.Ticker, Now: r.Clock.Now()}
}

// An apply to a rate-limited gateway holds the lock for minutes.
const lockWait = 5 * time.Minute

// Lock keeps other processes from changing this workspace's jobs.
func (r *Reconciler) Lock(ctx context.Context) (unlock func(), err error) {
	return safefile.Lock(ctx, state.ApplyLock(r.Config.Dir), lockWait)
}

// FollowLastApply is for callers that cannot be given --crontab-file, such as a scheduled heartbeat. If the jobs have
// only ever been applied to files named by that flag, it makes the latest of those files the Place.
func (r *Reconciler) FollowLastApply() {
	declared, places := r.Place, state.LastApply(r.Config.Dir).Places
	if declared.ByFlag || slices.ContainsFunc(places, func(p state.Place) bool { return hosts.Same(p, declared) }) {
		return
	}
	for _, place := range places {
		if place.ByFlag && place.Host == declared.Host && place.Prefix == declared.Prefix {
			r.Place = place
		}
	}
}
