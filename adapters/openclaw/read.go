package openclaw

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/secret"
	"keeptime/internal/base/text"
)

// storedJob is a job as the gateway lists it, after any edit by hand.
type storedJob struct {
	ID             string          `json:"id"`
	ConfigRevision string          `json:"configRevision"`
	DeclarationKey string          `json:"declarationKey"`
	Name           string          `json:"name"`
	DisplayName    string          `json:"displayName"`
	Description    string          `json:"description"`
	AgentID        string          `json:"agentId"`
	Enabled        bool            `json:"enabled"`
	SessionTarget  string          `json:"sessionTarget"`
	SessionKey     string          `json:"sessionKey"`
	WakeMode       string          `json:"wakeMode"`
	DeleteAfterRun bool            `json:"deleteAfterRun"`
	Trigger        trigger         `json:"trigger"`
	Pacing         pacing          `json:"pacing"`
	FailureAlert   json.RawMessage `json:"failureAlert"`
	Schedule       schedule        `json:"schedule"`
	Payload        storedPayload   `json:"payload"`
	Delivery       storedDelivery  `json:"delivery"`
	State          storedState     `json:"state"`
}

type storedPayload struct {
	Kind           string            `json:"kind"`
	Argv           []string          `json:"argv"`
	Cwd            string            `json:"cwd"`
	Env            map[string]string `json:"env"`
	Message        string            `json:"message"`
	Model          string            `json:"model"`
	TimeoutSeconds *float64          `json:"timeoutSeconds"`
	ToolsAllow     []string          `json:"toolsAllow"`
	Text           string            `json:"text"`
	Script         string            `json:"script"`
	ToolBudget     int               `json:"toolBudget"`
	extras
}

type storedDelivery struct {
	Mode                  string          `json:"mode"`
	Channel               string          `json:"channel"`
	To                    string          `json:"to"`
	AccountID             string          `json:"accountId"`
	ThreadID              json.RawMessage `json:"threadId"` // a string or a number
	BestEffort            bool            `json:"bestEffort"`
	FailureDestination    present         `json:"failureDestination"`
	CompletionDestination completion      `json:"completionDestination"`
}

// present records only whether a setting is on. Its value is dropped because it may name a private destination.
type present bool

func (p *present) UnmarshalJSON(value []byte) error {
	*p = string(value) != "null" && string(value) != "false"
	return nil
}

// job converts the gateway's form of a job into Keeptime's, apart from what the description records.
func (s storedJob) job() adapters.Job {
	job := adapters.Job{
		Key: s.DeclarationKey, Disabled: !s.Enabled, Native: s.native(),
		Command: declaredArgv(s.Payload.Argv), Dir: s.Payload.Cwd, Stdin: s.Payload.Input,
		Prompt: s.Payload.Message, Model: s.Payload.Model,
	}
	if len(s.Payload.Env) > 0 {
		job.Env = s.Payload.Env
	}
	if seconds := s.Payload.TimeoutSeconds; seconds != nil {
		job.Timeout = time.Duration(*seconds * float64(time.Second))
		job.Unlimited = *seconds == 0
	}
	if d := s.Delivery; d.Mode == announce {
		job.Delivery = adapters.Delivery{Channel: cmp.Or(d.Channel, adapters.LastChannel), To: d.To, Account: d.AccountID}
		job.Native.LastChat = isLastChat(job.Delivery)
	}
	return withoutUsualSettings(job)
}

// installed converts one of our jobs.
func (s storedJob) installed(reconcile string, private secret.List) adapters.Installed {
	job := s.job()
	noted := readDescription(s.Description, &job)
	s.Schedule.readInto(&job, noted.Zone)
	if !noted.Tools {
		job.Native.Tools = nil
	}
	deviations := append(s.wrongValues(job, private), s.extraSettings()...)
	return unwrapExec(adapters.Installed{Job: job, ID: s.ID, Revision: s.ConfigRevision, Deviations: deviations}, reconcile)
}

// wrongValues lists the settings that Keeptime writes, that Job has no field for, and that have another value now.
func (s storedJob) wrongValues(job adapters.Job, private secret.List) []adapters.Difference {
	var found []adapters.Difference
	printable := func(value string) string { return text.Shorten(private.Line(cmp.Or(value, "unset")), 80) }
	expect := func(field, got, want string) {
		if got != want {
			found = append(found, adapters.Difference{Field: field, Old: printable(got), New: want})
		}
	}
	_, _, name := splitKey(s.DeclarationKey)
	expect("name", s.Name, name)
	if s.Description != description(job) {
		expect("description", "edited", "the workspace")
	}
	if job.Cron == "" {
		expect("schedule kind", s.Schedule.Kind, "cron, every or at")
	}
	if s.Schedule.Kind == cronSchedule && s.Schedule.StaggerMS == nil {
		expect("stagger", "default", "0s")
	}
	if kind := s.Payload.Kind; !slices.Contains([]string{commandPayload, promptPayload, eventPayload, scriptPayload}, kind) {
		expect("kind", kind, "command, prompt, event or script")
	}
	// The gateway keeps no delivery for a job in the main session that has none.
	if s.Delivery.Mode == "" && s.SessionTarget != mainSession {
		expect("delivery mode", "", "announce, webhook or none")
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
	add("trigger once", present(s.Trigger.Once))
	add("unused destination", s.Delivery.Mode == noDelivery && s.Delivery.To != "")
	add("failure destination", s.Delivery.FailureDestination)
	return found
}
