package reconcile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/alert"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/reconcile/foreign"
)

// blockPutBack blocks each adopted job whose original is live again.
func (p *Plan) blockPutBack() {
	facts := p.facts
	if facts.Scope.Importing || len(facts.Adoptions.ByID) == 0 {
		return
	}
	if facts.ForeignErr != nil {
		p.HostWarnings = append(p.HostWarnings, "cannot tell whether an adopted job's original is live again: "+facts.ForeignErr.Error())
	}
	putBack := facts.Adoptions.PutBack(p.declared.Config, p.Desired, facts.Foreign)
	for _, original := range facts.Foreign {
		if job, found := putBack[original.ID]; found {
			p.block(job.Key, fmt.Sprintf("the job that it was imported from is live again (%s), so the work is done twice. "+
				"Switch that one off, and stop whatever put it back; or delete %s from keeptime.yaml, and apply. "+
				"If they are two jobs, see `reconcile import`", text.OneLine(original.Label), job.Name()))
		}
	}
}

// warnOfCopies adds advice for each declared job whose work a live foreign job does too.
func (p *Plan) warnOfCopies() {
	facts := p.facts
	if facts.ForeignErr != nil {
		p.Advice = append(p.Advice, "the other jobs on the host could not be compared with ours: "+facts.ForeignErr.Error())
	}
	if len(facts.Foreign) == 0 {
		return
	}
	copies := foreign.IndexByWork(p.Desired, facts.Foreign, facts.Adoptions)
	for _, other := range facts.Foreign {
		var keys []string
		if facts.Adoptions.ByID[other.ID].Name == config.ReminderName && p.declared.Profile.Confirmed() {
			keys = append(keys, p.reminderKey())
		}
		for _, job := range copies.Of(other) {
			keys = append(keys, job.Key)
		}
		for _, key := range keys {
			if other.IsLive() && !p.blocked[key] {
				p.advise(key, fmt.Sprintf("has a live copy that is not ours (%s), so its work may be done twice; "+
					"switch that off, or see `reconcile import`", text.OneLine(other.Label)))
			}
		}
	}
}

// warnOfUnheard returns a warning for each reason why the failure of a job would reach nobody.
func (p *Plan) warnOfUnheard() (warnings []string) {
	const remedy = "run `reconcile alerts CHANNEL`, or set `alert: none`"
	byReason := map[string][]string{}
	for i := range p.Desired {
		job := &p.Desired[i]
		channel, isMuted := p.declared.alertChannel(job), p.facts.Muted[job.Key]
		var reason string
		switch {
		case job.Disabled || job.NoAlert:
		case p.facts.ChannelErrs[channel] != nil:
			reason = p.facts.ChannelErrs[channel].Error()
		case channel != "":
		case job.Alert.Owner && (!p.facts.Mails || isMuted):
			reason = "the owner has no channel, and no mail is sent; " + remedy
		case isMuted && job.PingURL == "" && job.PingURLFile == "":
			reason = `the crontab's MAILTO="" stops cron's mail; ` + remedy
		}
		if reason != "" {
			byReason[reason] = append(byReason[reason], job.Name())
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		warnings = append(warnings, fmt.Sprintf("nobody would hear of a failure of %s: %s", listNames(byReason[reason]), reason))
	}
	return warnings
}

// alertChannel is the channel on which a job's alerts go, or "".
func (d *Declaration) alertChannel(job *adapters.Job) string {
	to := alert.Destination(job.Supervision, d.Route != nil)
	if to.Owner && d.Route != nil {
		return d.Route.Channel
	}
	return to.Channel
}

func listNames(names []string) string {
	const most = 5
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
