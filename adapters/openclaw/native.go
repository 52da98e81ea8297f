package openclaw

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
)

// The gateway stores these in a script that gives none, and lowers what is above its limits.
const (
	defaultScriptTimeout = 5 * time.Minute
	longestScriptTimeout = 15 * time.Minute
	defaultToolBudget    = 50
	largestToolBudget    = 200
)

type trigger struct {
	Script string `json:"script"`
	Once   bool   `json:"once,omitempty"`
}

type pacing struct {
	Min string `json:"min,omitempty"`
	Max string `json:"max,omitempty"`
}

// completion is a webhook that is called beside a delivery to a chat.
type completion struct {
	Mode string `json:"mode"`
	To   string `json:"to"`
}

// failureAlert is written as false for no alert, as nothing for the gateway's default, or as a policy. It is off
// unless a job asks for it, because it could reach the owner at any hour.
type failureAlert struct {
	alert     adapters.FailureAlert
	forUpdate bool
}

// alertPolicy is a custom failure alert. An empty field is left to the gateway's configuration.
type alertPolicy struct {
	After          optional[int]    `json:"after,omitzero"`
	CooldownMS     optional[*int64] `json:"cooldownMs,omitzero"`
	IncludeSkipped optional[*bool]  `json:"includeSkipped,omitzero"`
	Mode           optional[string] `json:"mode,omitzero"`
	Channel        optional[string] `json:"channel,omitzero"`
	To             optional[string] `json:"to,omitzero"`
	AccountID      optional[string] `json:"accountId,omitzero"`
}

func (f failureAlert) IsZero() bool { return f.alert.Default && !f.forUpdate }

func (f failureAlert) MarshalJSON() ([]byte, error) {
	alert := f.alert
	if alert.Default {
		return []byte("null"), nil
	}
	if !alert.Custom {
		return []byte("false"), nil
	}
	field := func(value string) optional[string] { return optional[string]{value, f.forUpdate} }
	policy := alertPolicy{
		After: optional[int]{alert.After, f.forUpdate}, IncludeSkipped: optional[*bool]{alert.IncludeSkipped, f.forUpdate},
		Mode: field(alert.Mode), Channel: field(alert.Channel), To: field(alert.To), AccountID: field(alert.Account),
	}
	policy.CooldownMS.forUpdate = f.forUpdate
	if alert.Cooldown != nil {
		policy.CooldownMS.value = new(alert.Cooldown.Milliseconds())
	}
	return json.Marshal(policy)
}

func readFailureAlert(stored json.RawMessage) adapters.FailureAlert {
	if string(stored) == "false" {
		return adapters.FailureAlert{}
	}
	var policy *alertPolicy
	if json.Unmarshal(stored, &policy) != nil || policy == nil {
		return adapters.FailureAlert{Default: true}
	}
	alert := adapters.FailureAlert{
		Custom: true, After: policy.After.value, IncludeSkipped: policy.IncludeSkipped.value, Mode: policy.Mode.value,
		Channel: policy.Channel.value, To: policy.To.value, Account: policy.AccountID.value,
	}
	if ms := policy.CooldownMS.value; ms != nil {
		alert.Cooldown = new(milliseconds(float64(*ms)))
	}
	return alert
}

func (s storedJob) native() adapters.Native {
	p, d := s.Payload, s.Delivery
	n := adapters.Native{
		Event: p.Text, Script: p.Script, ToolBudget: p.ToolBudget,
		Agent: cmp.Or(s.AgentID, adapters.DefaultAgent), Session: s.SessionTarget, SessionKey: s.SessionKey,
		Wake: s.WakeMode, DisplayName: s.DisplayName,
		Tools: p.ToolsAllow, Fallbacks: p.Fallbacks, Thinking: p.Thinking, LightContext: p.LightContext, UnsafeContent: p.UnsafeContent,
		OutputLimit: p.OutputMaxBytes, NoOutputTimeout: time.Duration(p.NoOutputTimeout * float64(time.Second)),
		Trigger: s.Trigger.Script, PacingMin: s.Pacing.Min, PacingMax: s.Pacing.Max, DeleteAfterRun: s.DeleteAfterRun,
		Webhook: d.CompletionDestination.To, BestEffort: d.BestEffort, FailureAlert: readFailureAlert(s.FailureAlert),
	}
	if json.Unmarshal(d.ThreadID, &n.Thread) != nil {
		n.Thread = string(d.ThreadID)
	}
	if d.Mode == webhook {
		n.Webhook = d.To
	}
	return n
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

// normalizeNative makes the changes that the gateway would make to the native settings.
func normalizeNative(job adapters.Job) adapters.Job {
	n := &job.Native
	for _, value := range []*string{
		&n.Event, &n.Script, &n.Trigger, &n.Agent, &n.Session, &n.SessionKey, &n.DisplayName, &n.Thinking, &n.Webhook, &n.Thread,
	} {
		*value = trim(*value)
	}
	n.Agent = strings.ToLower(n.Agent)
	n.NoOutputTimeout = wholeSeconds(n.NoOutputTimeout)
	n.LastChat = n.LastChat && job.Delivery.Channel != "" && isLastChat(job.Delivery)
	if n.Event != "" {
		job.Timeout, job.Unlimited = 0, false
	}
	if n.Script != "" && job.Unlimited {
		job.Timeout, job.Unlimited = longestScriptTimeout, false
	}
	if n.Script != "" {
		job.Timeout = cmp.Or(job.Timeout, defaultScriptTimeout)
		n.ToolBudget = cmp.Or(n.ToolBudget, defaultToolBudget)
	}
	return withoutUsualSettings(job)
}

func checkNative(job adapters.Job) error {
	n := job.Native
	session := cmp.Or(n.Session, usualSession(job))
	switch {
	case n.Agent != "" && !agentID().MatchString(n.Agent):
		return fmt.Errorf("`agent`: %q cannot be an OpenClaw agent; use up to 64 letters, digits, - and _", n.Agent)
	case n.Event != "" && session != mainSession:
		return errors.New("an `event` goes to the main session; remove `session`")
	case session == mainSession && n.Event == "" && n.Script == "":
		return errors.New("only an `event` or a `script` can have `session: main`")
	case session == mainSession && job.Delivery.Channel != "":
		return errors.New("a job in the main session can `deliver` only to a webhook")
	case session == "current" && n.SessionKey == "":
		return errors.New("`session: current` needs the `session_key` of that session")
	case n.Script != "" && session != mainSession && session != isolatedSession:
		return errors.New("a `script` needs `session: main` or `session: isolated`")
	case n.Script != "" && job.Timeout > longestScriptTimeout:
		return fmt.Errorf("the `timeout` of a `script` is at most %s", text.Duration(longestScriptTimeout))
	case n.Script != "" && n.Trigger != "":
		return errors.New("a `script` cannot have a `trigger`; put the condition into the script")
	case n.ToolBudget > largestToolBudget:
		return fmt.Errorf("`tool_budget` is at most %d", largestToolBudget)
	}
	return nil
}
