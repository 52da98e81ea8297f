package openclaw

import (
	"encoding/json"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
)

// Values of the gateway's job fields.
const (
	cronSchedule    = "cron"
	isolatedSession = "isolated"
	wakeNow         = "now"
	commandPayload  = "command"
	promptPayload   = "agentTurn"
	announce        = "announce"
	noDelivery      = "none"
)

// definition is what cron.add and cron.update have in common.
type definition struct {
	Name           string   `json:"name"`
	Description    string   `json:"description"`
	AgentID        string   `json:"agentId"`
	Enabled        bool     `json:"enabled"`
	Schedule       schedule `json:"schedule"`
	SessionTarget  string   `json:"sessionTarget"`
	WakeMode       string   `json:"wakeMode"`
	Payload        payload  `json:"payload"`
	Delivery       delivery `json:"delivery"`
	FailureAlert   bool     `json:"failureAlert"` // always false: an alert could reach the owner at any hour
	DeleteAfterRun bool     `json:"deleteAfterRun"`
}

type schedule struct {
	Kind      string `json:"kind"`
	Expr      string `json:"expr,omitempty"`
	TZ        string `json:"tz,omitempty"`
	StaggerMS *int64 `json:"staggerMs,omitempty"` // a random delay; if omitted, up to five minutes for an hourly job
	EveryMS   int64  `json:"everyMs,omitempty"`
}

type payload struct {
	Kind           string            `json:"kind"`
	Argv           []string          `json:"argv,omitempty"`
	Cwd            string            `json:"cwd,omitempty"`
	Env            map[string]string `json:"env,omitzero"` // an update replaces the whole map
	Message        string            `json:"message,omitempty"`
	Model          optional[string]  `json:"model,omitzero"`
	TimeoutSeconds optional[int64]   `json:"timeoutSeconds,omitzero"`
}

type delivery struct {
	Mode                  string           `json:"mode"`
	Channel               optional[string] `json:"channel,omitzero"`
	To                    optional[string] `json:"to,omitzero"`
	AccountID             optional[string] `json:"accountId,omitzero"`
	BestEffort            bool             `json:"bestEffort"`
	ThreadID              optional[string] `json:"threadId,omitzero"`
	FailureDestination    optional[string] `json:"failureDestination,omitzero"`
	CompletionDestination optional[string] `json:"completionDestination,omitzero"`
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

// addition is the parameters of cron.add.
type addition struct {
	definition
	DeclarationKey string `json:"declarationKey"`
}

func (h *Host) newJob(job adapters.Job) addition { return addition{h.define(job, false), job.Key} }

// replacement is a patch that leaves nothing of the old definition.
type replacement struct {
	definition
	DisplayName *string `json:"displayName"`
	SessionKey  *string `json:"sessionKey"`
	Trigger     *string `json:"trigger"`
	Pacing      *string `json:"pacing"`
}

func (h *Host) replaceWith(job adapters.Job) replacement {
	return replacement{definition: h.define(job, true)}
}

// define converts a job into the gateway's form, for cron.update if forUpdate is set and otherwise for cron.add.
func (h *Host) define(job adapters.Job, forUpdate bool) definition {
	field := func(value string) optional[string] { return optional[string]{value, forUpdate} }
	_, agent, name := splitKey(job.Key)
	d := definition{
		Name: name, Description: description(job), AgentID: agent, Enabled: !job.Disabled,
		Schedule:      schedule{Kind: cronSchedule, Expr: job.Cron, TZ: job.Zone, StaggerMS: new(int64)},
		SessionTarget: isolatedSession, WakeMode: wakeNow,
		Payload: payload{Kind: promptPayload, Message: job.Prompt, Model: field(job.Model)},
		Delivery: delivery{
			Mode: noDelivery, Channel: field(job.Delivery.Channel), To: field(job.Delivery.To),
			AccountID: field(job.Delivery.Account),
			ThreadID:  field(""), FailureDestination: field(""), CompletionDestination: field(""),
		},
	}
	if job.Prompt == "" {
		d.Payload = payload{Kind: commandPayload, Argv: storedArgv(job.Command), Cwd: job.Dir, Env: job.Env}
		if usesExec(job) {
			d.Payload.Argv = storedArgv(execArgv(h.reconcile, job))
			d.Payload.Cwd = protectSpaces(job.Workspace)
		}
		if forUpdate && job.Env == nil {
			d.Payload.Env = map[string]string{}
		}
	}
	d.Payload.TimeoutSeconds = optional[int64]{int64(timeLimit(job) / time.Second), forUpdate}
	if job.Delivery.Channel != "" {
		d.Delivery.Mode = announce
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
	if job.Prompt != "" {
		otherKind = payload{Kind: commandPayload, Argv: []string{"false"}}
	}
	return reset{
		Enabled: true, Schedule: schedule{Kind: "every", EveryMS: century.Milliseconds()}, SessionTarget: isolatedSession,
		Payload: otherKind, Delivery: h.define(adapters.Job{}, true).Delivery,
	}
}
