// Package adapters says what a scheduler has to offer for Keeptime to converge jobs into it.
//
// Every scheduler is a [Host]. It may also be a [Scheduler], a [Gateway], an [Importer] or a [Waker]. Package hosttest holds the suite that every implementation passes.
package adapters

import (
	"context"
	"errors"
	"time"
)

// Installed is a job as it was found on a host.
type Installed struct {
	Job
	ID       string // tells duplicates of one key apart
	Revision string // changes whenever the job does
	// Deviations are settings that Job has no field for and that are not as the adapter writes them.
	Deviations []Difference
	// Launcher is the program that the host starts in order to run the job. It is "" if the host starts Command itself.
	Launcher string
	// HostVariables are those that the host gives the job, as NAME=VALUE. A run by hand gets them too.
	HostVariables []string
	// FailedStart is the host's latest attempt to wake the job, if that did not reach tick, which then has no record of it.
	FailedStart *Run
}

// Find returns the first of the jobs that has this key.
func Find(jobs []Installed, key string) (Installed, bool) {
	for i := range jobs { // by index, since a job is large to copy
		if jobs[i].Key == key {
			return jobs[i], true
		}
	}
	return Installed{}, false
}

// Difference is one field of an update, ready to print.
type Difference struct {
	Field string `json:"field"`
	Old   string `json:"old"`
	New   string `json:"new"`
}

// LauncherField is the Field of the deviation of a job that is started through another reconcile than this one.
const LauncherField = "program"

// Listing is all that a host holds under one key prefix, disabled jobs and duplicates included.
type Listing struct {
	Jobs     []Installed
	Warnings []string
	// Advice is worth knowing, but is no sign that a job will fail.
	Advice []string
	// HostVariables are those that a new job would get; see Installed.
	HostVariables []string
	// OnlyArguments is true if the host keeps nothing of a job but its wake-ups and the arguments of `reconcile tick`.
	// So what tick makes of those arguments is what the job does.
	OnlyArguments bool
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
	// Former is the key that a created job had before it was renamed, or "". An earlier change removes that key.
	Former string `json:"-"`
	// Served is the time up to which another host has dealt with the slots of a created job, or the zero time.
	Served time.Time `json:"-"`
}

// ErrStale means that a job changed on the host after it was listed. The caller lists and plans again.
var ErrStale = errors.New("the host changed since it was read")

// ErrRejected means that the host refused one change for what it was, and may still take the others.
var ErrRejected = errors.New("the host rejected the change")

// Info describes one host.
type Info struct {
	// Name says which host this is, for people.
	Name string
	// Transport names the way by which the host is being reached, if there are several. If that is not the preferred
	// one, Fallback says why.
	Transport, Fallback string
	// TokenDigest tells the secrets that reach the host apart without revealing them. It is "" if it takes none.
	TokenDigest string
	// MayBeElsewhere is true if jobs may run on a machine that lacks this one's reconcile and workspace.
	MayBeElsewhere bool
	// CanMail is true of a kind of host that mails what a job prints. Any other is given no job with MailOutput.
	CanMail bool
	// WakesRarely is true if a job is woken only around its slots. Keeptime then adds a job that sends waiting alerts.
	WakesRarely bool
	// RemembersRuns is how long the host keeps the runs of a job that it has removed. 0 means for ever.
	RemembersRuns time.Duration
}

// Findings are what a host has to say about the declared jobs.
type Findings struct {
	Warnings []string
	// Obstacles says by key what keeps a job from running as declared, and is not Keeptime's to change. That blocks the job.
	Obstacles map[string]string
	// Mails is true if the host mails what a job prints on stderr. Muted has the keys of the jobs for which it does not.
	Mails bool
	Muted map[string]bool
}

// Host stores jobs. If it is also an io.Closer, it is closed after use.
type Host interface {
	// Info describes the host without contacting it.
	Info() Info
	// Normalize returns the job as List will report it once installed, or why this host cannot run it.
	// It does not contact the host.
	Normalize(job Job) (Job, error)
	// List returns the jobs whose key starts with prefix. A listing that may be incomplete is an error.
	List(ctx context.Context, prefix string) (Listing, error)
	// Inspect is given the declared jobs, installed or not, after a listing. It says what would go wrong with them.
	Inspect(ctx context.Context, jobs []Job) (Findings, error)
	// Apply makes the changes in order, touches nothing else, and returns how many it made.
	Apply(ctx context.Context, changes []Change) (int, error)
}
