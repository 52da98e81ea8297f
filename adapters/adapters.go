// Package adapters says what a scheduler has to offer for Keeptime to converge jobs into it.
// Package hosttest holds the suite that every implementation passes.
package adapters

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
)

// Job is one scheduled piece of work. Its Key alone is its identity.
type Job struct {
	Key       string // <namespace>:<agent>:<name>
	Workspace string // the folder that declared it; kept on the host as the record of ownership
	Cron      string // five fields
	Zone      string // an IANA name
	Command   []string
	Prompt    string // an agent turn, in place of Command
	Model     string
	Dir       string
	Env       map[string]string
	Timeout   time.Duration
	CatchUp   time.Duration // a slot missed by less than this runs once, late
	Delivery  Delivery
	Disabled  bool
	Supervision
}

// Name is the last part of the key.
func (j Job) Name() string { return j.Key[strings.LastIndex(j.Key, ":")+1:] }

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
	total := j.Timeout
	for attempt := 0; attempt < j.Retries && total < century; attempt++ {
		total += j.WaitBeforeRetry(attempt) + j.Timeout
	}
	return total
}

// Supervision is what Keeptime does around each run of a command. Schedulers have no such settings, so a host that is
// given any of them starts the job through reconcile. The zero value asks for nothing.
type Supervision struct {
	Alert      Delivery      // who is told when the job starts failing, and when it recovers
	AlertAfter int           // failed runs in a row before the alert; 0 means 1
	Retries    int           // further attempts in the same slot
	RetryWait  time.Duration // before the first retry; it doubles for each one after
	// PingURL, or the URL in the file PingURLFile, is a monitor that hears of each run. It is private, like Delivery.To.
	PingURL, PingURLFile string
	// KeepBackground lets processes that the command starts live on after it.
	KeepBackground bool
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

// Installed is a job as it was found on a host.
type Installed struct {
	Job
	ID       string // tells duplicates of one key apart
	Revision string // changes whenever the job does
	// Deviations are settings that Job has no field for and that are not as the adapter writes them.
	Deviations []Difference
	// Launcher is the program that the host starts in order to run the job. It is "" if the host starts Command itself.
	Launcher string
}

// Difference is one field of an update, ready to print.
type Difference struct {
	Field string `json:"field"`
	Old   string `json:"old"`
	New   string `json:"new"`
	// NeedsReset marks a deviation that an ordinary update leaves in place, so the adapter has to take an extra step.
	NeedsReset bool `json:"-"`
}

// Listing is all that a host holds under one key prefix, disabled jobs and duplicates included.
type Listing struct {
	Jobs     []Installed
	Warnings []string
	// Fault says why the host will not run the jobs that it holds. They can still be listed and removed.
	Fault error
}

// Action is what a Change does.
type Action string

// The actions of a plan.
const (
	Create Action = "create"
	Update Action = "update"
	Remove Action = "remove"
)

// Change is one step of a plan. Old is unset for Create, and New for Remove.
type Change struct {
	Action Action       `json:"action"`
	Key    string       `json:"key"`
	Fields []Difference `json:"fields,omitempty"`
	Old    Installed    `json:"-"`
	New    Job          `json:"-"`
}

// ErrStale means that a job changed on the host after it was listed. The caller lists and plans again.
var ErrStale = errors.New("the host changed since it was read")

// ErrRejected means that the host refused one change for what it was, and may still take the others.
var ErrRejected = errors.New("the host rejected the change")

// Host stores jobs.
type Host interface {
	// Name says which host this is, for people.
	Name() string
	// Normalize returns the job as List will report it once installed, or why this host cannot run it.
	// It does not contact the host.
	Normalize(job Job) (Job, error)
	// List returns the jobs whose key starts with prefix. A listing that may be incomplete is an error.
	List(ctx context.Context, prefix string) (Listing, error)
	// Apply makes the changes in order, touches nothing else, and returns how many it made.
	Apply(ctx context.Context, changes []Change) (int, error)
}

// Executor runs installed jobs and remembers how that went. A Host that is no Executor only starts `reconcile tick`
// on time, and leaves the rest to Keeptime.
type Executor interface {
	// Run starts the job now and waits for it. A job that fails is a Run, not an error.
	Run(ctx context.Context, job Installed) (Run, error)
	// History returns up to limit runs, newest first.
	History(ctx context.Context, job Installed, limit int) ([]Run, error)
	// State is cheap enough to ask of every listed job.
	State(ctx context.Context, job Installed) (State, error)
}

// Outcome is how a run ended.
type Outcome string

// The outcomes of a run.
const (
	OK          Outcome = "ok"
	Failed      Outcome = "failed"
	TimedOut    Outcome = "timed-out"
	NotStarted  Outcome = "not-started"
	Skipped     Outcome = "skipped"
	Running     Outcome = "running"
	Interrupted Outcome = "interrupted"
	// Missed stands for slots that passed while the machine or its scheduler was off.
	Missed Outcome = "missed"
)

// Bad reports whether the run needs attention.
func (o Outcome) Bad() bool { return o != OK && o != Skipped && o != Running && o != Missed }

// Run is one execution of a job.
type Run struct {
	Started       time.Time `json:"started"`
	DurationMS    int64     `json:"duration_ms"`
	Outcome       Outcome   `json:"outcome"`
	ExitCode      int       `json:"exit_code"`
	Output        string    `json:"output,omitempty"` // its tail
	Error         string    `json:"error,omitempty"`
	DeliveryError string    `json:"delivery_error,omitempty"`
	// MonitorError says why the job's monitor did not hear of this run.
	MonitorError string `json:"monitor_error,omitempty"`
	// Attempts is set if the command was tried more than once. The other fields are those of the last attempt.
	Attempts int `json:"attempts,omitempty"`
}

// String completes a sentence that starts with the job's name.
func (r Run) String() string {
	took := time.Duration(r.DurationMS) * time.Millisecond
	switch r.Outcome {
	case OK:
		return strings.TrimSuffix("ran in "+took.String()+"; "+r.Error, "; ")
	case Running:
		return "is running"
	case Skipped:
		return "was skipped: " + r.Error
	case Missed:
		return "missed " + r.Error
	}
	var details []string
	if r.ExitCode > 0 {
		details = append(details, fmt.Sprintf("exit %d", r.ExitCode))
	}
	if r.Attempts > 1 {
		details = append(details, fmt.Sprintf("%d attempts", r.Attempts))
	}
	failed := "failed after " + took.String()
	if len(details) > 0 {
		failed += " (" + strings.Join(details, ", ") + ")"
	}
	return strings.TrimSuffix(failed+": "+r.Error, ": ")
}

// State is what a host knows of a job's health.
type State struct {
	Last *Run // nil before the first run; may lack Output
	// Due is the first slot that the host has not yet started. It lies in the past when the scheduler has stopped,
	// and is zero when the job is disabled or the host cannot tell.
	Due          time.Time
	AutoDisabled bool
	// Failures counts the failed runs since the last good one.
	Failures int
	// LastSuccess is when the last good run started. It is zero if there was none, or if only History can tell.
	LastSuccess time.Time
	// Next is the next run as the host itself reckons it. It is zero if the host leaves that to the job's schedule.
	Next time.Time
}
