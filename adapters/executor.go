package adapters

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// Executor runs installed jobs and remembers how that went.
type Executor interface {
	// Run starts the job now and waits for it. A job that fails is a Run, not an error.
	Run(ctx context.Context, job Installed) (Run, error)
	// Runs returns the state of a job, and its latest runs, newest first. It may be called for several jobs at once.
	Runs(ctx context.Context, job Installed, want Want) (State, []Run, error)
}

// Waker is a host that can wake a job ahead of its next wake-up. The job then decides for itself whether it is due.
type Waker interface {
	// Wake may do nothing if the job is awake, and need not wait for it. It may be called for several jobs at once.
	Wake(ctx context.Context, job Installed) error
}

// Want says how much of a job's history a caller needs. The zero value asks for the State alone, which is cheap.
type Want struct {
	Runs   int  // at most this many
	Output bool // without it, the runs may lack their Output
	// OldFailures asks also for the last failures, however many runs have followed them. They may come on top of Runs.
	OldFailures bool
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
	// Degraded is a run of the heartbeat that worked, and found a problem.
	Degraded Outcome = "degraded"
)

// Bad reports whether the run needs attention.
func (o Outcome) Bad() bool { return o != OK && o != Skipped && o != Running && o != Missed }

// ErrorSource says what the Error of a command that exited by itself was taken from. It is "" for any other Error.
type ErrorSource string

// The sources of an error.
const (
	FromStderr  ErrorSource = "stderr"  // its last line
	FromStdout  ErrorSource = "stdout"  // its last line
	FromSilence ErrorSource = "silence" // the command printed nothing
)

// Run is one execution of a job.
type Run struct {
	Started       time.Time   `json:"started"`
	DurationMS    int64       `json:"duration_ms"`
	Outcome       Outcome     `json:"outcome"`
	ExitCode      int         `json:"exit_code"`
	Output        string      `json:"output,omitempty"` // its tail
	Error         string      `json:"error,omitempty"`
	ErrorFrom     ErrorSource `json:"error_from,omitempty"`
	DeliveryError string      `json:"delivery_error,omitempty"`
	// MonitorError says why the job's monitor did not hear of this run.
	MonitorError string `json:"monitor_error,omitempty"`
	// Attempts is set if the command was tried more than once. The other fields are those of the last attempt.
	Attempts int `json:"attempts,omitempty"`
	// While a run is going, PID is the process of its command, or WaitsForLock the lock that keeps that from starting.
	PID          int    `json:"pid,omitempty"`
	WaitsForLock string `json:"waits_for_lock,omitempty"`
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
	case Degraded:
		return "is degraded: " + r.Error
	}
	var details []string
	if r.ExitCode > 0 {
		details = append(details, fmt.Sprintf("exit %d", r.ExitCode))
	}
	if r.Attempts > 1 {
		details = append(details, fmt.Sprintf("%d attempts", r.Attempts))
	}
	failed := "failed after " + took.String()
	if r.Outcome == Interrupted && took == 0 { // nobody saw it end
		failed = "failed"
	}
	if len(details) > 0 {
		failed += " (" + strings.Join(details, ", ") + ")"
	}
	return strings.TrimSuffix(failed+": "+r.Error, ": ")
}

// RunsOf returns the runs of some reports.
func RunsOf(reports []Report) []Run {
	runs := make([]Run, len(reports))
	for i, report := range reports {
		runs[i] = report.Run
	}
	return runs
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
	// LastSuccess is when the last good run started. It is zero if there was none, or if only the runs can tell.
	LastSuccess time.Time
	// LongestSuccess is how long the longest of the recent good runs took. It is zero if only the runs can tell.
	LongestSuccess time.Duration
	// Next is the next run as the host itself reckons it. It is zero if the host leaves that to the job's schedule.
	Next time.Time
	// Lost are the slots that were lost since the last good run.
	Lost LostSlots
	// Unrecorded is when the workspace last failed to take the history, or the zero time if it has since.
	Unrecorded time.Time
	// WaitingFor are those of the jobs under After that have yet to succeed. With none left, Due is when the job
	// became ready.
	WaitingFor []string
}

// IsRunning reports whether the job's latest run is still going.
func (s State) IsRunning() bool { return s.Last != nil && s.Last.Outcome == Running }

// LostSlots are slots that passed without a run, and that no later run makes up for. The zero value is none.
type LostSlots struct {
	Count int       `json:"count"`
	First time.Time `json:"first"`
}
