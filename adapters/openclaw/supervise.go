package openclaw

import (
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/tick/args"
)

// The gateway has no settings for adapters.Supervision. So a supervised command is started through `reconcile exec`,
// whose arguments carry them. A prompt cannot be started that way, and keeps its alert in its description.
const (
	execCommand = "exec"
	// defaultCommandTimeout is the gateway's limit for a command that has none of its own.
	defaultCommandTimeout = 10 * time.Minute
	// reportAllowance is the time that exec gets for pings and alerts, and stopAllowance that for ending one attempt.
	reportAllowance = 3 * time.Minute
	stopAllowance   = 15 * time.Second
	// longestTimeLimit is about the longest that the gateway's timers can count.
	longestTimeLimit = 24 * text.Day

	descriptionPrefix = "Managed by Keeptime from "
	alertPrefix       = ", with "
)

// usesExec reports whether the gateway starts the job through `reconcile exec`.
func usesExec(job adapters.Job) bool {
	return job.Prompt == "" && !job.Supervision.IsZero()
}

// normalizeSupervision returns the job as it will be read back from exec's arguments, or from its description.
func (h *Host) normalizeSupervision(job adapters.Job) (adapters.Job, error) {
	if job.Alert.Owner {
		job.Alert = adapters.Delivery{Owner: true}
	}
	if job.Prompt != "" {
		job.Supervision = adapters.Supervision{Alert: job.Alert, AlertAfter: job.AlertAfter}
	}
	if !usesExec(job) {
		return job, nil
	}
	const reason = "a job with alert, retries, ping_url or background is started through reconcile, "
	switch {
	case !filepath.IsAbs(h.reconcile):
		return job, errors.New(reason + "which has no permanent path; install reconcile, and run that copy")
	case !args.IsKey(job.Key):
		return job, errors.New(reason + "so its key must be three plain words, joined by colons")
	}
	job.Dir = cmp.Or(job.Dir, job.Workspace)
	job.Timeout = cmp.Or(job.Timeout, defaultCommandTimeout)
	return job, nil
}

// execArgv returns the command that starts a supervised job. It leaves out the environment, which exec inherits, and
// the destination, to which the gateway delivers.
func execArgv(reconcile string, job adapters.Job) []string {
	if len(job.EnvFiles) == 0 { // or else exec has to know which variables win over the files
		job.Env = nil
	}
	job.Delivery = adapters.Delivery{Channel: job.Delivery.Channel}
	return append([]string{reconcile, execCommand}, args.From(job).Words()...)
}

// timeLimit returns the gateway's limit for one run. Under exec, which enforces the job's own limit, that covers
// every attempt and the waits between them.
func timeLimit(job adapters.Job) time.Duration {
	if !usesExec(job) {
		return job.Timeout
	}
	limit := job.LongestRun() + reportAllowance + time.Duration(job.Retries)*stopAllowance
	return wholeSeconds(min(limit, longestTimeLimit))
}

// unwrapExec turns a job that the gateway starts through exec into the job that was declared. It returns any other
// job as it is, and so too one whose arguments are damaged, which then differs from its declaration.
func unwrapExec(stored adapters.Installed, reconcile string) adapters.Installed {
	argv := stored.Command
	end := slices.Index(argv, "--")
	if end < 3 || argv[1] != execCommand || argv[2] != stored.Key {
		return stored
	}
	carried, err := args.Parse(argv[2:end], argv[end+1:])
	if err != nil || !usesExec(carried) {
		return stored
	}
	job := stored
	job.Launcher = argv[0]
	job.Command = carried.Command
	job.Dir = carried.Dir
	job.Timeout = carried.Timeout
	job.Supervision = carried.Supervision

	expect := func(field, got, want string) {
		if got != want {
			job.Deviations = append(job.Deviations, adapters.Difference{Field: field, Old: got, New: want})
		}
	}
	if reconcile != "" && safefile.PreferLink(job.Launcher, reconcile) != job.Launcher {
		expect("program", job.Launcher, reconcile)
	}
	if !slices.Equal(argv, execArgv(job.Launcher, job.Job)) {
		expect("arguments", "edited by hand", "as Keeptime writes them") // they may hold a destination or a URL
	}
	expect("start folder", stored.Dir, protectSpaces(carried.Workspace))
	expect("overall time limit", text.Duration(stored.Timeout), text.Duration(timeLimit(job.Job)))
	return job
}

// promptAlert is the part of a prompt job's description that says whom to alert.
type promptAlert struct {
	Alert adapters.Delivery `json:"alert,omitzero"`
	After int               `json:"alert_after,omitzero"`
}

// description returns the text that records a job's workspace, and a prompt's alert. The path is quoted so that it
// reads back exactly.
func description(job adapters.Job) string {
	described := descriptionPrefix + strconv.Quote(job.Workspace)
	alert := promptAlert{job.Alert, job.AlertAfter}
	if job.Prompt == "" || alert == (promptAlert{}) {
		return described
	}
	encoded, _ := json.Marshal(alert) // strings and numbers cannot fail
	return described + alertPrefix + string(encoded)
}

// readDescription is the inverse of description. What was edited beyond reading is left empty.
func readDescription(described string) (workspace string, alert promptAlert) {
	rest, ours := strings.CutPrefix(described, descriptionPrefix)
	quoted, err := strconv.QuotedPrefix(rest)
	if !ours || err != nil {
		return "", promptAlert{}
	}
	workspace, _ = strconv.Unquote(quoted)
	if json.Unmarshal([]byte(strings.TrimPrefix(rest, quoted+alertPrefix)), &alert) != nil {
		return workspace, promptAlert{}
	}
	return workspace, alert
}
