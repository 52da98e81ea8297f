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
	job.Alert = Destination(job.Supervision, owner.HasChannel(queue.Dir))
	if job.Alert == (adapters.Delivery{}) || !slices.Contains(state.LastApply(queue.Dir).HeartbeatKeys(nil), job.Key) || isWaiting(job, job.Alert) {
		return nil
	}
	key := fmt.Sprintf("pause/%s/%d/%d", job.Key, pause.Since.Unix(), now.Sub(pause.Since)/(7*text.Day))
	_, err := queue.Post(ctx, delivery.Message{Kind: delivery.KindAlert, Key: key, Job: job.Key, Delivery: job.Alert, Text: warning})
	return err
}
