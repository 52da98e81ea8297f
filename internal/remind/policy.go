package remind

import (
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/config"
	"keeptime/internal/owner"
	"keeptime/internal/workspace"
)

// TickPolicy holds the reminder's own rule, on hosts where `reconcile tick` runs it. It implements tick.Policy.
type TickPolicy struct{}

// Postpones keeps a late reminder waiting until the quiet window ends. Inside the window it would say nothing, and
// its slot would be used up.
func (TickPolicy) Postpones(job adapters.Job, now time.Time) bool {
	return isReminder(job.Key) && owner.IsQuiet(workspace.Dir(job.Workspace), now)
}

// isReminder can go by the name, because no declared job may have it.
func isReminder(key string) bool { return strings.HasSuffix(key, ":"+config.ReminderName) }
