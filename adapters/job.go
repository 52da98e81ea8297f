package adapters

import (
	"reflect"
	"strings"
	"time"
)

// Job is one scheduled piece of work. Its Key alone is its identity.
type Job struct {
	Key       string // <namespace>:<agent>:<name>
	Workspace string // the folder that declared it; kept on the host as the record of ownership
	// Cron is five fields, or one of "@reboot", "@after", "@at TIME", "@every INTERVAL" and "@every INTERVAL from TIME".
	Cron     string
	Zone     string // an IANA name
	Command  []string
	Prompt   string // an agent turn, in place of Command
	Model    string
	Dir      string
	Env      map[string]string
	Timeout  time.Duration
	CatchUp  time.Duration // a slot missed by less than this runs once, late
	Delivery Delivery
	Disabled bool

	Description string
	Stdin       string // the command's input
	// Unlimited lifts the time limit. Timeout is then 0, which by itself leaves the limit to the host.
	Unlimited bool
	// Jitter is how much later than its slots the job may start. Offset is the steady delay that Keeptime has drawn from
	// that for this job and machine. A host keeps whichever of the two it uses.
	Jitter, Offset time.Duration
	Supervision
	Native    Native
	Container Container

	// EarlierDefaults marks a job that was installed when the defaults were a limit of ten minutes, no alert and no
	// background processes. Where it has one of those, only its declaration tells whether that was asked for.
	EarlierDefaults bool
}

// Name is the last part of the key.
func (j Job) Name() string { return j.Key[strings.LastIndex(j.Key, ":")+1:] }

// Sibling returns the key of another job of the same workspace.
func (j Job) Sibling(name string) string { return strings.TrimSuffix(j.Key, j.Name()) + name }

// WaitBeforeRetry is the pause after a failed attempt. Attempts are numbered from 0. It doubles, up to a day.
func (j Job) WaitBeforeRetry(attempt int) time.Duration {
	const longest = 24 * time.Hour
	wait := j.RetryWait
	for ; attempt > 0 && wait < longest; attempt-- {
		wait *= 2
	}
	return min(wait, longest)
}

// LongestRun is how long the job can take with all of its attempts, and the pauses between them.
func (j Job) LongestRun() time.Duration {
	const century = 100 * 365 * 24 * time.Hour // keeps the sum from overflowing
	if j.Unlimited {
		return century
	}
	total := j.Timeout + j.KillAfter
	for attempt := 0; attempt < j.Retries && total < century; attempt++ {
		total += j.WaitBeforeRetry(attempt) + j.Timeout + j.KillAfter
	}
	return total
}

// Supervision is what Keeptime does around each run of a command. Schedulers have no such settings, so a host that is
// given any of them starts the job through reconcile. The zero value asks for nothing.
type Supervision struct {
	// Alert is who is told when the job starts failing, and when it recovers. If it is zero, that is the owner, as
	// soon as they have a channel. With NoAlert it is nobody.
	Alert       Delivery
	AlertOthers []Delivery // the rest of a list; the owner is never among them
	NoAlert     bool
	AlertAfter  int           // failed runs in a row before the alert; 0 means 1
	Retries     int           // further attempts in the same slot
	RetryWait   time.Duration // before the first retry; it doubles for each one after
	// PingURL, or the URL in the file PingURLFile, is a monitor that hears of each run. It is private, like Delivery.To.
	PingURL, PingURLFile string
	// KeepBackground lets processes that the command starts live on after it.
	KeepBackground bool
	EnvFiles       []string      // dotenv files, read at each run
	KillAfter      time.Duration // between SIGTERM and SIGKILL; 0 is the default
	OKExit         []int         // exit codes beside 0 that count as success
	MailOutput     bool          // pass any output on to the host, which mails it
	Pipefail       bool          // a pipeline fails if any part of it does; only for a line for a shell
	Expect         Expect

	// After names the jobs of the same workspace that this one follows. Its Cron is then "@after".
	After []string
	// Followed is true if another job has this one under After.
	Followed bool
	Lock     string // jobs with the same one take turns
}

// Expect is what a run has to meet, beside its exit code. The zero value of each field asks for nothing.
type Expect struct {
	MinDuration, MaxDuration time.Duration
	Output                   string // a regular expression
}

// IsZero reports whether the job needs no supervising. NoAlert does not count: it takes no work to tell nobody.
func (s Supervision) IsZero() bool {
	s.NoAlert = false
	return reflect.ValueOf(s).IsZero()
}

// Delivery is a destination for messages. The zero value delivers nothing.
type Delivery struct {
	Channel string `json:"channel,omitempty"`
	To      string `json:"to,omitempty"` // private: never part of a plan, log or error
	Account string `json:"account,omitempty"`
	// Owner marks the destination as the owner's. A host that looks the owner up when it sends keeps only this
	// field, and any other host drops it.
	Owner bool `json:"to_owner,omitempty"`
}

// Container holds the settings of a job that runs in a container. Such a job is a blocker on a host whose Kind does not
// have Containers.
type Container struct {
	Image          string
	User           string // "UID", "UID:GID" or "image"; "" leaves the choice to the host
	Writable       bool   // the job may change the image's own files
	ServiceAccount string
	Secrets        []string // the names of secrets, whose entries become variables
	// Requests and Limits are amounts by resource, such as "500m" for "cpu".
	Requests, Limits map[string]string
}
