package openclaw

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
)

// storedJob is one of our jobs as the gateway lists it, after any edit by hand.
type storedJob struct {
	ID             string  `json:"id"`
	ConfigRevision string  `json:"configRevision"`
	DeclarationKey string  `json:"declarationKey"`
	Name           string  `json:"name"`
	DisplayName    string  `json:"displayName"`
	Description    string  `json:"description"`
	AgentID        string  `json:"agentId"`
	Enabled        bool    `json:"enabled"`
	SessionTarget  string  `json:"sessionTarget"`
	SessionKey     present `json:"sessionKey"`
	WakeMode       string  `json:"wakeMode"`
	DeleteAfterRun present `json:"deleteAfterRun"`
	Trigger        present `json:"trigger"`
	Pacing         present `json:"pacing"`
	// FailureAlert is false, a policy, or absent for the gateway's default policy.
	FailureAlert json.RawMessage `json:"failureAlert"`
	Schedule     schedule        `json:"schedule"`
	Payload      storedPayload   `json:"payload"`
	Delivery     storedDelivery  `json:"delivery"`
	State        storedState     `json:"state"`
}

type storedPayload struct {
	Kind            string            `json:"kind"`
	Argv            []string          `json:"argv"`
	Cwd             string            `json:"cwd"`
	Env             map[string]string `json:"env"`
	Message         string            `json:"message"`
	Model           string            `json:"model"`
	TimeoutSeconds  *float64          `json:"timeoutSeconds"`
	Input           present           `json:"input"`
	NoOutputTimeout present           `json:"noOutputTimeoutSeconds"`
	OutputMaxBytes  present           `json:"outputMaxBytes"`
	Fallbacks       present           `json:"fallbacks"`
	Thinking        present           `json:"thinking"`
	LightContext    present           `json:"lightContext"`
	UnsafeContent   present           `json:"allowUnsafeExternalContent"`
}

type storedDelivery struct {
	Mode                  string  `json:"mode"`
	Channel               string  `json:"channel"`
	To                    string  `json:"to"`
	AccountID             string  `json:"accountId"`
	ThreadID              present `json:"threadId"`
	BestEffort            present `json:"bestEffort"`
	FailureDestination    present `json:"failureDestination"`
	CompletionDestination present `json:"completionDestination"`
}

// present records only whether a setting is on. Its value is dropped because it may name a private destination.
type present bool

func (p *present) UnmarshalJSON(value []byte) error {
	*p = string(value) != "null" && string(value) != "false"
	return nil
}

// installed converts the gateway's form of a job into Keeptime's.
func (s storedJob) installed(reconcile string, private secrets) adapters.Installed {
	workspace, alert := readDescription(s.Description)
	job := adapters.Job{
		Key: s.DeclarationKey, Workspace: workspace, Cron: s.Schedule.Expr, Zone: s.Schedule.TZ,
		Command: declaredArgv(s.Payload.Argv), Dir: s.Payload.Cwd, Prompt: s.Payload.Message, Model: s.Payload.Model,
		Disabled: !s.Enabled,
	}
	if job.Prompt != "" {
		job.Supervision = adapters.Supervision{Alert: alert.Alert, AlertAfter: alert.After}
	}
	if len(s.Payload.Env) > 0 {
		job.Env = s.Payload.Env
	}
	if seconds := s.Payload.TimeoutSeconds; seconds != nil {
		job.Timeout = time.Duration(*seconds * float64(time.Second))
	}
	if d := s.Delivery; d.Mode == announce {
		job.Delivery = adapters.Delivery{Channel: cmp.Or(d.Channel, "last"), To: d.To, Account: d.AccountID}
	}
	deviations := append(s.wrongValues(job, private), s.extraSettings()...)
	return unwrapExec(adapters.Installed{Job: job, ID: s.ID, Revision: s.ConfigRevision, Deviations: deviations}, reconcile)
}

// wrongValues lists the settings that Keeptime writes, that Job has no field for, and that have another value now.
func (s storedJob) wrongValues(job adapters.Job, private secrets) []adapters.Difference {
	var found []adapters.Difference
	printable := func(value string) string { return text.Shorten(private.line(cmp.Or(value, "unset")), 80) }
	expect := func(field, got, want string) {
		if got != want {
			found = append(found, adapters.Difference{Field: field, Old: printable(got), New: want})
		}
	}
	_, agent, name := splitKey(s.DeclarationKey)
	expect("name", s.Name, name)
	expect("agent", s.AgentID, agent)
	if s.Description != description(job) {
		expect("description", "edited", "the workspace")
	}
	session, _, _ := strings.Cut(s.SessionTarget, ":") // drop the session's id, which can name a chat
	expect("session", session, isolatedSession)
	expect("wake mode", s.WakeMode, wakeNow)
	expect("schedule kind", s.Schedule.Kind, cronSchedule)
	if stagger := s.Schedule.StaggerMS; stagger != nil {
		expect("stagger", text.Duration(time.Duration(*stagger)*time.Millisecond), "0s")
	} else if s.Schedule.Kind == cronSchedule {
		expect("stagger", "default", "0s")
	}
	if kind := s.Payload.Kind; kind != commandPayload && kind != promptPayload {
		expect("kind", kind, "command or prompt")
	}
	if seconds := s.Payload.TimeoutSeconds; seconds != nil && *seconds == 0 {
		expect("time limit", "off", "on")
	}
	if mode := s.Delivery.Mode; mode != announce && mode != noDelivery {
		expect("delivery mode", mode, "announce or none")
	}
	if string(s.FailureAlert) != "false" {
		expect("failure alert", "on", "off")
	}
	if disabled := s.State.AutoDisabled; disabled != nil {
		// The gateway clears this mark only when the job is enabled. A reset does that even if the job is to stay disabled.
		found = append(found, adapters.Difference{Field: "auto-disabled", Old: printable(disabled.Reason), New: "no", NeedsReset: true})
	}
	return found
}

// extraSettings lists the settings that Keeptime never turns on, and that are on.
func (s storedJob) extraSettings() []adapters.Difference {
	var found []adapters.Difference
	add := func(field string, set present) {
		if set {
			found = append(found, adapters.Difference{Field: field, Old: "set", New: "unset"})
		}
	}
	// An update merges into the old payload, so only a reset removes a setting from it.
	addPayload := func(field string, set present) {
		if set {
			found = append(found, adapters.Difference{Field: "payload " + field, Old: "set", New: "unset", NeedsReset: true})
		}
	}
	add("display name", s.DisplayName != "")
	add("session key", s.SessionKey)
	add("delete after run", s.DeleteAfterRun)
	add("trigger", s.Trigger)
	add("pacing", s.Pacing)
	addPayload("input", s.Payload.Input)
	addPayload("no-output timeout", s.Payload.NoOutputTimeout)
	addPayload("output limit", s.Payload.OutputMaxBytes)
	addPayload("fallbacks", s.Payload.Fallbacks)
	addPayload("thinking", s.Payload.Thinking)
	addPayload("light context", s.Payload.LightContext)
	addPayload("unsafe content", s.Payload.UnsafeContent)
	add("unused destination", s.Delivery.Mode == noDelivery && s.Delivery.To != "")
	add("delivery thread", s.Delivery.ThreadID)
	add("best-effort delivery", s.Delivery.BestEffort)
	add("failure destination", s.Delivery.FailureDestination)
	add("completion webhook", s.Delivery.CompletionDestination)
	return found
}
