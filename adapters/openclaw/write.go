package openclaw

import (
	"cmp"
	"encoding/json"
	"reflect"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
)

// Values of the gateway's job fields.
const (
	cronSchedule    = "cron"
	onceSchedule    = "at"
	everySchedule   = "every"
	mainSession     = "main"
	isolatedSession = "isolated"
	wakeNow         = "now"
	commandPayload  = "command"
	promptPayload   = "agentTurn"
	eventPayload    = "systemEvent"
	scriptPayload   = "script"
	webhook         = "webhook"
	announce        = "announce"
	noDelivery      = "none"
)

// definition is what cron.add and cron.update have in common.
type definition struct {
	Name           string           `json:"name"`
	Description    string           `json:"description"`
	AgentID        optional[string] `json:"agentId,omitzero"`
	Enabled        bool             `json:"enabled"`
	Schedule       schedule         `json:"schedule"`
	SessionTarget  string           `json:"sessionTarget"`
	WakeMode       string           `json:"wakeMode"`
	Payload        payload          `json:"payload"`
	Delivery       delivery         `json:"delivery"`
	FailureAlert   failureAlert     `json:"failureAlert,omitzero"`
	DeleteAfterRun bool             `json:"deleteAfterRun"`

	DisplayName optional[string]  `json:"displayName,omitzero"`
	SessionKey  optional[string]  `json:"sessionKey,omitzero"`
	Trigger     optional[trigger] `json:"trigger,omitzero"`
	Pacing      optional[pacing]  `json:"pacing,omitzero"`
}

type payload struct {
	Kind           string            `json:"kind"`
	Argv           []string          `json:"argv,omitempty"`
	Cwd            string            `json:"cwd,omitempty"`
	Env            map[string]string `json:"env,omitzero"` // an update replaces the whole map
	Message        string            `json:"message,omitempty"`
	Model          optional[string]  `json:"model,omitzero"`
	TimeoutSeconds optional[*int64]  `json:"timeoutSeconds,omitzero"`
	ToolsAllow     []string          `json:"toolsAllow,omitzero"` // if omitted, an update keeps the old list, even for another kind
	Text           string            `json:"text,omitempty"`
	Script         string            `json:"script,omitempty"`
	ToolBudget     int               `json:"toolBudget,omitempty"`
	extras
}

// extras are the parts of a payload that an update can set, and that only a reset removes.
type extras struct {
	Input           string   `json:"input,omitempty"`
	NoOutputTimeout float64  `json:"noOutputTimeoutSeconds,omitempty"`
	OutputMaxBytes  int      `json:"outputMaxBytes,omitempty"`
	Fallbacks       []string `json:"fallbacks,omitzero"`
	Thinking        string   `json:"thinking,omitempty"`
	LightContext    bool     `json:"lightContext,omitempty"`
	UnsafeContent   bool     `json:"allowUnsafeExternalContent,omitempty"`
}

// lacksAnyOf reports whether old has a part that e does not.
func (e extras) lacksAnyOf(old extras) bool {
	before, after := reflect.ValueOf(old), reflect.ValueOf(e)
	for i := range before.NumField() {
		if !before.Field(i).IsZero() && after.Field(i).IsZero() {
			return true
		}
	}
	return false
}

type delivery struct {
	Mode                  string               `json:"mode"`
	Channel               optional[string]     `json:"channel,omitzero"`
	To                    optional[string]     `json:"to,omitzero"`
	AccountID             optional[string]     `json:"accountId,omitzero"`
	BestEffort            bool                 `json:"bestEffort"`
	ThreadID              optional[string]     `json:"threadId,omitzero"`
	FailureDestination    optional[string]     `json:"failureDestination,omitzero"`
	CompletionDestination optional[completion] `json:"completionDestination,omitzero"`
}

// optional is a field that may have no value. An empty one is omitted for cron.add. For cron.update it is sent as
// null, because an update keeps the old value of an omitted field.
type optional[T comparable] struct {
	value     T
	forUpdate bool
}

func (o optional[T]) MarshalJSON() ([]byte, error) {
	var none T
	if o.value == none {
		return []byte("null"), nil
	}
	return json.Marshal(o.value)
}

func (o *optional[T]) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &o.value) }

// addition is the parameters of cron.add.
type addition struct {
	definition
	DeclarationKey string `json:"declarationKey"`
}

func (h *Host) newJob(job adapters.Job) addition { return addition{h.define(job, false), job.Key} }

// replaceWith returns a patch that leaves nothing of the old definition but its extras and its tools.
func (h *Host) replaceWith(job adapters.Job) definition { return h.define(job, true) }

