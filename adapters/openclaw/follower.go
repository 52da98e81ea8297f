package openclaw

import (
	"context"
	"slices"

	"keeptime/adapters"
	calendar "keeptime/internal/schedule"
)

// The gateway cannot start one job after another. So it only wakes a job with `after`, and `reconcile exec` decides
// whether that is due. Most of the gateway's runs of such a job are mere wake-ups, and exec's history tells which are not.

// wakeUps returns the five fields at which the gateway wakes such a job.
func wakeUps() string {
	slots, _ := calendar.Parse(calendar.AfterJobs, "UTC")
	inQuarter := slots.MinutesOfQuarter()
	var minutes []int
	for minute := range 60 {
		if inQuarter[minute%calendar.Quarter] {
			minutes = append(minutes, minute)
		}
	}
	return calendar.List(minutes) + " * * * *"
}

// Wake implements adapters.Waker.
func (h *Host) Wake(ctx context.Context, job adapters.Installed) error {
	ctx, cancel := context.WithTimeout(ctx, reportAllowance/6) // the job before it is still on the gateway's clock
	defer cancel()
	if _, err := h.queueRun(ctx, job); err != nil {
		return h.secretsOf(job.Job).HideIn(err)
	}
	return nil
}

// withoutWakeUps takes the gateway's state and latest entries of a job with `after`, and returns the runs that exec has
// recorded. The gateway adds how their output was delivered, and a wake-up that failed before exec could record it.
func (h *Host) withoutWakeUps(ctx context.Context, job adapters.Installed, want adapters.Want, gateway adapters.State, entries []adapters.Run) (adapters.State, []adapters.Run, error) {
	state, runs, err := h.options.Exec.Runs(ctx, job, want)
	state.AutoDisabled = gateway.AutoDisabled
	addDelivery := func(own *adapters.Run) {
		if i := slices.IndexFunc(entries, func(entry adapters.Run) bool { return startedDuring(*own, entry) }); i >= 0 {
			own.Started, own.DeliveryError = entries[i].Started, entries[i].DeliveryError
		}
	}
	if gateway.Last != nil {
		entries = append(entries, *gateway.Last)
	}
	for i := range runs {
		addDelivery(&runs[i])
	}
	if state.Last != nil {
		addDelivery(state.Last)
	}
	if last := gateway.Last; last != nil && last.Outcome.Bad() && (state.Last == nil || last.Started.After(state.Last.Started)) {
		state.Last, state.Failures = last, state.Failures+1
		runs = slices.Insert(runs, 0, *last)
	}
	return state, runs[:min(want.Runs, len(runs))], err
}
