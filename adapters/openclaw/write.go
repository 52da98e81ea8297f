package openclaw

import (
	"encoding/json"
	"strconv"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
)

// The gateway's words for what Keeptime writes.
const (
	cronSchedule    = "cron"
	isolatedSession = "isolated"
	wakeNow         = "now"
	commandPayload  = "command"
	promptPayload   = "agentTurn"
	announce        = "announce"
	noDelivery      = "none"
)

const descriptionPrefix = "Managed by Keeptime from "

// description records the workspace in quotes, which keep any path exact.
func description(workspace string) string { return descriptionPrefix + strconv.Quote(workspace) }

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
	FailureAlert   bool     `json:"failureAlert"` // never: an alert would reach the owner at any hour
	DeleteAfterRun bool     `json:"deleteAfterRun"`
}

type schedule struct {
	Kind      string `json:"kind"`
	Expr      string `json:"expr,omitempty"`
	TZ        string `json:"tz,omitempty"`
	StaggerMS *int64 `json:"staggerMs,omitempty"` // left out, it is five minutes for an hourly job
	EveryMS   int64  `json:"everyMs,omitempty"`
}

type payload struct {
	Kind           string            `json:"kind"`
	Argv           []string          `json:"argv,omitempty"`
	Cwd            string            `json:"cwd,omitempty"`
	Env            map[string]string `json:"env,omitzero"` // replaced whole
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

// optional is a field that, when it has no value, cron.add wants left out and cron.update wants null. An update
// keeps whatever it leaves out.
type optional[T comparable] struct {
	value    T
	clearing bool
}

func (o optional[T]) MarshalJSON() ([]byte, error) {
	var none T
	if o.value == none {
		return []byte("null"), nil
	}
	return json.Marshal(o.value)
}

type addition struct {
	definition
	DeclarationKey string `json:"declarationKey"`
}

func newJob(job adapters.Job) addition { return addition{define(job, false), job.Key} }

// replacement is a patch that leaves nothing of the old definition.
type replacement struct {
	definition
	DisplayName *string `json:"displayName"`
	SessionKey  *string `json:"sessionKey"`
	Trigger     *string `json:"trigger"`
	Pacing      *string `json:"pacing"`
}

func replaceWith(job adapters.Job) replacement { return replacement{definition: define(job, true)} }

func define(job adapters.Job, clearing bool) definition {
	field := func(value string) optional[string] { return optional[string]{value, clearing} }
	_, agent, name := splitKey(job.Key)
	d := definition{
		Name: name, Description: description(job.Workspace), AgentID: agent, Enabled: !job.Disabled,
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
		if clearing && job.Env == nil {
			d.Payload.Env = map[string]string{}
		}
	}
	d.Payload.TimeoutSeconds = optional[int64]{int64(job.Timeout / time.Second), clearing}
	if job.Delivery.Channel != "" {
		d.Delivery.Mode = announce
	}
	return d
}

// parking is a patch that clears what a replacement cannot. Only a change of kind drops a payload's cwd, input and
// the like, and only enabling drops the record of an automatic disabling. A parked job is never due.
type parking struct {
	Enabled       bool     `json:"enabled"`
	Schedule      schedule `json:"schedule"`
	SessionTarget string   `json:"sessionTarget"`
	Payload       payload  `json:"payload"`
	// The old delivery or trigger might no longer be valid, and would fail the patch.
	Delivery delivery `json:"delivery"`
	Trigger  *string  `json:"trigger"`
}

func parkBefore(job adapters.Job) parking {
	const century = 100 * 365 * text.Day
	otherKind := payload{Kind: promptPayload, Message: "Keeptime is updating this job. Reply NO_REPLY."}
	if job.Prompt != "" {
		otherKind = payload{Kind: commandPayload, Argv: []string{"false"}}
	}
	return parking{
		Enabled: true, Schedule: schedule{Kind: "every", EveryMS: century.Milliseconds()}, SessionTarget: isolatedSession,
		Payload: otherKind, Delivery: define(adapters.Job{}, true).Delivery,
	}
}
