package heartbeat

import (
	"context"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/alert"
	"keeptime/internal/base/errs"
	"keeptime/internal/health"
	"keeptime/internal/owner"
	"keeptime/internal/reconcile"
	"keeptime/internal/workspace"
)

// jobsRun claims that no job is failing or overdue.
//
// A job's failure is left to its own alert, so that it is told once, and only as the job's `alert` and `alert_after`
// ask. A job that no longer starts cannot raise that alert, so a scheduled heartbeat raises it.
func (h Heartbeat) jobsRun(ctx context.Context, plan *reconcile.Plan) claim {
	c := claim{name: "scheduler", holds: "no job is overdue or failing", remedy: "see `reconcile status` and `reconcile logs NAME`"}
	r, hasOwner := h.Reconciler, owner.HasChannel(h.Dir)
	zone := alert.ReadersZone(adapters.Job{Workspace: string(h.Dir), Zone: "UTC"})
	c.problems = r.LostSingleRuns(ctx, plan)
	if !h.DryRun {
		c.problems = append(c.problems, errs.Messages(r.NoteSingleRuns(ctx, plan))...)
	}
	previous, _ := health.Load(h.Dir) // a damaged one is about to be replaced
	scheduled := workspace.InJob()
	for _, job := range plan.Installed {
		state, _, err := r.Target().Runs(ctx, job, adapters.Want{})
		c.problems = append(c.problems, errs.Messages(err)...)
		if state.Last != nil && state.Last.Outcome == adapters.Degraded { // this heartbeat replaces that verdict
			state.Last, state.Failures = nil, 0
		}
		// After a sleep, a job may be just about to start. That is no excuse if an earlier heartbeat found the machine
		// awake, and the job still has not run.
		if scheduled && !wasAwakeAfter(previous, state.Due, h.Now) {
			state.Due = time.Time{}
		}
		problems := r.Problems(job, state, zone)
		declared, _ := r.Config.Job(job.Key)
		if problems.Failure == "" || !declared.Supervision.NoAlert && !alert.HasChannel(job.Supervision, hasOwner) {
			c.addAbout(job.Key, problems.All()...)
			continue
		}
		c.leftToJobs = append(c.leftToJobs, problems.Failure)
		c.addAbout(job.Key, problems.Others...)
		if scheduled && !h.DryRun && !job.Disabled {
			c.problems = slices.Concat(c.problems, errs.Messages(r.Alert(ctx, job.Job, state)))
		}
	}
	return c
}

// wasAwakeAfter reports whether the previous snapshot was taken after the minute of a slot, and before this minute.
func wasAwakeAfter(previous *health.Snapshot, slot, now time.Time) bool {
	return previous != nil && previous.CheckedAt.Sub(slot) > time.Minute && now.Sub(previous.CheckedAt) > time.Minute
}
