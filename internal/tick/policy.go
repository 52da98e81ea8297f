package tick

import (
	"context"
	"time"

	"keeptime/adapters"
)

// Policy lets a feature add rules for its own jobs, of which this package knows nothing.
type Policy interface {
	// Postpones reports whether a slot that is already late should wait still longer.
	Postpones(job adapters.Job, now time.Time) bool
	// BeforeRun is called just before the job starts. Its error is reported, and does not stop the job.
	BeforeRun(ctx context.Context, job adapters.Job, now time.Time) error
}

type noPolicy struct{}

func (noPolicy) Postpones(adapters.Job, time.Time) bool { return false }

func (noPolicy) BeforeRun(context.Context, adapters.Job, time.Time) error { return nil }

func (t *Ticker) policy() Policy {
	if t.Policy == nil {
		return noPolicy{}
	}
	return t.Policy
}
