package reconcile

import (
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

// On a crontab, every job wakes at least every 15 minutes, and sends the messages that wait. A host that starts a job
// only at its slots gets one more job for that, which runs `reconcile deliver`. On a gateway it also ends pauses.

// DeliverJobName is the name of that job. No declared job can have it, as it starts with an underscore.
const DeliverJobName = "_deliver"

// deliverJob returns that job, if the workspace needs it.
func (d *declarer) deliverJob() []config.Job {
	var cron string
	switch {
	case d.target.Gateway != nil && (d.alertsCanBeSent() || d.gatewayNeedsHelp()):
		cron = "*/5 * * * *"
	case d.target.Scheduler != nil && d.target.Info().WakesRarely && (d.alertsCanBeSent() || d.containersDeliver()):
		cron = "*/15 * * * *"
	default:
		return nil
	}
	slots, _ := schedule.Parse(cron, "UTC")
	job := d.Config.Runner(DeliverJobName, workspace.Reconcile, slots)
	// A channel may need the programs and secrets of a container, so this job borrows that of the first job that sends.
	if i := slices.IndexFunc(d.Config.Jobs, maySend); i >= 0 && d.target.Kind.Containers {
		job.Container = d.Config.Jobs[i].Container
		job.Container.Requests, job.Container.Limits = nil, nil
	}
	return []config.Job{job}
}

func maySend(job config.Job) bool {
	return !job.Disabled && (job.Delivery != adapters.Delivery{} || !job.NoAlert)
}

// containersDeliver reports whether a job in a container has somewhere to deliver to. Starting a container is costly,
// so such a job is not woken between its slots to send its messages again.
func (d *declarer) containersDeliver() bool {
	return d.target.Kind.Containers && (d.Route != nil ||
		slices.ContainsFunc(d.Config.Jobs, func(job config.Job) bool { return job.Delivery.Channel != "" }))
}

// alertsCanBeSent reports whether any job has an alert with somewhere to go.
func (d *declarer) alertsCanBeSent() bool {
	hasOwner := d.Route != nil || owner.HasChannel(d.Config.Dir)
	return slices.ContainsFunc(d.Config.Jobs, func(job config.Job) bool { return alert.HasChannel(job.Supervision, hasOwner) })
}

// gatewayNeedsHelp reports whether there are messages that the gateway will not send, or pauses that it will not end.
func (d *declarer) gatewayNeedsHelp() bool {
	r, record := d.r, state.LastApply(d.Config.Dir)
	_, isInstalled := record.Since[d.Config.Prefix()+DeliverJobName]
	// Once it is there, it stays, so that the queue running empty does not look like drift.
	if isInstalled && len(d.Config.Jobs) > 0 {
		return true
	}
	usesOwnChannel := d.Route != nil && r.Channels.Has(d.Route.Channel) ||
		slices.ContainsFunc(d.Config.Jobs, func(job config.Job) bool { return r.Channels.Has(job.Delivery.Channel) })
	isMoving := slices.ContainsFunc(record.Places, func(place state.Place) bool { return isOld(place, r.Place) })
	return usesOwnChannel || r.pausesNeedDeliverJob(isInstalled) || isMoving && hasAddressedMessages(d.Config.Dir)
}

func hasAddressedMessages(dir workspace.Dir) bool {
	waiting, _ := delivery.Waiting(dir) // sending reports a damaged queue
	return slices.ContainsFunc(waiting, func(m delivery.Message) bool { return m.Delivery != adapters.Delivery{} })
}

// StrandsMessages reports whether messages wait that perhaps no job will send, once the scope has been applied. On a
// gateway, even a job that delivers does not send from the queue.
func (r *Reconciler) StrandsMessages(scope Scope) bool {
	return (scope.RemoveAll || r.Target().Gateway != nil || !slices.ContainsFunc(r.Config.Jobs, maySend)) && hasAddressedMessages(r.Config.Dir)
}