// define converts a job into the gateway's form, for cron.update if forUpdate is set and otherwise for cron.add.
func (h *Host) define(job adapters.Job, forUpdate bool) definition {
	n := job.Native
	_, _, name := splitKey(job.Key)
	timing, _ := scheduleOf(job) // Normalize has refused a job that has none
	return definition{
		Name: name, Description: description(job), Enabled: !job.Disabled, Schedule: timing,
		SessionTarget: cmp.Or(n.Session, usualSession(job)), WakeMode: cmp.Or(n.Wake, wakeNow),
		DeleteAfterRun: n.DeleteAfterRun,
		Payload:        h.payloadOf(job, forUpdate),
		Delivery:       deliveryOf(job, forUpdate),
		FailureAlert:   failureAlert{n.FailureAlert, forUpdate},
		AgentID:        optional[string]{agentOf(job), forUpdate},
		DisplayName:    optional[string]{n.DisplayName, forUpdate},
		SessionKey:     optional[string]{n.SessionKey, forUpdate},
		Trigger:        optional[trigger]{trigger{Script: n.Trigger}, forUpdate},
		Pacing:         optional[pacing]{pacing{n.PacingMin, n.PacingMax}, forUpdate},
	}
}

func (h *Host) payloadOf(job adapters.Job, forUpdate bool) payload {
	n := job.Native
	p := payload{ToolsAllow: n.Tools, extras: extras{
		NoOutputTimeout: n.NoOutputTimeout.Seconds(), OutputMaxBytes: n.OutputLimit,
		Fallbacks: n.Fallbacks, Thinking: n.Thinking, LightContext: n.LightContext, UnsafeContent: n.UnsafeContent,
	}}
	switch {
	case n.Event != "":
		p.Kind, p.Text = eventPayload, n.Event
		return p
	case n.Script != "":
		p.Kind, p.Script, p.ToolBudget = scriptPayload, n.Script, n.ToolBudget
	case job.Prompt != "":
		p.Kind, p.Message = promptPayload, job.Prompt
		p.Model = optional[string]{job.Model, forUpdate}
	case usesExec(job):
		p.Kind, p.Env = commandPayload, job.Env
		p.Argv, p.Cwd = storedArgv(execArgv(h.reconcile, job)), startFolder(job)
	default:
		p.Kind, p.Env = commandPayload, job.Env
		p.Argv, p.Cwd, p.Input = storedArgv(job.Command), job.Dir, job.Stdin
	}
	if forUpdate && p.Kind == commandPayload && p.Env == nil {
		p.Env = map[string]string{}
	}
	p.TimeoutSeconds.forUpdate = forUpdate
	if limit := timeLimit(job); limit > 0 || job.Unlimited {
		p.TimeoutSeconds.value = new(int64(limit / time.Second))
	}
	return p
}

func deliveryOf(job adapters.Job, forUpdate bool) delivery {
	field := func(value string) optional[string] { return optional[string]{value, forUpdate} }
	to, n := job.Delivery, job.Native
	d := delivery{
		Mode: noDelivery, Channel: field(to.Channel), To: field(to.To), AccountID: field(to.Account),
		BestEffort: n.BestEffort, ThreadID: field(n.Thread), FailureDestination: field(""),
	}
	d.CompletionDestination.forUpdate = forUpdate
	switch {
	case to.Channel != "" && n.Webhook != "":
		d.Mode = announce
		d.CompletionDestination.value = completion{Mode: webhook, To: n.Webhook}
	case to.Channel != "":
		d.Mode = announce
	case n.Webhook != "":
		d.Mode, d.To = webhook, field(n.Webhook)
	}
	return d
}

// reset is a temporary patch that clears what a replacement cannot. It switches the payload to the other kind, which
// is the only way to drop its cwd, input and similar settings. It enables the job, which is the only way to drop the
// mark of an automatic disabling. Its schedule is once a century, so the job does not run in the meantime.
type reset struct {
	Enabled       bool     `json:"enabled"`
	Schedule      schedule `json:"schedule"`
	SessionTarget string   `json:"sessionTarget"`
	Payload       payload  `json:"payload"`
	// These are cleared too: the old values might be invalid for the new payload, and the gateway would refuse.
	Delivery delivery `json:"delivery"`
	Trigger  *string  `json:"trigger"`
}

// resetBefore returns the reset to apply before the job's new definition.
func (h *Host) resetBefore(job adapters.Job) reset {
	const century = 100 * 365 * text.Day
	otherKind := payload{Kind: promptPayload, Message: "Keeptime is updating this job. Reply NO_REPLY."}
	if len(job.Command) == 0 {
		otherKind = payload{Kind: commandPayload, Argv: []string{"false"}}
	}
	return reset{
		Enabled: true, Schedule: schedule{Kind: everySchedule, EveryMS: century.Milliseconds()}, SessionTarget: isolatedSession,
		Payload: otherKind, Delivery: deliveryOf(adapters.Job{}, true),
	}
}
