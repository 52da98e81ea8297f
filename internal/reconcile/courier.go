package reconcile

import (
	"context"
	"errors"
	"slices"

	"keeptime/adapters"
	"keeptime/internal/alert"
	"keeptime/internal/config"
	"keeptime/internal/delivery"
	"keeptime/internal/owner"
	"keeptime/internal/schedule"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// On most hosts that only wake us, every job that delivers or alerts wakes at least every 15 minutes, and sends what is
// waiting. A full scheduler starts a job only at its slots, so there one more job does that: the courier. It also
// sends the alerts on a host that wakes rarely.

// CourierName is the name of that job. No declared job can have it, as it starts with an underscore.
const CourierName = "_deliver"

// declareCourier returns the courier if the workspace needs it.
func (r *Reconciler) declareCourier(d *Declaration) []config.Job {
	var needed bool
	var cron string
	switch target := r.Target(); {
	case target.Gateway != nil:
		needed, cron = r.schedulerNeedsCourier(d), "*/5 * * * *"
	case target.Scheduler != nil && target.Info().WakesRarely:
		needed, cron = r.alertsCanBeSent(d.route != nil || owner.HasChannel(r.Config.Dir)), "*/15 * * * *"
	}
	if !needed {
		return nil
	}
	slots, _ := schedule.Parse(cron, "UTC")
	return []config.Job{{
		Name: CourierName, Schedule: slots, Run: workspace.Reconcile, Dir: string(r.Config.Dir), Timeout: config.RunnerTimeout,
		Supervision: adapters.Supervision{NoAlert: true}, // the heartbeat reports its failures
	}}
}

func (r *Reconciler) schedulerNeedsCourier(d *Declaration) bool {
	record := state.LastApply(r.Config.Dir)
	_, installed := record.Since[r.Place.Prefix+CourierName]
	isMoving := slices.ContainsFunc(record.Places, r.isOld)
	// Once it is there, it stays, so that the queue running empty does not look like drift.
	stays := installed && len(r.Config.Jobs) > 0
	relays := d.route != nil && r.relaysOn(d.route.Channel) || slices.ContainsFunc(r.Config.Jobs, r.relays)
	return r.alertsCanBeSent(d.route != nil) || relays || stays || r.pausesNeedCourier(record, installed) || isMoving && r.hasAddressedMessages()
}

// alertsCanBeSent reports whether any job has an alert with somewhere to go.
func (r *Reconciler) alertsCanBeSent(hasOwner bool) bool {
	return slices.ContainsFunc(r.Config.Jobs, func(job config.Job) bool { return alert.HasChannel(job.Supervision, hasOwner) })
}

func (r *Reconciler) hasAddressedMessages() bool {
	waiting, _ := delivery.Waiting(r.Config.Dir) // sending reports a damaged queue
	return slices.ContainsFunc(waiting, func(m delivery.Message) bool { return m.Delivery != adapters.Delivery{} })
}

// Deliver ends the pauses that are over, collects the host's records, if it keeps any, and then sends every message that may go now.
func (r *Reconciler) Deliver(ctx context.Context) (delivery.Flushed, error) {
	collectErr := errors.Join(r.tendPauses(ctx), r.Collect(ctx))
	flushed, err := r.Courier.Flush(ctx)
	return flushed, errors.Join(collectErr, err)
}

// channelsInUse names the channels that waiting messages need.
func (r *Reconciler) channelsInUse() (names []string) {
	waiting, _ := delivery.Waiting(r.Config.Dir)
	for _, m := range waiting {
		names = append(names, m.Channel)
	}
	return names
}

// waitingTrouble is about the messages that no job's own problems cover, such as those of a job that is gone or paused.
func (r *Reconciler) waitingTrouble(waiting []delivery.Message, jobs map[string]*JobStatus) string {
	isCovered := func(m delivery.Message) bool {
		job := jobs[m.Job]
		return job != nil && len(job.Problems) > 0 && job.LastRun != nil && job.LastRun.DeliveryError == m.Error
	}
	return delivery.Trouble(slices.DeleteFunc(slices.Clone(waiting), isCovered), r.Clock.Now())
}

// StrandsMessages reports whether messages wait that perhaps no job will send, once the scope has been applied. On a
// full scheduler, even a job that delivers does not send from the queue.
func (r *Reconciler) StrandsMessages(scope Scope) bool {
	sends := func(job config.Job) bool {
		return !job.Disabled && (job.Deliver != adapters.Delivery{} || !job.Supervision.NoAlert)
	}
	return (scope.RemoveAll || r.hostDelivers() || !slices.ContainsFunc(r.Config.Jobs, sends)) && r.hasAddressedMessages()
}
