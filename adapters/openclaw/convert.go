package openclaw

import (
	"cmp"

	"keeptime/adapters"
)

// This file converts the settings that the gateway spells in another way than adapters.Job does.

func (h *Host) recordOf(job adapters.Job) record { return recordOf(job, h.options.Reconcile) }

// recordOf converts a normalised job. reconcile is the program that starts it, if it needs one.
func recordOf(job adapters.Job, reconcile string) record {
	r := record{job: job, description: description(job), enabled: !job.Disabled, kind: payloadKind(job)}
	_, _, r.name = splitKey(job.Key)
	r.schedule, _ = scheduleOf(job) // Normalize has refused a job that has none
	if usesExec(job) {
		r.job.Command, r.job.Dir, r.job.Stdin = execArgv(reconcile, job), startFolder(job), ""
	}
	r.job.Command = storedArgv(r.job.Command)
	if limit := timeLimit(job); limit > 0 || job.Unlimited {
		r.timeout = new(limit.Seconds())
	}

	n := &r.job.Native
	n.Agent, n.Session, n.Wake = agentOf(job), cmp.Or(n.Session, usualSession(job)), cmp.Or(n.Wake, wakeNow)
	r.noOutputTimeout = n.NoOutputTimeout.Seconds()
	switch {
	case job.Delivery.Channel != "" && n.Webhook != "":
		r.deliveryMode, r.completionMode = announce, webhook
	case job.Delivery.Channel != "":
		r.deliveryMode = announce
	case n.Webhook != "":
		r.deliveryMode, r.job.Delivery.To, n.Webhook = webhook, n.Webhook, ""
	default:
		r.deliveryMode = noDelivery
	}
	if n.FailureAlert.Custom {
		r.alert = alertCustom
	} else if !n.FailureAlert.Default {
		r.alert = alertOff // it could reach the owner at any hour
	}
	if cooldown := n.FailureAlert.Cooldown; cooldown != nil {
		r.alertCooldownMS = new(cooldown.Milliseconds())
	}
	return r
}

// plainJob is the inverse of recordOf, for a job whose description and command are to be taken as they are. zone serves
// a schedule that has none.
func (r record) plainJob(zone string) adapters.Job {
	job := r.job
	job.Description, job.Disabled, job.Command = r.description, !r.enabled, declaredArgv(job.Command)
	r.schedule.readInto(&job, zone)
	if len(job.Env) == 0 {
		job.Env = nil
	}
	if r.timeout != nil {
		job.Timeout, job.Unlimited = milliseconds(*r.timeout*1000), *r.timeout == 0
	}

	n := &job.Native
	n.Agent, n.NoOutputTimeout = cmp.Or(n.Agent, adapters.DefaultAgent), milliseconds(r.noOutputTimeout*1000)
	switch r.deliveryMode {
	case announce:
		job.Delivery.Channel = cmp.Or(job.Delivery.Channel, adapters.LastChannel)
		n.LastChat = isLastChat(job.Delivery)
	case webhook:
		n.Webhook, job.Delivery = job.Delivery.To, adapters.Delivery{}
	default:
		job.Delivery = adapters.Delivery{}
	}
	n.FailureAlert.Default, n.FailureAlert.Custom = r.alert == alertDefault, r.alert == alertCustom
	if r.alertCooldownMS != nil {
		n.FailureAlert.Cooldown = new(milliseconds(float64(*r.alertCooldownMS)))
	}
	return withoutUsualSettings(job)
}

// ownJob is the inverse of recordOf. launcher is the reconcile program that starts the job, or "".
func (r record) ownJob() (job adapters.Job, launcher string) {
	noted := readDescription(r.description)
	job = r.plainJob(noted.Zone)
	job.Description, job.Workspace, job.Native.Inherit, job.NoAlert = noted.description, noted.workspace, noted.Inherit, noted.NoAlert
	if len(job.Command) == 0 {
		job.Alert, job.AlertOthers, job.AlertAfter = noted.Alert, noted.Others, noted.After
	}
	if !noted.Tools {
		job.Native.Tools = nil
	}
	return unwrapExec(job)
}

func payloadKind(job adapters.Job) string {
	switch {
	case job.Native.Event != "":
		return eventPayload
	case job.Native.Script != "":
		return scriptPayload
	case job.Prompt != "":
		return promptPayload
	}
	return commandPayload
}

// agentOf returns the agent that runs a job, or "" for the gateway's default one.
func agentOf(job adapters.Job) string {
	if job.Native.Agent == adapters.DefaultAgent {
		return ""
	}
	_, agent, _ := splitKey(job.Key)
	return cmp.Or(job.Native.Agent, agent)
}

// usualSession is the session of a job that names none.
func usualSession(job adapters.Job) string {
	if job.Native.Event != "" {
		return mainSession
	}
	return isolatedSession
}

// withoutUsualSettings empties the settings that say what the job would get anyway.
func withoutUsualSettings(job adapters.Job) adapters.Job {
	if _, agent, _ := splitKey(job.Key); job.Native.Agent == agent {
		job.Native.Agent = ""
	}
	if job.Native.Session == usualSession(job) {
		job.Native.Session = ""
	}
	if job.Native.Wake == wakeNow {
		job.Native.Wake = ""
	}
	return job
}

// isLastChat reports whether the gateway would complete a destination from the chat that was used last.
func isLastChat(to adapters.Delivery) bool {
	return to.Channel == "" || to.Channel == adapters.LastChannel || to.To == ""
}
