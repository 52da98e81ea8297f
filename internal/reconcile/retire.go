package reconcile

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/retry"
	"keeptime/internal/base/safefile"
	"keeptime/internal/hosts"
	"keeptime/internal/reconcile/single"
	"keeptime/internal/schedule"
	"keeptime/internal/state"
)

// This file stops a workspace's jobs for a move to another machine. handover.go starts them there.

// Retire makes the workspace run and send nothing, notes where each job stopped, and takes the jobs off their hosts.
// When it returns nil, no file of the workspace changes any more. It can be repeated. The caller holds the Lock.
func (r *Reconciler) Retire(ctx context.Context) error {
	dir := r.Config.Dir
	found, err := r.listToRetire(ctx)
	if err != nil {
		return err
	}
	if !state.IsRetired(dir) {
		if err := state.RetirementFile(dir).Save(state.Retirement{ID: rand.Text()}); err != nil {
			return err
		}
	}
	for _, listing := range found {
		if err := r.retireFrom(ctx, listing); err != nil {
			return err
		}
	}
	return r.waitUntil(ctx, r.heldLock)
}

// CheckRetire says why Retire would refuse, and changes nothing.
func (r *Reconciler) CheckRetire(ctx context.Context) error {
	_, err := r.listToRetire(ctx)
	return err
}

// listToRetire lists every host before any is changed, so that one that cannot be reached leaves everything running.
func (r *Reconciler) listToRetire(ctx context.Context) ([]oldListing, error) {
	record, err := state.InstalledFile(r.Config.Dir).Load()
	if err != nil {
		return nil, err
	}
	places := record.Places
	if len(places) == 0 && len(record.Moves) == 0 { // the record may have been deleted
		places = []state.Place{r.Place}
	}
	var found []oldListing
	for _, place := range places {
		if hosts.Same(place, r.Place) && place.Prefix == r.Place.Prefix {
			place = r.Place // it may have newer settings
		}
		listing := r.listOld(ctx, place)
		if listing.err != nil {
			return nil, fmt.Errorf("cannot stop the jobs in %s: %w", listing.label, listing.err)
		}
		if listing.otherWorkspace == "" {
			found = append(found, listing)
		} else if place.Prefix == r.Place.Prefix {
			return nil, fmt.Errorf("nothing was retired: the installed jobs belong to the workspace %s, which still exists; "+
				"name that one with --workspace", listing.otherWorkspace)
		}
	}
	return found, nil
}

// retireFrom stops the jobs of one host, lets their runs end, reads what the host knows of them, and removes them.
func (r *Reconciler) retireFrom(ctx context.Context, found oldListing) error {
	target, began := r.Hosts.Open(found.place), r.Clock.Now()
	// A disabled job no longer tells when it is due, so that is noted first.
	err := r.noteHandovers(ctx, target, found.jobs, func(old state.Handover, job adapters.Job, current adapters.State) time.Time {
		if old.Pending {
			return old.Until
		}
		return servedUntil(job, current, began)
	})
	if err != nil {
		return err
	}
	for _, job := range found.jobs {
		if !job.Disabled {
			if err := target.SetDisabled(ctx, job, true); err != nil {
				return err
			}
		}
	}
	var listing adapters.Listing
	err = r.waitUntil(ctx, func() (busy string, err error) {
		if listing, err = target.List(ctx, found.place.Prefix); err != nil {
			return "", err
		}
		for _, job := range listing.Jobs {
			if current, _, _ := target.Runs(ctx, job, adapters.Want{}); current.IsRunning() {
				return "the run of " + job.Name(), nil
			}
		}
		return "", nil
	})
	if err != nil {
		return err
	}
	// A full scheduler may have started a slot before its job was disabled.
	err = r.noteHandovers(ctx, target, listing.Jobs, func(old state.Handover, _ adapters.Job, current adapters.State) time.Time {
		if last := current.Last; last != nil && last.Started.After(began) {
			return last.Started
		}
		return old.Until
	})
	if err != nil {
		return err
	}
	if err := r.SingleRuns().NoteHeld(ctx, target, listing.Jobs); err != nil || len(listing.Jobs) == 0 {
		return err
	}
	return r.clear(ctx, &OldHost{Label: found.label, place: found.place, Changes: Diff(nil, listing.Jobs)})
}

// noteHandovers records for each job the time that until returns.
func (r *Reconciler) noteHandovers(ctx context.Context, target hosts.Target, jobs []adapters.Installed,
	until func(state.Handover, adapters.Job, adapters.State) time.Time,
) error {
	return state.InstalledFile(r.Config.Dir).Update(ctx, func(record *state.Installed) error {
		if record.Handovers == nil {
			record.Handovers = map[string]state.Handover{}
		}
		for _, job := range jobs {
			current, _, _ := target.Runs(ctx, job, adapters.Want{}) // with no history, any slot so far may have run
			record.Handovers[job.Key] = state.Handover{Until: until(record.Handovers[job.Key], job.Job, current).UTC(), Pending: true}
		}
		return nil
	})
}

// servedUntil is the time up to which a host has dealt with a job's slots. That is now, unless the host still owes one
// whose time has come: because jitter delays it, or because the host was off.
func servedUntil(job adapters.Job, current adapters.State, now time.Time) time.Time {
	slots, err := schedule.Parse(job.Cron, job.Zone)
	if err != nil || current.Due.IsZero() || single.RanSince(current.Last, current.Due) {
		return now
	}
	owed := cmp.Or(slots.Latest(current.Due.Add(-max(job.Jitter, job.Offset)-time.Minute), current.Due), current.Due)
	if owed.After(now) {
		return now
	}
	return owed.Add(-time.Second)
}

// heldLock names a lock that shows another process at work in the workspace, or returns "".
func (r *Reconciler) heldLock() (string, error) {
	files, err := state.Files(r.Config.Dir)
	// In this order a job's history lock comes before its run lock, which is how a tick takes them.
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if path := files[name]; state.IsLock(name) && path != state.ApplyLock(r.Config.Dir) && safefile.IsLocked(path) {
			return "the process that holds " + path, nil
		}
	}
	return "", err
}

// waitUntil asks what is still busy until the answer is "".
func (r *Reconciler) waitUntil(ctx context.Context, busy func() (string, error)) error {
	for told := ""; ; {
		what, err := busy()
		if what == "" || err != nil {
			return err
		}
		if what != told && r.Hosts.Progress != nil {
			told = what
			r.Hosts.Progress("Waiting for " + what + " to end.")
		}
		if retry.Sleep(ctx, 500*time.Millisecond) != nil {
			return fmt.Errorf("%s has not ended; wait for it, or stop it", what)
		}
	}
}
