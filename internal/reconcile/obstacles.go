package reconcile

import (
	"context"
	"slices"

	"keeptime/adapters"
)

// blockObstructed blocks each job that the host would not run as declared, because of something there that is not ours.
func (r *Reconciler) blockObstructed(ctx context.Context, d *Declaration) (adapters.Findings, error) {
	found, err := r.Target().Inspect(ctx, d.Jobs)
	obstacles := found.Obstacles
	for _, job := range d.Jobs {
		reason := obstacles[job.Key]
		if reason != "" && !slices.ContainsFunc(d.Blockers, func(b Blocker) bool { return b.Key == job.Key }) {
			d.Blockers = append(d.Blockers, Blocker{Key: job.Key, Reason: reason})
		}
	}
	return found, err
}
