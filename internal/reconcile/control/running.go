package control

import (
	"context"
	"fmt"

	"keeptime/adapters"
)

// Follow passes the output of the job's present run to show, until that is over. It reports whether there was one.
func (job Found) Follow(ctx context.Context, show func(output string)) (wasRunning bool, err error) {
	wasRunning, err = job.local.Follow(ctx, job.Job, show)
	if wasRunning || err != nil {
		return wasRunning, err
	}
	return false, job.checkIdle(ctx, "follow")
}

// Stop ends the job's present run. It reports whether there was one.
func (job Found) Stop(ctx context.Context, dryRun bool) (wasRunning bool, err error) {
	wasRunning, err = job.local.Stop(ctx, job.Job, dryRun)
	if wasRunning || err != nil {
		return wasRunning, err
	}
	return false, job.checkIdle(ctx, "stop")
}

// checkIdle fails if the host is running the job by itself, out of our reach.
func (job Found) checkIdle(ctx context.Context, verb string) error {
	current, _, err := job.executor.Runs(ctx, job.Installed, adapters.Want{})
	if last := current.Last; last != nil && last.Outcome == adapters.Running {
		return fmt.Errorf("%s is running on its host, but not through this workspace's reconcile, which therefore cannot %s it; use the host's own tools", job.Name, verb)
	}
	return err
}

// LastRun returns the job's latest run as reconcile itself has recorded it, or nil. A gateway hears of it only later.
func (job Found) LastRun(ctx context.Context) (*adapters.Run, error) {
	current, _, err := job.local.Runs(ctx, job.Installed, adapters.Want{})
	return current.Last, err
}
