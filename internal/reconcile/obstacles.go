package reconcile

import (
	"context"
	"slices"

	"keeptime/adapters"
)

// withObstacles blocks the jobs that something on the host, which is not ours to change, keeps from running.
func (r *Reconciler) withObstacles(ctx context.Context, d Declaration) (Declaration, error) {
	host, ok := r.Target().Host.(adapters.ObstacleFinder)
	if !ok {
		return d, nil
	}
	obstacles, err := host.Obstacles(ctx, d.Jobs)
	d.Blockers = slices.Clone(d.Blockers)
	for _, job := range d.Jobs {
		reason := obstacles[job.Key]
		if reason != "" && !slices.ContainsFunc(d.Blockers, func(b Blocker) bool { return b.Key == job.Key }) {
			d.Blockers = append(d.Blockers, Blocker{Key: job.Key, Reason: reason})
		}
	}
	return d, err
}
