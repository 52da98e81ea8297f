package openclaw

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
)

// The deviations that only parking the job clears.
const (
	autoDisabledField  = "auto-disabled"
	payloadFieldPrefix = "payload "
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

// present says whether a setting is in force. Its value, which may name a destination, is not kept.
type present bool

func (p *present) UnmarshalJSON(value []byte) error {
	*p = string(value) != "null" && string(value) != "false"
	return nil
}

func (s storedJob) installed(private secrets) adapters.Installed {
	job := adapters.Job{
		Key: s.DeclarationKey, Workspace: s.workspace(), Cron: s.Schedule.Expr, Zone: s.Schedule.TZ,
		Command: declaredArgv(s.Payload.Argv), Dir: s.Payload.Cwd, Prompt: s.Payload.Message, Model: s.Payload.Model,
		Disabled: !s.Enabled,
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
	deviations := append(s.wrongValues(private), s.extraSettings()...)
	return adapters.Installed{Job: job, ID: s.ID, Revision: s.ConfigRevision, Deviations: deviations}
}

// workspace is "" if the description was edited.
func (s storedJob) workspace() string {
	quoted, ours := strings.CutPrefix(s.Description, descriptionPrefix)
	quoted, err := strconv.QuotedPrefix(quoted)
	if !ours || err != nil {
		return ""
	}
	workspace, _ := strconv.Unquote(quoted)
	return workspace
}

func (s storedJob) wrongValues(private secrets) []adapters.Difference {
	var found []adapters.Difference
	expect := func(field, got, want string) {
		if got != want {
			got = text.Shorten(private.line(cmp.Or(got, "unset")), 80)
			found = append(found, adapters.Difference{Field: field, Old: got, New: want})
		}
	}
	_, agent, name := splitKey(s.DeclarationKey)
	expect("name", s.Name, name)
	expect("agent", s.AgentID, agent)
	if s.Description != description(s.workspace()) {
		expect("description", "edited", "the workspace")
	}
	session, _, _ := strings.Cut(s.SessionTarget, ":") // a session's id can name a chat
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
		expect(autoDisabledField, disabled.Reason, "no")
	}
	return found
}

func (s storedJob) extraSettings() []adapters.Difference {
	var found []adapters.Difference
	for _, setting := range []struct {
		field string
		set   present
	}{
		{"display name", s.DisplayName != ""},
		{"session key", s.SessionKey},
		{"delete after run", s.DeleteAfterRun},
		{"trigger", s.Trigger},
		{"pacing", s.Pacing},
		{payloadFieldPrefix + "input", s.Payload.Input},
		{payloadFieldPrefix + "no-output timeout", s.Payload.NoOutputTimeout},
		{payloadFieldPrefix + "output limit", s.Payload.OutputMaxBytes},
		{payloadFieldPrefix + "fallbacks", s.Payload.Fallbacks},
		{payloadFieldPrefix + "thinking", s.Payload.Thinking},
		{payloadFieldPrefix + "light context", s.Payload.LightContext},
		{payloadFieldPrefix + "unsafe content", s.Payload.UnsafeContent},
		{"unused destination", s.Delivery.Mode == noDelivery && s.Delivery.To != ""},
		{"delivery thread", s.Delivery.ThreadID},
		{"best-effort delivery", s.Delivery.BestEffort},
		{"failure destination", s.Delivery.FailureDestination},
		{"completion webhook", s.Delivery.CompletionDestination},
	} {
		if setting.set {
			found = append(found, adapters.Difference{Field: setting.field, Old: "set", New: "unset"})
		}
	}
	return found
}
