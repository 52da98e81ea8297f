package alert

import (
	"context"
	"fmt"
	"slices"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/delivery"
	"keeptime/internal/owner"
	"keeptime/internal/state"
)

// PausedHeartbeat alerts once a week about a heartbeat whose pause seems forgotten. The heartbeat reports such a pause
// of any other job, but cannot report its own.
func PausedHeartbeat(ctx context.Context, queue delivery.Queue, job adapters.Job, pause state.Pause) error {
	now := queue.Clock.Now()
	warning := pause.Forgotten(job.Name(), now)
	if warning == "" {
		return nil
	}
	if !slices.Contains(state.LastApply(queue.Dir).HeartbeatKeys(nil), job.Key) || state.MuteOf(queue.Dir, job.Key, now).Holds(now) {
		return nil
	}
	destinations := slices.DeleteFunc(Destinations(job.Supervision, owner.HasChannel(queue.Dir)), func(to adapters.Delivery) bool {
		return isWaiting(queue.Dir, job.Key, to)
	})
	key := fmt.Sprintf("pause/%s/%d/%d", job.Key, pause.Since.Unix(), now.Sub(pause.Since)/(7*text.Day))
	_, err := post(ctx, queue, delivery.Message{Key: key, Job: job.Key, Text: warning}, destinations)
	return err
}
