package adapters

import (
	"context"
	"time"
)

// Scheduler is a host that decides by itself when a job is due, runs it, and keeps its history. Any other Host only
// wakes `reconcile tick`, which does those things.
type Scheduler interface {
	Host
	Executor
	// SetDisabled switches a job of the latest listing off or on, and changes nothing else. If the job has changed
	// since that listing, the error is ErrStale.
	SetDisabled(ctx context.Context, job Installed, disabled bool) error
	// Advise names the runs that the host will skip or repeat, without contacting it. Each warning completes a sentence
	// that starts with the job's name.
	Advise(job Job, now time.Time) []string
}

// Sender sends one message now, outside any job.
type Sender interface {
	Send(ctx context.Context, to Delivery, message string) error
}

// Gateway is an agent's scheduler. It has its own ways to reach people, and delivers what a job prints.
type Gateway interface {
	Scheduler
	Sender
	// ReportsSince returns the finished runs of a job that started later than a time, oldest first.
	ReportsSince(ctx context.Context, job Installed, after time.Time) ([]Report, error)
	// Literal rewrites what a job is about to print, so that the gateway delivers it as written and obeys nothing in
	// it. Send does the same by itself.
	Literal(text string) string
	// CheckHeartbeat says what is wrong with the agent's own heartbeat, and the command that fixes it. Both are "" if
	// all is well.
	CheckHeartbeat(ctx context.Context, agent string) (wrong, command string, err error)
	// SilenceHeartbeat runs that command, if there is one, and says what was wrong. The gateway has to be on this machine.
	SilenceHeartbeat(ctx context.Context, agent string) (wrong string, err error)
}

// Report is a finished run, with what the gateway did about its output.
type Report struct {
	Run
	// Message is the whole of what the gateway had to deliver. It is "" if the run printed nothing, or NO_REPLY.
	Message string
	// Delivered is true only if the destination accepted the Message.
	Delivered bool
}
