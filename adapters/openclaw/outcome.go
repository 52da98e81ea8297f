package openclaw

import (
	"cmp"
	"strings"
	"time"

	"keeptime/adapters"
)

const outputTail = 4 << 10

// storedRun is one entry of a job's history.
type storedRun struct {
	RunAtMS       int64       `json:"runAtMs"`
	DurationMS    int64       `json:"durationMs"`
	Status        string      `json:"status"`
	Error         string      `json:"error"`
	Summary       string      `json:"summary"`
	Diagnostics   diagnostics `json:"diagnostics"`
	DeliveryError string      `json:"deliveryError"`
	Delivery      struct {
		Intended destination `json:"intended"`
		Resolved destination `json:"resolved"`
	} `json:"delivery"`
}

type destination struct {
	To string `json:"to"`
}

type diagnostics struct {
	Summary string `json:"summary"` // has the output even when that was NO_REPLY
	Entries []struct {
		Source   string `json:"source"`
		Message  string `json:"message"`
		ExitCode *int   `json:"exitCode"`
	} `json:"entries"`
}

// storedState is what a listing says of a job's runs.
type storedState struct {
	NextRunAtMS       int64       `json:"nextRunAtMs"`
	RunningAtMS       int64       `json:"runningAtMs"`
	LastRunAtMS       int64       `json:"lastRunAtMs"`
	LastDurationMS    int64       `json:"lastDurationMs"`
	LastRunStatus     string      `json:"lastRunStatus"`
	LastError         string      `json:"lastError"`
	LastDiagnostics   diagnostics `json:"lastDiagnostics"`
	LastDeliveryError string      `json:"lastDeliveryError"`
	AutoDisabled      *struct {
		Reason string `json:"reason"`
	} `json:"autoDisabled"`
}

func (s storedJob) state(private secrets) adapters.State {
	stored := s.State
	state := adapters.State{AutoDisabled: stored.AutoDisabled != nil}
	// While a job runs, NextRunAtMS still names the slot that started it. That slot is not overdue.
	if s.Enabled && stored.NextRunAtMS > stored.RunningAtMS {
		state.Due = time.UnixMilli(stored.NextRunAtMS)
	}
	switch {
	case stored.RunningAtMS != 0:
		state.Last = &adapters.Run{Started: time.UnixMilli(stored.RunningAtMS), Outcome: adapters.Running}
	case stored.LastRunAtMS != 0:
		state.Last = new(storedRun{
			RunAtMS: stored.LastRunAtMS, DurationMS: stored.LastDurationMS, Status: stored.LastRunStatus,
			Error: stored.LastError, Diagnostics: stored.LastDiagnostics, DeliveryError: stored.LastDeliveryError,
		}.run(private))
	}
	return state
}

func (r storedRun) run(private secrets) adapters.Run {
	output := private.hide(cmp.Or(r.Summary, r.Diagnostics.Summary))
	run := adapters.Run{
		Started: time.UnixMilli(r.RunAtMS), DurationMS: r.DurationMS, Outcome: r.outcome(),
		Output: strings.ToValidUTF8(output[max(0, len(output)-outputTail):], ""),
		Error:  private.line(r.Error), DeliveryError: private.deliveryLine(r.DeliveryError),
	}
	if run.Output == r.Error { // the gateway fills an empty summary with the error
		run.Output = ""
	}
	if run.Outcome.Bad() {
		run.ExitCode = r.failingExitCode()
	}
	return run
}

// outcome says how the run ended. The gateway's status is only ok, skipped or error, so the kind of error has to be
// read from its message.
func (r storedRun) outcome() adapters.Outcome {
	switch {
	case r.Status == "ok":
		return adapters.OK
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
