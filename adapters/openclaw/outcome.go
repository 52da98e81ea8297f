package openclaw

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/secret"
	calendar "keeptime/internal/schedule"
	"keeptime/internal/workspace"
)

const outputTail = 4 << 10

// storedRun is one entry of a job's history.
type storedRun struct {
	RunAtMS, DurationMS           int64
	Status, Error, Summary        string
	Diagnostics                   diagnostics
	DeliveryStatus, DeliveryError string
	Delivery                      struct{ Intended, Resolved struct{ To string } }
}

type diagnostics struct {
	Summary string // has the output even when that was NO_REPLY
	Entries []struct {
		Source, Message string
		ExitCode        *int
	}
}

// storedState is what a listing says of a job's runs.
type storedState struct {
	NextRunAtMS, RunningAtMS, LastRunAtMS, LastDurationMS int64
	LastRunStatus, LastError, LastDeliveryError           string
	LastDiagnostics                                       diagnostics
	ConsecutiveErrors                                     int
	AutoDisabled                                          *struct{ Reason string }
	TriggerState                                          json.RawMessage // what a script or trigger keeps between runs
}

// stateOf is from the last List that held the job. A job that the gateway has removed has no state.
func (h *Host) stateOf(job adapters.Installed, read runReader) adapters.State {
	listed := h.ours[job.ID]
	stored := listed.State
	state := adapters.State{AutoDisabled: stored.AutoDisabled != nil, Failures: stored.ConsecutiveErrors}
	if stored.LastRunStatus == "ok" {
		state.LastSuccess = time.UnixMilli(stored.LastRunAtMS)
	}
	// While a job runs, NextRunAtMS still names the slot that started it. That slot is not overdue.
	if listed.enabled && stored.NextRunAtMS > stored.RunningAtMS {
		state.Due = time.UnixMilli(stored.NextRunAtMS)
		state.Next = state.Due
	}
	switch {
	case stored.RunningAtMS != 0:
		state.Last = &adapters.Run{Started: time.UnixMilli(stored.RunningAtMS), Outcome: adapters.Running}
	case stored.LastRunAtMS != 0:
		state.Last = new(read(storedRun{
			RunAtMS: stored.LastRunAtMS, DurationMS: stored.LastDurationMS, Status: stored.LastRunStatus,
			Error: stored.LastError, Diagnostics: stored.LastDiagnostics, DeliveryError: stored.LastDeliveryError,
		}))
	}
	return state
}

// runReader converts the runs of one job.
type runReader func(storedRun) adapters.Run

// runReader completes each run with the record that `reconcile exec` has kept of it, if there is one. The gateway sees
// only what exec printed, but exec knows what the command printed and why it failed.
func (h *Host) runReader(job adapters.Installed, records []adapters.Run) runReader {
	if job.Launcher == "" { // any records are copies of the gateway's own
		records = nil
	}
	return func(entry storedRun) adapters.Run {
		private := append(h.secretsOf(job.Job, h.ours[job.ID].job), h.secrets(entry.Delivery.Intended.To, entry.Delivery.Resolved.To)...)
		run := entry.run(len(job.Command) > 0, private)
		i := slices.IndexFunc(records, func(own adapters.Run) bool { return startedDuring(own, run) })
		if i < 0 && job.Cron == calendar.AfterJobs && run.Outcome == adapters.OK {
			run.Outcome, run.Error = adapters.Skipped, "it was not due"
		}
		if i < 0 {
			return run
		}
		own := records[i]
		run.MonitorError = private.Line(own.MonitorError)
		if job.Delivery.Channel != "" || job.Env[workspace.EnvRelay] != "" { // the gateway has only the message
			run.Output = private.Hide(own.Output)
		}
		if run.Outcome == adapters.Failed && own.Outcome.Bad() { // any other outcome is of the gateway's making
			run.Outcome, run.ExitCode, run.Attempts = own.Outcome, own.ExitCode, own.Attempts
			run.Error, run.ErrorFrom = private.Line(own.Error), own.ErrorFrom
		}
		return run
	}
}

// startedDuring reports whether a run that exec has recorded belongs to one of the gateway's.
func startedDuring(own, gateways adapters.Run) bool {
	ended := gateways.Started.Add(time.Duration(gateways.DurationMS+1) * time.Millisecond)
	return !own.Started.Before(gateways.Started) && own.Started.Before(ended)
}

func (r storedRun) run(isCommand bool, private secret.List) adapters.Run {
	output := private.Hide(cmp.Or(r.Summary, r.Diagnostics.Summary))
	run := adapters.Run{
		Started: time.UnixMilli(r.RunAtMS), DurationMS: r.DurationMS, Outcome: r.outcome(),
		Output: strings.ToValidUTF8(output[max(0, len(output)-outputTail):], ""),
		Error:  private.Line(r.Error), DeliveryError: deliveryLine(r.DeliveryError, private),
	}
	if run.Output == r.Error { // the gateway fills an empty summary with the error
		run.Output = ""
	}
	if run.Outcome.Bad() {
		run.ExitCode = r.failingExitCode()
	}
	if run.Outcome != adapters.Failed || !isCommand || r.lacksEnd() {
		return run
	}
	// The gateway's error only gives the exit code or the signal. The cause is in the last line, where it puts stderr.
	output = trim(run.Output)
	switch cause := private.Line(output[strings.LastIndexByte(output, '\n')+1:]); {
	case cause == "", cause == "NO_REPLY":
	case run.ExitCode > 0:
		run.Error = cause
	default:
		run.Error += ": " + cause
	}
	return run
}

// lacksEnd reports whether only the start of the output is known, as in a listing when the output was long.
func (r storedRun) lacksEnd() bool {
	return r.Summary == "" && strings.HasSuffix(r.Diagnostics.Summary, "…")
}

// message returns what the gateway had to deliver.
func (r storedRun) message() string {
	if summary := trim(r.Summary); summary == "" || summary == "NO_REPLY" || summary == trim(r.Error) {
		return ""
	}
	return r.Summary
}

// outcome says how the run ended. The gateway's status is only ok, skipped or error, so the kind of error has to be
// read from the gateway's own message. No other code looks into that.
func (r storedRun) outcome() adapters.Outcome {
	switch {
	case r.Status == "ok":
		return adapters.OK
	case r.Status == "skipped" && strings.Contains(r.Error, " "):
		// A routine skip has a code as its reason. A sentence explains a fault, such as a model that cannot be reached.
		return adapters.NotStarted
	case r.Status == "skipped":
		return adapters.Skipped
	case strings.Contains(r.Error, "timed out"), strings.Contains(r.Error, "noOutputTimeoutSeconds"):
		return adapters.TimedOut
	case strings.Contains(r.Error, "job interrupted"):
		return adapters.Interrupted
	}
	for _, entry := range r.Diagnostics.Entries {
		if strings.HasPrefix(entry.Message, "command failed to start") {
			return adapters.NotStarted
		}
	}
	return adapters.Failed
}

// failingExitCode returns the exit code of a failed command, or -1 if it did not exit by itself.
func (r storedRun) failingExitCode() int {
	for _, entry := range r.Diagnostics.Entries {
		if entry.Source == "exec" && entry.ExitCode != nil && r.outcome() == adapters.Failed {
			return *entry.ExitCode
		}
	}
	return -1
}
