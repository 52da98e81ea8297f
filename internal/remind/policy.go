package remind

import (
	"context"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/delivery"
	"keeptime/internal/owner"
	"keeptime/internal/workspace"
)

// TickPolicy holds the reminder's own rules, on hosts where `reconcile tick` runs it. It implements tick.Policy.
type TickPolicy struct{}

// Postpones keeps a late reminder waiting until the quiet window ends. Inside the window it would say nothing, and
// its slot would be used up.
func (TickPolicy) Postpones(job adapters.Job, now time.Time) bool {
	return isReminder(job) && owner.IsQuiet(workspace.Dir(job.Workspace), now)
}

// BeforeRun withdraws an earlier reminder that was never delivered, because the new one will say what is open now.
// The notices that the old one carried wait again.
func (p TickPolicy) BeforeRun(ctx context.Context, job adapters.Job, now time.Time) error {
	if !isReminder(job) || p.Postpones(job, now) {
		return nil
	}
	dir := workspace.Dir(job.Workspace)
	_, err := delivery.Discard(ctx, dir, func(m delivery.Message) bool { return m.Job == job.Key },
		func(m delivery.Message) error { return delivery.Recall(ctx, dir, job.Key, m.Queued) })
	return err
}

// isReminder can go by the name, because no declared job may have it.
func isReminder(job adapters.Job) bool { return strings.HasSuffix(job.Key, ":"+workspace.ReminderName) }
