package reconcile

import (
	"context"
	"maps"
	"time"

	"keeptime/adapters"
	"keeptime/internal/workspace"
)

// dateJobs notes in since when each job got its present schedule.
func (p *Plan) dateJobs(since map[string]time.Time, now time.Time) {
	for _, job := range p.Installed {
		if since[job.Key].IsZero() {
			since[job.Key] = now
		}
	}
	for _, change := range p.Changes {
		if startsAfresh(change) {
			since[change.Key] = now
		}
	}
}

// startsAfresh is true when the slots before a change were not this job's to miss.
func startsAfresh(c adapters.Change) bool {
	return c.Action == adapters.Create ||
		c.Action == adapters.Update && (c.Old.Disabled || c.Old.Cron != c.New.Cron || c.Old.Zone != c.New.Zone || c.Old.Workspace != c.New.Workspace)
}

// forgetRemoved drops the dates of jobs that no host holds any more. In doubt a date stays: catching up, and the
// warning of a heartbeat that never ran, depend on it.
func (r *Reconciler) forgetRemoved(ctx context.Context, verified *Plan) error {
	store := r.Config.Dir.Installed()
	record, err := store.Load()
	if err != nil {
		return err
	}
	gone := record.Since
	for _, job := range verified.Installed {
		delete(gone, job.Key)
	}
	for _, place := range record.Places {
		if len(gone) == 0 || r.hasLeft(place) { // a former host is on record only while jobs may remain there
			return nil
		}
		if place.SameHost(r.Place) {
			continue
		}
		listing, err := r.target(place).Host.List(ctx, place.Prefix)
		if err != nil {
			clear(gone)
		}
		for _, job := range listing.Jobs {
			delete(gone, job.Key)
		}
	}
	return store.Update(ctx, func(record *workspace.Installed) error {
		maps.DeleteFunc(record.Since, func(key string, _ time.Time) bool { return !gone[key].IsZero() })
		return nil
	})
}
