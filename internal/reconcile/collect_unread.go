package reconcile

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/delivery"
)

// Until a host's records have been collected, they are the only trace of output that did not arrive. This file keeps
// apply from destroying that trace, and lets status see it.

// collectBeforeChanges reads the records that the plan is about to delete, or to put under other settings. It returns
// warnings.
func (r *Reconciler) collectBeforeChanges(ctx context.Context, plan *Plan) []string {
	if !r.hostDelivers() || plan.OtherWorkspace != "" {
		return nil
	}
	isRead := func(job adapters.Job) bool {
		return r.resends(job) || r.alertsFromRecords(job.Command, job.Supervision)
	}
	atRisk := len(plan.Renames) > 0 && r.HasRecordsToRead()
	starting := map[string]progress{}
	for _, change := range plan.Changes {
		switch {
		case change.Action != adapters.Create && (isRead(change.Old.Job) || r.isRunner(change.Old.Job)):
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
	return errs.Messages(errors.Join(err, r.startReading(ctx, starting)))
}

// startReading notes from when on the records of some jobs count.
func (r *Reconciler) startReading(ctx context.Context, starts map[string]progress) error {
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

// warnIfNothingResends returns a warning if an apply has installed a job that delivers, and no job that collects.
func (r *Reconciler) warnIfNothingResends(applied *Plan) []string {
	collects := func(job adapters.Installed) bool {
		return !job.Disabled && (job.Name() == CourierName || r.isRunner(job.Job))
	}
	i := slices.IndexFunc(applied.Changes, func(c adapters.Change) bool { return c.Action != adapters.Remove && r.resends(c.New) })
	if !r.hostDelivers() || i < 0 || slices.ContainsFunc(applied.Installed, collects) {
		return nil
	}
	return []string{fmt.Sprintf("if %s fails to deliver a message of %s, no job will send it again; `reconcile alerts CHANNEL` adds one that does",
		applied.Host, r.Name(applied.Changes[i].Key))}
}

// setUncollected counts the runs of a job that were not delivered, and are not in the queue yet. The history is
// newest first.
func (r *Reconciler) setUncollected(ctx context.Context, job adapters.Installed, history []adapters.Run, s *JobStatus) error {
	host, ok := r.Target().Gateway, r.Target().Gateway != nil
	if !ok || !r.resends(job.Job) {
		return nil
	}
	since := r.progressOf(job.Key).readUpTo()
	if len(history) >= historyDepth && history[len(history)-1].Started.After(since) {
		reports, err := host.ReportsSince(ctx, job, since)
		if err != nil {
			return err
		}
		history = nil
		for _, report := range reports {
			history = append(history, report.Run)
		}
	}
	for _, run := range history {
		if run.DeliveryError != "" && run.Started.After(since) {
			s.Uncollected++
		}
	}
	if s.Uncollected > 0 {
		s.Problems = append(s.Problems, fmt.Sprintf("%s has %s to send again; run `reconcile deliver`", s.Name, text.Count(s.Uncollected, "message")))
	}
	return nil
}

// wasResent reports whether the output of a run, which its host failed to deliver, has since left through the queue.
func (r *Reconciler) wasResent(job adapters.Job, run adapters.Run) bool {
	if !r.hostDelivers() || !r.resends(job) || !run.Started.Equal(r.progressOf(job.Key).LastRun) {
		return false
	}
	waiting, err := delivery.Waiting(r.Config.Dir)
	return err == nil && !slices.ContainsFunc(waiting, func(m delivery.Message) bool { return m.Job == job.Key })
}

func (r *Reconciler) progressOf(key string) progress {
	all, _ := r.collected().Load() // Collect, too, takes a damaged file for an empty one
	return all.Jobs[key]
}
