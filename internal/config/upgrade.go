package config

import (
	"time"

	"keeptime/adapters"
)

// earlierTimeout is the limit that a job with EarlierDefaults got if it declared none.
const earlierTimeout = 10 * time.Minute

// WithTodaysDefaults returns an installed job with today's default in place of each earlier one that its declaration
// does not ask for. So an upgrade ends the old defaults at once, and keeps what was declared.
//
// The Config is nil if keeptime.yaml cannot be read. Then the job is given no limit, since that destroys no work,
// and alerts as it did.
func (c *Config) WithTodaysDefaults(job adapters.Job) adapters.Job {
	declared, isDeclared := c.Job(job.Key)
	if !job.EarlierDefaults || c != nil && !isDeclared {
		return job
	}
	if job.Timeout == earlierTimeout && (c == nil || declared.Unlimited) {
		job.Timeout, job.Unlimited = 0, true
	}
	job.KeepBackground = job.KeepBackground || c == nil || declared.KeepBackground
	job.NoAlert = job.NoAlert && (c == nil || declared.NoAlert)
	return job
}
