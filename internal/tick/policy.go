package tick

import (
	"time"

	"keeptime/adapters"
)

// Policy lets a feature add rules for its own jobs, of which this package knows nothing.
type Policy interface {
	// Postpones reports whether a slot that is already late should wait still longer.
	Postpones(job adapters.Job, now time.Time) bool
}

type noPolicy struct{}

func (noPolicy) Postpones(adapters.Job, time.Time) bool { return false }

func (t *Ticker) policy() Policy {
	if t.Policy == nil {
		return noPolicy{}
	}
	return t.Policy
}
