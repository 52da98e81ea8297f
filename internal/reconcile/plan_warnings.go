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
		channels, isMuted := p.declared.alertChannels(job), p.facts.Muted[job.Key]
		broken := slices.IndexFunc(channels, func(channel string) bool { return p.facts.ChannelErrs[channel] != nil })
		var reason string
		switch {
		case job.Disabled || job.NoAlert:
		case broken >= 0:
			reason = p.facts.ChannelErrs[channels[broken]].Error()
		case len(channels) > 0:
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

// alertChannels are those on which a job's alerts go.
func (d *Declaration) alertChannels(job *adapters.Job) (channels []string) {
	for _, to := range alert.Destinations(job.Supervision, d.Route != nil) {
		if to.Owner && d.Route != nil {
			to = d.Route.Delivery
		}
		if to.Channel != "" {
			channels = append(channels, to.Channel)
		}
	}
	return channels
}

func listNames(names []string) string {
	const most = 5
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
