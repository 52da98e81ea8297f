package reconcile

import (
	"context"
	"maps"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/clock"
	"keeptime/internal/hosts"
	"keeptime/internal/state"
	"keeptime/internal/tick"
)

// record notes in installed.json what is about to be applied.
func (r *Reconciler) record(ctx context.Context, plan *Plan, declared Declaration, scope Scope) error {
	for _, change := range plan.Changes {
		if change.Action == adapters.Update && restartsSchedule(change) {
			r.settle(ctx, change.Old)
		}
	}
	return state.InstalledFile(r.Config.Dir).Update(ctx, func(record *state.Installed) error {
		before := state.LastApply(r.Config.Dir)
		r.recordPlace(record)
		if !scope.RemoveAll && !declared.profileBroken() {
			if scope.ForgetOld {
				record.Channels = nil
			}
			r.Channels.Record(record, r.channelsInUse())
			record.Path = r.Config.Path
			record.Requests = r.Config.Requests
			if declared.profile.Confirmed() {
				record.Owner = &declared.profile.Route
			} else if declared.Lost == nil {
				record.Owner = nil
			}
		}
		// A trial with --crontab-file must not change what the real crontab has to catch up.
		isTrial := r.Place.ByFlag && slices.ContainsFunc(record.Places, func(p state.Place) bool { return !p.ByFlag })
		if !isTrial {
			recordStarts(record, plan, r.Clock.Now().UTC().Truncate(time.Second))
			r.recordHeartbeats(record, plan)
			return r.recordIdentities(ctx, record, before, plan)
		}
		return nil
	})
}

// settle puts on record the slots that jobs have missed, before a change after which they would no longer count.
func (r *Reconciler) settle(ctx context.Context, jobs ...adapters.Installed) {
	if r.Target().DisablesToPause() {
		return
	}
	ticker := tick.Ticker{Clock: r.Clock} // one of its own, since a Ticker remembers what the change is about to alter
	for _, job := range jobs {
		if job.Workspace == string(r.Config.Dir) {
			ticker.Settle(ctx, job.Job)
		}
	}
}

func (r *Reconciler) recordPlace(record *state.Installed) {
	here := r.Place.WithTokenDigest(r.Target().Info().TokenDigest)
	i := slices.IndexFunc(record.Places, func(p state.Place) bool { return hosts.Same(p, here) && p.Prefix == here.Prefix })
	if i < 0 {
		record.Places = append(record.Places, here)
	} else if !here.ByFlag {
		record.Places[i] = here
	}
}

// recordStarts notes when each job got its present schedule.
func recordStarts(record *state.Installed, plan *Plan, now time.Time) {
	if record.Since == nil {
		record.Since = map[string]time.Time{}
	}
	for _, job := range plan.Installed {
		if since := record.Since[job.Key]; since.IsZero() || clock.InFuture(since, now) {
			record.Since[job.Key] = now
		}
	}
	for _, change := range plan.Changes {
		if restartsSchedule(change) {
			record.Since[change.Key] = now
		}
		if change.Action == adapters.Remove && plan.wantsPastRun(change.Key, now) {
			delete(record.Since, change.Key) // it was recorded for another schedule
		}
	}
}

// restartsSchedule reports whether the slots before a change should not count as missed.
func restartsSchedule(c adapters.Change) bool {
	return c.Action == adapters.Create ||
		c.Action == adapters.Update && (c.Old.Disabled || c.Old.Cron != c.New.Cron || c.Old.Zone != c.New.Zone ||
			c.Old.Offset != c.New.Offset || c.Old.Workspace != c.New.Workspace)
}

// recordHeartbeats notes which of the jobs that are being applied run the heartbeat.
func (r *Reconciler) recordHeartbeats(record *state.Installed, plan *Plan) {
	record.Heartbeats = record.HeartbeatKeys(r.Config)
	for _, declared := range r.Config.Jobs {
		key := r.Place.Prefix + declared.Name
		if len(plan.Desired) == 0 || plan.skips(adapters.Change{Key: key}) {
			continue
		}
		record.Heartbeats = slices.DeleteFunc(record.Heartbeats, func(other string) bool { return other == key })
		if r.Config.RunsHeartbeat(declared) && !declared.Disabled {
			record.Heartbeats = append(record.Heartbeats, key)
		}
	}
	slices.Sort(record.Heartbeats)
}

// forgetRemoved drops the records of jobs that no host holds any more. When in doubt it keeps them, because catching
// up depends on them, and so does the warning of a heartbeat that never ran.
func (r *Reconciler) forgetRemoved(ctx context.Context, verified *Plan, scope Scope) error {
	store := state.InstalledFile(r.Config.Dir)
	record, err := store.Load()
	if err != nil {
		return err
	}
	gone := record.Since
	for _, job := range verified.Installed {
		delete(gone, job.Key)
	}
	// The record of a single run is all that tells one that its host has removed from one that was never installed.
	maps.DeleteFunc(gone, func(key string, _ time.Time) bool { return verified.wantsPastRun(key, r.Clock.Now()) })
	for _, key := range r.awaited(verified, scope) {
		delete(gone, key)
	}
	for _, place := range record.Places {
		if len(gone) == 0 || r.isOld(place) { // an old host is on record only while jobs may remain there
			return nil
		}
		if hosts.Same(place, r.Place) {
			continue
		}
		listing, err := r.Hosts.Open(place).List(ctx, place.Prefix)
		if err != nil {
			clear(gone)
		}
		for _, job := range listing.Jobs {
			delete(gone, job.Key)
		}
	}
	isGone := func(key string) bool { return !gone[key].IsZero() }
	return store.Update(ctx, func(record *state.Installed) error {
		maps.DeleteFunc(record.Since, func(key string, _ time.Time) bool { return isGone(key) })
		record.Heartbeats = slices.DeleteFunc(record.Heartbeats, isGone)
		record.Removed = slices.DeleteFunc(record.Removed, isGone)
		return nil
	})
}
