package openclaw

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"keeptime/adapters"
	"keeptime/internal/base/jsontree"
)

// Values of the gateway's job fields.
const (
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

// record is a job's settings as the gateway holds them. Most have a place in job, which keeps them in the gateway's
// spelling. convert.go turns a record into a declared job, and back.
type record struct {
	job adapters.Job

	name, description string
	enabled           bool
	schedule          schedule
	kind              string   // of the payload
	timeout           *float64 // in seconds; 0 is none, and nil the gateway's default
	noOutputTimeout   float64  // in seconds
	deliveryMode      string
	completionMode    string // webhook, for one that is called beside a delivery to a chat
	alert             alertSwitch
	alertCooldownMS   *int64

	// Keeptime never sets these two, and an update clears them.
	triggerOnce        bool
	failureDestination json.RawMessage
}

// field ties a path in the gateway's JSON to its place in a record.
type field struct {
	path   string
	target any // a pointer to decode into; nil for an object whose parts are listed one by one
	traits traits
}

type traits int

const (
	always  traits = 1 << iota // it is written even if it is zero
	byNull                     // an update keeps the old value, unless it sends null
	byReset                    // an update cannot remove it, unless the payload changes its kind
	public                     // its text may be shown in a plan
)

// fields is the one list of a job's settings on the gateway. Writing, reading, updating and comparing all follow it.
func (r *record) fields() []field {
	job, n, alert := &r.job, &r.job.Native, &r.job.Native.FailureAlert
	// The gateway refuses even a null for a field that this sort of job cannot have.
	byNullIf := func(applies bool) traits {
		if applies {
			return byNull
		}
		return 0
	}
	ofAlert := byNullIf(r.alert == alertCustom)
	return []field{
		{"declarationKey", &job.Key, 0},
		{"name", &r.name, always | public},
		{"displayName", &n.DisplayName, byNull},
		{"description", &r.description, always},
		{"agentId", &n.Agent, byNull},
		{"enabled", &r.enabled, always},
		{"schedule", &r.schedule, always | public},
		{"sessionTarget", &n.Session, always},
		{"sessionKey", &n.SessionKey, byNull},
		{"wakeMode", &n.Wake, always},
		{"deleteAfterRun", &n.DeleteAfterRun, always},

		{"trigger", nil, byNull},
		{"trigger.script", &n.Trigger, 0},
		{"trigger.once", &r.triggerOnce, 0},
		{"pacing", nil, byNull},
		{"pacing.min", &n.PacingMin, 0},
		{"pacing.max", &n.PacingMax, 0},

		{"payload.kind", &r.kind, always | public},
		{"payload.argv", &job.Command, 0},
		{"payload.cwd", &job.Dir, byReset | public},
		{"payload.env", &job.Env, 0},
		{"payload.input", &job.Stdin, byReset},
		{"payload.outputMaxBytes", &n.OutputLimit, byReset},
		{"payload.noOutputTimeoutSeconds", &r.noOutputTimeout, byReset},
		{"payload.message", &job.Prompt, 0},
		{"payload.model", &job.Model, byNullIf(r.kind == promptPayload)},
		{"payload.fallbacks", &n.Fallbacks, byReset},
		{"payload.thinking", &n.Thinking, byReset},
		{"payload.lightContext", &n.LightContext, byReset},
		{"payload.allowUnsafeExternalContent", &n.UnsafeContent, byReset},
		{"payload.text", &n.Event, 0},
		{"payload.script", &n.Script, 0},
		{"payload.toolBudget", &n.ToolBudget, 0},
		{"payload.timeoutSeconds", &r.timeout, byNullIf(r.kind != eventPayload)},
		{"payload.toolsAllow", &n.Tools, 0}, // never removed, so that a repair cannot widen what an agent may do

		{"delivery.mode", &r.deliveryMode, always | public},
		{"delivery.channel", &job.Delivery.Channel, byNull | public},
		{"delivery.to", &job.Delivery.To, byNull},
		{"delivery.accountId", &job.Delivery.Account, byNull | public},
		{"delivery.threadId", &n.Thread, byNull},
		{"delivery.bestEffort", &n.BestEffort, always},
		{"delivery.failureDestination", &r.failureDestination, byNull},
		{"delivery.completionDestination", nil, byNull},
		{"delivery.completionDestination.mode", &r.completionMode, 0},
		{"delivery.completionDestination.to", &n.Webhook, 0},

		{"failureAlert", &r.alert, byNull},
		{"failureAlert.after", &alert.After, ofAlert},
		{"failureAlert.cooldownMs", &r.alertCooldownMS, ofAlert},
		{"failureAlert.includeSkipped", &alert.IncludeSkipped, ofAlert},
		{"failureAlert.mode", &alert.Mode, ofAlert},
		{"failureAlert.channel", &alert.Channel, ofAlert},
		{"failureAlert.to", &alert.To, ofAlert},
		{"failureAlert.accountId", &alert.Account, ofAlert},
	}
}

// alertSwitch is the gateway's own alert for a job that keeps failing: nothing for its default, false, or an object.
type alertSwitch int

const (
	alertDefault alertSwitch = iota
	alertOff
	alertCustom
)

func (a alertSwitch) MarshalJSON() ([]byte, error) {
	return []byte([...]string{alertDefault: "null", alertOff: "false", alertCustom: "{}"}[a]), nil
}

func (a *alertSwitch) UnmarshalJSON(value []byte) error {
	switch value[0] {
	case 'f':
		*a = alertOff
	case '{':
		*a = alertCustom
	}
	return nil
}

// decode reads every field that it can, and reports the others.
func (r *record) decode(stored jsontree.Object) error {
	if thread, ok := jsontree.Get(stored, "delivery.threadId").(json.Number); ok { // 7 and "7" are one thread
		jsontree.Set(stored, "delivery.threadId", thread.String())
	}
	var problems []error
	for _, f := range r.fields() {
		if value := jsontree.Get(stored, f.path); value != nil && f.target != nil && jsontree.Convert(value, f.target) != nil {
			problems = append(problems, fmt.Errorf("its %s has an unknown form", f.path))
		}
	}
	if r.deliveryMode == "" && r.job.Native.Session == mainSession { // there the gateway does not keep "none"
		r.deliveryMode = noDelivery
	}
	return errors.Join(problems...)
}

// encode returns the parameters of cron.add.
func (r record) encode() jsontree.Object { return jsontree.Of(r.settings()) }

// settings returns the fields that are written, as pointers that have yet to be encoded.
func (r record) settings() jsontree.Object {
	settings := jsontree.Object{}
	for _, f := range r.fields() {
		if f.target != nil && (f.traits&always != 0 || !reflect.ValueOf(f.target).Elem().IsZero()) {
			jsontree.Set(settings, f.path, f.target)
		}
	}
	return settings
}

// replacement returns the patch for cron.update that leaves nothing of the old settings but those that need a reset.
func (r record) replacement() jsontree.Object {
	patch := r.encode()
	delete(patch, "declarationKey") // it cannot change
	for _, f := range r.fields() {
		if f.traits&byNull != 0 && jsontree.Get(patch, f.path) == nil {
			jsontree.Set(patch, f.path, nil)
		}
	}
	if r.kind == commandPayload && r.job.Env == nil {
		jsontree.Set(patch, "payload.env", jsontree.Object{})
	}
	return patch
}

// needsResetFrom reports whether the replacement would leave a part of the old payload in place.
func (r record) needsResetFrom(old record) bool {
	before, after := old.encode(), r.encode()
	return old.kind == r.kind && slices.ContainsFunc(r.fields(), func(f field) bool {
		return f.traits&byReset != 0 && jsontree.Get(before, f.path) != nil && jsontree.Get(after, f.path) == nil
	})
}
