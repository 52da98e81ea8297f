// Package reconcile makes a host hold the jobs that a workspace declares. It works in five steps: declare the jobs,
// list the host, diff the two, apply the changes, and list again to verify them. It returns data, which package report
// turns into text.
package reconcile

import (
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/clock"
	"keeptime/internal/config"
	"keeptime/internal/delivery"
	"keeptime/internal/delivery/sender"
	"keeptime/internal/hosts"
	"keeptime/internal/state"
)

// Reconciler works on one workspace.
type Reconciler struct {
	Config   *config.Config
	Channels sender.Channels
	// Place is where the jobs belong.
	Place   state.Place
	Hosts   *hosts.Pool
	Courier delivery.Queue
	Clock   clock.Clock

	isAdopting bool
}

// Target is the scheduler at the Place.
func (r *Reconciler) Target() hosts.Target { return r.Hosts.Open(r.Place) }

// Name is the last part of one of our keys.
func (r *Reconciler) Name(key string) string { return strings.TrimPrefix(key, r.Place.Prefix) }

// Scope says what to plan for. The zero value is every declared job.
type Scope struct {
	Names     []string // only these jobs
	RemoveAll bool     // plan as if none were declared
	TakeOver  bool     // claim jobs that another workspace installed
	ForgetOld bool     // give up on old hosts that cannot be reached
	Rewrite   bool     // also update the jobs that Plan.EarlierForm would count
}

func (s Scope) covers(name string) bool { return len(s.Names) == 0 || slices.Contains(s.Names, name) }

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

// Sender sends a message at once: on a channel of keeptime.yaml, or else through the host, if that can.
func (r *Reconciler) Sender() adapters.Sender {
	return delivery.Senders{Channels: r.Channels, Host: r.Target().Gateway}
}
