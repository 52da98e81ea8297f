package adapters

import (
	"context"
	"time"
)

// A Host may also implement Executor, io.Closer and any of the interfaces in this file.

// Sender is a host that has its own ways to reach people.
type Sender interface {
	// Send delivers one message now, outside any job.
	Send(ctx context.Context, to Delivery, message string) error
}

// HeartbeatChecker is a host whose agents have a heartbeat of their own.
type HeartbeatChecker interface {
	// CheckHeartbeat says what is wrong with the agent's heartbeat, and the command that fixes it. Both are "" if all
	// is well.
	CheckHeartbeat(ctx context.Context, agent string) (wrong, command string, err error)
}

// Reviewer is a host that can tell from its latest listing, and from the machine, that jobs will not run as meant.
type Reviewer interface {
	// Review is given the declared jobs, installed or not. It returns warnings that the listing did not have.
	Review(jobs []Job) []string
}

// Mailer is a host that mails what a job prints on stderr.
type Mailer interface {
	// CanMail reports whether this machine has a program that sends such mail.
	CanMail() bool
	// Muted is given the declared jobs, after a listing. It returns the keys of those whose mail is switched off.
	Muted(jobs []Job) map[string]bool
}

// ObstacleFinder is a host on which something that Keeptime must leave alone can keep a job from running as declared.
type ObstacleFinder interface {
	// Obstacles is given the declared jobs, after a listing. It says by key what is in the way, which blocks that job.
	Obstacles(ctx context.Context, jobs []Job) (map[string]string, error)
}

// Remote is a full scheduler that can be on another machine.
type Remote interface {
	// MayBeElsewhere reports whether its jobs may lack this machine's reconcile and workspace. It contacts nothing.
	MayBeElsewhere() bool
}

// Switcher is a full scheduler that can disable and enable a job, and leave all else about it as it is.
type Switcher interface {
	// SetDisabled is given a job of the latest listing. If that has changed since, the error is ErrStale.
	SetDisabled(ctx context.Context, job Installed, disabled bool) error
}

// TransportReporter is a host that can be reached in more than one way.
type TransportReporter interface {
	// Transport names the way in use. If that is not the preferred one, fallback says why.
	Transport() (name, fallback string)
}

// TokenHolder is a host that is reached with a secret.
type TokenHolder interface {
	// TokenDigest tells tokens apart without revealing them.
	TokenDigest() string
}

// Deliverer is a host that delivers a job's output itself, and records how that went.
type Deliverer interface {
	// ReportsSince returns the finished runs of a job that started later than a time, oldest first.
	ReportsSince(ctx context.Context, job Installed, after time.Time) ([]Report, error)
	// Literal rewrites text so that the host delivers it as written, and obeys nothing in it. It is for text that a job
	// prints. Sender.Send does the same by itself.
	Literal(text string) string
}

// RareWaker is a host that wakes a job only around its slots, even if the job has an alert. Keeptime then adds one job
// that sends the alerts that had to wait.
type RareWaker interface {
	WakesRarely()
}

// Report is a finished run, with what the host did about its output.
type Report struct {
	Run
	// Message is the whole of what the host had to deliver. It is "" if the run printed nothing, or NO_REPLY.
	Message string
	// Delivered is true only if the destination accepted the Message.
	Delivered bool
}

// Adviser is a host that can tell, without being contacted, that it will treat a job in a surprising way.
type Adviser interface {
	// Advise returns warnings that complete a sentence that starts with the job's name.
	Advise(job Job, now time.Time) []string
}
