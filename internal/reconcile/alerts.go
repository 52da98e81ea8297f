package reconcile

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/alert"
	"keeptime/internal/owner"
)

// Alert queues an alert about a job if one is due, for a caller that has no mail to fall back on.
func (r *Reconciler) Alert(ctx context.Context, job adapters.Job, state adapters.State) error {
	_, err := alert.Update(ctx, r.Courier, job, state)
	return err
}

// warnOfUnheard adds a warning for each reason why a failure of one of the plan's jobs would reach nobody.
func (r *Reconciler) warnOfUnheard(plan *Plan) {
	route, _ := owner.CurrentRoute(r.Config.Dir) // a broken profile is a blocker
	hasMail, muted := plan.findings.Mails, plan.findings.Muted
	byChannel, byReason := map[string][]string{}, map[string][]string{}
	for _, job := range plan.Desired {
		var reason string
		switch to := alert.Destination(job.Supervision, route != nil); {
		case job.Disabled || job.NoAlert:
		case to.Channel != "":
			byChannel[to.Channel] = append(byChannel[to.Channel], job.Name())
		case to.Owner && route != nil:
			byChannel[route.Channel] = append(byChannel[route.Channel], job.Name())
		case to.Owner && (!hasMail || muted[job.Key]):
			reason = "the owner has no channel, and no mail is sent; run `reconcile alerts CHANNEL`, or set `alert: none`"
		case muted[job.Key] && job.PingURL == "" && job.PingURLFile == "":
			reason = `the crontab's MAILTO="" stops cron's mail; run ` + "`reconcile alerts CHANNEL`, or set `alert: none`"
		}
		if reason != "" {
			byReason[reason] = append(byReason[reason], job.Name())
		}
	}
	hostSends := r.Target().Gateway != nil
	for channel, names := range byChannel {
		if _, err := r.Channels.Open(channel); err != nil && (r.Channels.Has(channel) || !hostSends) {
			byReason[err.Error()] = names
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		plan.Warnings = append(plan.Warnings, fmt.Sprintf("nobody would hear of a failure of %s: %s", listNames(byReason[reason]), reason))
	}
}

func listNames(names []string) string {
	const most = 5
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
