package adapters

import (
	"reflect"
	"time"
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
