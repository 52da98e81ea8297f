package reconcile

import (
	"context"
	"errors"
	"maps"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
)

// A full scheduler may remove a single run that went well, and a scheduler that is wiped loses one that never ran. Its
// list of jobs is the same in both cases. So Keeptime notes each such job's ID, by which the host still gives the runs
// of a job that is gone, and notes the outcome before the host forgets it.

// hostRemembers is how long a full scheduler keeps the record of a run.
const hostRemembers = 7 * text.Day

// singleRuns is agent-state/single-runs.json.
type singleRuns struct {
	Jobs map[string]singleRecord `json:"jobs,omitempty"` // by key
}

type singleRecord struct {
	At      string    `json:"at"` // the job's schedule; a record for another one does not count
	ID      string    `json:"id,omitempty"`
	Outcome SingleRun `json:"outcome,omitempty"` // done or missed, once that is known
}

func (r *Reconciler) singleRuns() safefile.Store[singleRuns] {
	return safefile.Store[singleRuns]{Path: r.Config.Dir.State("single-runs.json")}
}

// singleRecordOf returns what has been noted of a job. After damage to the file that is nothing, and the host is asked.
func (r *Reconciler) singleRecordOf(job adapters.Job) singleRecord {
	stored, _ := r.singleRuns().Load()
	if record := stored.Jobs[job.Key]; record.At == job.Cron {
		return record
	}
	return singleRecord{At: job.Cron}
}

// fateOnScheduler says what became of a single run that was installed for its time, and that a full scheduler no
// longer holds.
func (r *Reconciler) fateOnScheduler(ctx context.Context, job adapters.Job, at time.Time) (SingleRun, error) {
	record := r.singleRecordOf(job)
	if record.Outcome != "" {
		return record.Outcome, nil
	}
	// A job that is started through `reconcile exec` has a history in the workspace too.
	if own, _, _ := r.Hosts.Ticker.Runs(ctx, adapters.Installed{Job: job}, adapters.Want{}); ranSince(own.Last, at) {
		return SingleDone, nil
	}
	if record.ID == "" {
		return SingleUnknown, nil
	}
	_, runs, err := r.Target().Runs(ctx, adapters.Installed{Job: job, ID: record.ID}, adapters.Want{Runs: 1, Output: true})
	switch {
	case err != nil && !errors.Is(err, adapters.ErrStale): // that one means that it has never heard of the job
		return "", err
	case len(runs) > 0 && ranSince(&runs[0], at):
		return SingleDone, nil
	case time.Since(at) > hostRemembers: // by the real time, as the host counts
		return SingleUnknown, nil
	}
	return SingleMissed, nil
}

// NoteSingleRuns records the ID of each single run on a full scheduler, and what became of those that are past.
func (r *Reconciler) NoteSingleRuns(ctx context.Context, plan *Plan) error {
	if !r.Target().DisablesToPause() || plan.OtherWorkspace != "" {
		return nil
	}
	store := r.singleRuns()
	before, _ := store.Load() // a damaged file is replaced
	after := singleRuns{Jobs: map[string]singleRecord{}}
	for _, blocker := range plan.Blockers {
		if record, ok := before.Jobs[blocker.Key]; ok {
			after.Jobs[blocker.Key] = record
		}
	}
	for _, job := range plan.Desired {
		if !isSingleRun(job) {
			continue
		}
		record, err := r.updatedRecord(ctx, plan, job)
		if err != nil {
			return err
		}
		after.Jobs[job.Key] = record
	}
	if maps.Equal(before.Jobs, after.Jobs) {
		return nil
	}
	return store.Save(after)
}

func (r *Reconciler) updatedRecord(ctx context.Context, plan *Plan, job adapters.Job) (singleRecord, error) {
	record := r.singleRecordOf(job)
	at, isPast := pastRun(job, r.Clock.Now())
	installed, held := plan.holds(job.Key)
	switch {
	case held && installed.Cron == job.Cron:
		state, _, err := r.Target().Runs(ctx, installed, adapters.Want{})
		record.ID, record.Outcome = installed.ID, ""
		if ranSince(state.Last, at) {
			record.Outcome = SingleDone
		}
		return record, err
	case !held && isPast:
		fate, err := r.fateOnScheduler(ctx, job, at)
		if fate != SingleUnknown {
			record.Outcome = fate
		}
		return record, err
	}
	return record, nil
}
