package adapters

import (
	"fmt"
	"reflect"
	"strconv"
	"time"

	"keeptime/internal/base/text"
)

const (
	// DefaultAgent is the Native.Agent that leaves the choice of agent to the host.
	DefaultAgent = "default"
	// LastChannel stands for the channel that the agent used last, in a job with Native.LastChat.
	LastChannel = "last"
)

// Native holds the settings that only an agent's own scheduler has. Any other host refuses a job that uses them.
type Native struct {
	// Inherit leaves the PATH, the folder and the time limit to the host, where the job does not give them.
	Inherit bool

	// A job has an Event or a Script in place of a command or a prompt.
	Event      string // text for the agent's main session
	Script     string // code that the host runs with the agent's tools
	ToolBudget int    // the most tools that Script may call

	Agent       string // "" is the agent in the job's key
	Session     string // "main", "isolated", "current" or "session:ID"; "" is the usual one for this sort of job
	SessionKey  string
	Wake        string // "next-heartbeat", or "" to wake the agent at once
	DisplayName string

	// Tools are those that the agent may use. An empty list allows none, and nil leaves them as they are on the host.
	Tools []string
	// Fallbacks are the models to try after the job's own. An empty list allows none, and nil takes the agent's.
	Fallbacks     []string
	Thinking      string
	LightContext  bool
	UnsafeContent bool

	OutputLimit     int // the bytes of a command's output that are kept
	NoOutputTimeout time.Duration

	Trigger              string // code that decides, at each slot, whether the job runs
	PacingMin, PacingMax string // bounds on the wait that a run may ask for, as the host writes durations
	DeleteAfterRun       bool

	// These four add to Job.Delivery. Webhook and Thread are private, like Delivery.To.
	Webhook    string
	Thread     string
	LastChat   bool // what the destination leaves open is taken from the agent's last chat
	BestEffort bool

	FailureAlert FailureAlert
}

// FailureAlert is the host's own alert for a job that keeps failing. The zero value switches it off.
type FailureAlert struct {
	// Default leaves everything to the host's configuration. Custom turns the alert on with the fields below, and
	// leaves only those that are not set to the configuration.
	Default, Custom bool

	After                int
	Cooldown             *time.Duration
	IncludeSkipped       *bool
	Mode                 string // "announce" or "webhook"
	Channel, To, Account string // To is private
}

// IsZero reports whether none is used.
func (n Native) IsZero() bool { return reflect.ValueOf(n).IsZero() }

// NativeSetting is one field of Native as text.
type NativeSetting struct {
	Key     string // in keeptime.yaml
	Value   string // "" if it is not used
	Private bool   // the value is never part of a plan, log or error
}

// Settings returns every setting, used or not, and always in the same order.
func (n Native) Settings() []NativeSetting {
	when := func(used bool, value string) string {
		if used {
			return value
		}
		return ""
	}
	flag := func(on bool) string { return when(on, "true") }
	count := func(n int) string { return when(n != 0, strconv.Itoa(n)) }
	list := func(items []string) string { return when(items != nil, fmt.Sprintf("%q", items)) }
	alert := n.FailureAlert
	var cooldown, includeSkipped string
	if alert.Cooldown != nil {
		cooldown = text.Duration(*alert.Cooldown)
	}
	if alert.IncludeSkipped != nil {
		includeSkipped = strconv.FormatBool(*alert.IncludeSkipped)
	}
	return []NativeSetting{
		{Key: "event", Value: n.Event},
		{Key: "script", Value: n.Script},
		{Key: "tool_budget", Value: count(n.ToolBudget)},
		{Key: "inherit", Value: flag(n.Inherit)},
		{Key: "agent", Value: n.Agent},
		{Key: "session", Value: n.Session, Private: n.Session != "" && n.Session != "main" && n.Session != "current"},
		{Key: "session_key", Value: n.SessionKey, Private: true},
		{Key: "wake", Value: n.Wake},
		{Key: "display_name", Value: n.DisplayName},
		{Key: "tools", Value: list(n.Tools)},
		{Key: "fallbacks", Value: list(n.Fallbacks)},
		{Key: "thinking", Value: n.Thinking},
		{Key: "light_context", Value: flag(n.LightContext)},
		{Key: "unsafe_content", Value: flag(n.UnsafeContent)},
		{Key: "output_limit", Value: count(n.OutputLimit)},
		{Key: "no_output_timeout", Value: when(n.NoOutputTimeout != 0, text.Duration(n.NoOutputTimeout))},
		{Key: "trigger", Value: n.Trigger},
		{Key: "pacing.min", Value: n.PacingMin},
		{Key: "pacing.max", Value: n.PacingMax},
		{Key: "delete_after_run", Value: flag(n.DeleteAfterRun)},
		{Key: "deliver.webhook", Value: n.Webhook, Private: true},
		{Key: "deliver.thread", Value: n.Thread, Private: true},
		{Key: "deliver.last_chat", Value: flag(n.LastChat)},
		{Key: "deliver.best_effort", Value: flag(n.BestEffort)},
		{Key: "failure_alert", Value: when(alert.Default, "default") + when(alert.Custom, "on")},
		{Key: "failure_alert.after", Value: count(alert.After)},
		{Key: "failure_alert.cooldown", Value: cooldown},
		{Key: "failure_alert.include_skipped", Value: includeSkipped},
		{Key: "failure_alert.mode", Value: alert.Mode},
		{Key: "failure_alert.channel", Value: alert.Channel},
		{Key: "failure_alert.to", Value: alert.To, Private: true},
		{Key: "failure_alert.account", Value: alert.Account},
	}
}

// Keys names the settings that are used.
func (n Native) Keys() []string {
	var keys []string
	for _, setting := range n.Settings() {
		if setting.Value != "" {
			keys = append(keys, setting.Key)
		}
	}
	return keys
}
