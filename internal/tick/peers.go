package tick

import (
	"context"
	"maps"
	"slices"
	"time"

	"keeptime/internal/alert"
	"keeptime/internal/base/retry"
	"keeptime/internal/state"
)

const (
	// firstLook gives the ticks that the host starts together the time to show themselves.
	firstLook = 250 * time.Millisecond
	// longestGathering is how long an alert waits for other jobs to end.
	longestGathering = 30 * time.Second
)

// gatherAlerts lets one message speak for all the jobs that fail together. It waits only if this job has an alert to
// send, or calls for the digest, which it then queues.
func (j *task) gatherAlerts(ctx context.Context) (err error) {
	if !j.NoAlert && alert.CallsForDigest(j.queue, j.Key) {
		j.awaitPeers(ctx) // they may be about to recover
		err = alert.Digest(ctx, j.queue, j.Key)
	}
	j.queue.Gather(ctx, j.Key, func(heldUntil time.Time) {
		j.awaitPeers(ctx)
		if j.ticker.Clock.Fixed.IsZero() && !j.mustNotLinger { // or else a later tick sends it
			_ = retry.Sleep(ctx, time.Until(heldUntil)) // the alert is safe in the queue
		}
	})
	return err
}

// awaitPeers waits a little for the runs of other jobs that started within a minute of this tick.
func (j *task) awaitPeers(ctx context.Context) {
	peers := slices.DeleteFunc(slices.Collect(maps.Keys(state.LastApply(j.queue.Dir).Since)), func(key string) bool { return key == j.Key })
	if len(peers) == 0 || j.queue.Impatient {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, longestGathering)
	defer cancel()
	for pause := firstLook; retry.Sleep(ctx, pause) == nil && slices.ContainsFunc(peers, j.runsAlongside); {
		pause = min(2*pause, 2*time.Second)
	}
}

func (j *task) runsAlongside(key string) bool {
	files := state.FilesOf(j.queue.Dir, key)
	if !files.RunLock().IsLocked() {
		return false
	}
	h, _ := state.Record[history]{File: files.History()}.Load() // a job whose history is damaged is not waited for
	last := h.state().Last
	return last != nil && last.Started.Sub(j.now).Abs() < time.Minute
}
