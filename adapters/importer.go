package adapters

import "context"

// Importer is a host whose other jobs Keeptime can take over.
type Importer interface {
	// Foreign returns the jobs that no Keeptime workspace manages, in the host's order. It writes nothing.
	Foreign(ctx context.Context) ([]Foreign, error)
	// Adopt switches each original off without deleting it, and installs its successor. At no moment are both live. An
	// original that has changed since it was listed gives ErrStale, and one that is already off is left so.
	Adopt(ctx context.Context, adoptions []Adoption) error
}

// Foreign is a job that someone else put on a host.
type Foreign struct {
	// ID stays the same while the job does, and after it has been switched off. It reveals nothing of the job.
	ID       string
	Revision string
	// Key is the one under which another tool declared it, on a host that keeps such keys.
	Key string
	// Label says where a person finds it, such as "line 12".
	Label string
	// Name is a suggestion in any words: a comment, the job's own name, or its program.
	Name string
	// Job does exactly what the original does. It has no Key or Workspace, and its Env holds every variable, secret
	// ones too. If the job is left out, it is filled in as far as it could be read.
	Job Job
	// Adopted is true if the host can tell that Adopt switched this job off.
	Adopted bool
	// LeftOut says why it cannot be imported, or is "".
	LeftOut string
	// ChatRights is true if the original has only the rights of the chat that made it. Job has the same tools, but
	// would use them with the rights of the host's operator, so it is imported only if the user agrees to that.
	ChatRights bool
	// IsCronLine is true if the original is a line of a crontab. Such a job can overlap itself, and its successor cannot.
	IsCronLine bool
	// Notes are what its owner should know about the imported job.
	Notes []string
}

// IsLive reports whether the host runs the job.
func (f Foreign) IsLive() bool { return !f.Adopted && !f.Job.Disabled }

// Adoption is one job to take over.
type Adoption struct {
	Original Foreign
	// Successor has been normalised. If its key is already installed, Adopt only switches the original off.
	Successor Job
}
