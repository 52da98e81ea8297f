package control

import (
	"context"
	"errors"

	"keeptime/internal/alert"
	"keeptime/internal/base/safefile"
	"keeptime/internal/delivery"
	"keeptime/internal/reconcile"
)

// Deliver is `reconcile deliver`. It ends the pauses that are over, reads a gateway's records, and then sends every
// message that may go now.
func Deliver(ctx context.Context, r *reconcile.Reconciler) (delivery.Flushed, error) {
	var problems []error
	for _, job := range r.Config.Jobs {
		problems = append(problems, alert.PausedHeartbeat(ctx, r.Queue, job.Job, r.PauseOf(job.Key)))
	}
	problems = append(problems, endPauses(ctx, r), r.Records().Collect(ctx), alert.Digest(ctx, r.Queue, ""))
	flushed, err := r.Queue.Flush(ctx)
	return flushed, errors.Join(append(problems, err)...)
}

// endPauses does not wait for an apply to finish. The next call does the work then.
func endPauses(ctx context.Context, r *reconcile.Reconciler) error {
	if len(r.EndingPauses(reconcile.Scope{})) == 0 {
		return nil
	}
	briefly, cancel := context.WithTimeout(ctx, safefile.LockWait)
	defer cancel()
	unlock, err := r.Lock(briefly)
	switch {
	case err != nil && briefly.Err() != nil:
		return nil
	case err != nil:
		return err
	}
	defer unlock()
	return r.ReleaseEnded(ctx, reconcile.Scope{})
}
