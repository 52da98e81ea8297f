package records

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/delivery"
)

// Until a host's records have been collected, they are the only trace of output that did not arrive. This file keeps
// apply from destroying that trace, and lets status see it.

// SaveBefore reads the records that these changes are about to delete, or to put under other settings.
func (r Reader) SaveBefore(ctx context.Context, changes []adapters.Change, hasRenames bool) error {
	if !r.isGateway() {
		return nil
	}
	isRead := func(job adapters.Job) bool {
		return r.Resends(job) || r.alertsFromRecords(job.Command, job.Supervision)
	}
	atRisk := hasRenames && r.mayFindSomething()
	starting := map[string]progress{}
	for _, change := range changes {
		switch {
		case change.Action != adapters.Create && (isRead(change.Old.Job) || IsRunner(change.Old.Job)):
			atRisk = true
		case change.Action == adapters.Create && isRead(change.New): // it has no earlier runs, whatever the host's clock says
			starting[change.Key] = progress{LastRun: time.Now().Add(-firstLook)}
		case change.Action == adapters.Update && isRead(change.New): // what it has printed so far was meant for nobody
			starting[change.Key] = progress{LastRun: time.Now()}
		}
	}
	var err error
	if atRisk {
		err = r.Collect(ctx)
	}
	return errors.Join(err, r.startReading(ctx, starting))
}

// startReading notes from when on the records of some jobs count.
func (r Reader) startReading(ctx context.Context, starts map[string]progress) error {
	if len(starts) == 0 {
		return nil
	}
	unlock, err := r.lockCollected(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	all, _ := r.collected().Load() // after damage, the other jobs get a first look
	if all.Jobs == nil {
		all.Jobs = map[string]progress{}
	}
	maps.Copy(all.Jobs, starts)
	return r.collected().Save(all)
}

// Uncollected counts the runs of a job that were not delivered, and are not in the queue yet. history is its latest
// runs, newest first, and isWhole says whether those are all that it has.
func (r Reader) Uncollected(ctx context.Context, job adapters.Installed, history []adapters.Run, isWhole bool) (count int, err error) {
	if !r.Resends(job.Job) {
		return 0, nil
	}
	since := r.progressOf(job.Key).readUpTo()
	if !isWhole && history[len(history)-1].Started.After(since) {
		reports, err := r.Target.Gateway.ReportsSince(ctx, job, since)
		if err != nil {
			return 0, err
		}
		history = nil
		for _, report := range reports {
			history = append(history, report.Run)
		}
	}
	for _, run := range history {
		if run.DeliveryError != "" && run.Started.After(since) {
			count++
		}
	}
	return count, nil
}

// WasResent reports whether the output of a run, which its host failed to deliver, has since left through the queue.
func (r Reader) WasResent(job adapters.Job, run adapters.Run) bool {
	if !r.Resends(job) || !run.Started.Equal(r.progressOf(job.Key).LastRun) {
		return false
	}
	waiting, err := delivery.Waiting(r.Config.Dir)
	return err == nil && !slices.ContainsFunc(waiting, func(m delivery.Message) bool { return m.Job == job.Key })
}

func (r Reader) progressOf(key string) progress {
	all, _ := r.collected().Load() // Collect, too, takes a damaged file for an empty one
	return all.Jobs[key]
}
