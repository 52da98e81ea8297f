// Package adapters says what a scheduler has to offer for Keeptime to converge jobs into it.
// Package hosttest holds the suite that every implementation passes.
package adapters

import (
	"context"
	"errors"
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
	// HostVariables are those of a VariableGiver, as NAME=VALUE. Keeptime fills them in before it runs the job by hand.
	HostVariables []string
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
