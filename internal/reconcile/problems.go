package reconcile

import (
	"fmt"
	"time"

	"keeptime/adapters"
	"keeptime/internal/schedule"
)

// overdueAfter leaves room for the tick that catches up, which comes every 15 minutes.
const overdueAfter = 20 * time.Minute

// hungAfterSlots is how many of its own slots a run has to block before it counts as failing.
const hungAfterSlots = 3

// Problems says in what ways the host is failing to run a job that it holds.
func (r *Reconciler) Problems(job adapters.Installed, state adapters.State) []string {
	name, last := r.Name(job.Key), state.Last
	var problems []string
	if state.AutoDisabled {
		problems = append(problems, name+" was disabled by its host after repeated failures")
	}
	if job.Disabled {
		return problems
	}
	allowed := overdueAfter
	if last != nil && last.Outcome == adapters.Running {
		allowed += job.Timeout
	}
	if !state.Due.IsZero() && r.Clock.Now().Sub(state.Due) > allowed {
		problems = append(problems, fmt.Sprintf("%s is overdue since %s; is the scheduler running?", name, LocalTime(state.Due, job.Zone)))
	}
	if last == nil {
		return problems
	}
	if r.isHung(job, *last) {
		problems = append(problems, fmt.Sprintf("%s has been running since %s, and has blocked %d or more of its slots",
			name, LocalTime(last.Started, job.Zone), hungAfterSlots))
	}
	if last.Outcome.Bad() {
		problems = append(problems, name+" "+last.String())
	}
	if last.DeliveryError != "" {
		problems = append(problems, name+"'s message was not delivered: "+last.DeliveryError)
	}
	if last.MonitorError != "" {
		problems = append(problems, name+"'s monitor was not told: "+last.MonitorError)
	}
	return problems
}

// isHung counts the slots from the schedule, because not every host records those that it skips.
func (r *Reconciler) isHung(job adapters.Installed, run adapters.Run) bool {
	if run.Outcome != adapters.Running || run.Started.IsZero() {
		return false
	}
	slots, err := schedule.Parse(job.Cron, job.Zone)
	return err == nil && slots.Count(run.Started, r.Clock.Now(), hungAfterSlots) >= hungAfterSlots
}
