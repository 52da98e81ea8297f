package openclaw

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/secret"
	"keeptime/internal/base/text"
)

const outputTail = 4 << 10

// storedRun is one entry of a job's history.
type storedRun struct {
	JobID          string      `json:"jobId"`
	DeliveryStatus string      `json:"deliveryStatus"`
	RunAtMS        int64       `json:"runAtMs"`
	DurationMS     int64       `json:"durationMs"`
	Status         string      `json:"status"`
	Error          string      `json:"error"`
	Summary        string      `json:"summary"`
	Diagnostics    diagnostics `json:"diagnostics"`
	DeliveryError  string      `json:"deliveryError"`
	Delivery       struct {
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
	NextRunAtMS       int64           `json:"nextRunAtMs"`
	RunningAtMS       int64           `json:"runningAtMs"`
	LastRunAtMS       int64           `json:"lastRunAtMs"`
	LastDurationMS    int64           `json:"lastDurationMs"`
	LastRunStatus     string          `json:"lastRunStatus"`
	LastError         string          `json:"lastError"`
	LastDiagnostics   diagnostics     `json:"lastDiagnostics"`
	LastDeliveryError string          `json:"lastDeliveryError"`
	TriggerState      json.RawMessage `json:"triggerState"` // what a script or trigger keeps between runs
	ConsecutiveErrors int             `json:"consecutiveErrors"`
	AutoDisabled      *struct {
		Reason string `json:"reason"`
	} `json:"autoDisabled"`
}

func (s storedJob) state(job adapters.Installed, private secret.List) adapters.State {
	stored := s.State
	state := adapters.State{AutoDisabled: stored.AutoDisabled != nil, Failures: stored.ConsecutiveErrors}
	if stored.LastRunStatus == "ok" {
		state.LastSuccess = time.UnixMilli(stored.LastRunAtMS)
	}
	// While a job runs, NextRunAtMS still names the slot that started it. That slot is not overdue.
	if s.Enabled && stored.NextRunAtMS > stored.RunningAtMS {
		state.Due = time.UnixMilli(stored.NextRunAtMS)
		state.Next = state.Due
	}
	switch {
	case stored.RunningAtMS != 0:
		state.Last = &adapters.Run{Started: time.UnixMilli(stored.RunningAtMS), Outcome: adapters.Running}
	case stored.LastRunAtMS != 0:
		state.Last = new(storedRun{
			RunAtMS: stored.LastRunAtMS, DurationMS: stored.LastDurationMS, Status: stored.LastRunStatus,
			Error: stored.LastError, Diagnostics: stored.LastDiagnostics, DeliveryError: stored.LastDeliveryError,
		}.run(job, private))
	}
	return state
}

func (r storedRun) run(job adapters.Installed, private secret.List) adapters.Run {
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
	if run.Outcome == adapters.Failed && len(job.Command) > 0 && !r.lacksEnd() {
		run = withCause(run, job, private)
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

// execFailure matches the line with which `reconcile exec` ends a failed run: the job's name and adapters.Run.String.
var execFailure = text.Pattern(`(?m)^(?:✗ )?\S+ failed after [^\s:]+(?: \((?:exit (\d+))?(?:, )?(?:(\d+) attempts)?\))?(?:: (.*))?$`)

// withCause gives a failed command the cause that its output names. The gateway's error only repeats the exit code.
func withCause(run adapters.Run, job adapters.Installed, private secret.List) adapters.Run {
	if lines := execFailure().FindAllStringSubmatch(run.Output, -1); job.Launcher != "" && len(lines) > 0 {
		last := lines[len(lines)-1]
		if code, err := strconv.Atoi(last[1]); err == nil {
			run.ExitCode = code
		}
		run.Attempts, _ = strconv.Atoi(last[2]) // 0 if there was only one
		run.Error = cmp.Or(private.Line(last[3]), run.Error)
		return run
	}
	// The gateway puts stderr after stdout.
	output := trim(run.Output)
	cause := private.Line(output[strings.LastIndexByte(output, '\n')+1:])
	switch {
	case cause == "", cause == "NO_REPLY":
	case run.ExitCode > 0:
		run.Error = cause
	default: // the gateway's error names the signal
		run.Error += ": " + cause
	}
	return run
}

// outcome says how the run ended. The gateway's status is only ok, skipped or error, so the kind of error has to be
// read from its message.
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
