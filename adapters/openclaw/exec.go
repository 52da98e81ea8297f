package openclaw

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	calendar "keeptime/internal/schedule"
	"keeptime/internal/tick/args"
)

// The gateway has no settings for adapters.Supervision. So a supervised command is started through `reconcile exec`,
// whose arguments carry them. Any other job cannot be started that way, and keeps its alert in its description.
const (
	execCommand = "exec"
	// defaultCommandTimeout is the gateway's limit for a command that has none of its own.
	defaultCommandTimeout = 10 * time.Minute
	// reportAllowance is the time that exec gets for pings and alerts, and stopAllowance that for ending one attempt.
	reportAllowance = 3 * time.Minute
	stopAllowance   = 15 * time.Second
	// longestTimeLimit is about the longest that the gateway's timers can count.
	longestTimeLimit = 24 * text.Day
	// inheritedDir makes exec start the command wherever the gateway started exec.
	inheritedDir = "."
)

// usesExec reports whether the gateway starts the job through `reconcile exec`.
func usesExec(job adapters.Job) bool {
	asked := job.Supervision
	return len(job.Command) > 0 && !asked.IsZero()
}

// normalizeSupervision returns the job as it will be read back from exec's arguments, or from its description.
func (h *Host) normalizeSupervision(job adapters.Job) (adapters.Job, error) {
	if job.Alert.Owner {
		job.Alert = adapters.Delivery{Owner: true}
	}
	if len(job.Command) == 0 {
		job.Supervision = adapters.Supervision{Alert: job.Alert, AlertOthers: job.AlertOthers, NoAlert: job.NoAlert, AlertAfter: job.AlertAfter}
	}
	if !usesExec(job) {
		return job, nil
	}
	reason := "with `" + strings.Join(config.KeysNeeding(config.Tick, job), "`, `") + "` a job is started through reconcile, "
	switch {
	case job.MailOutput:
		return job, errors.New("OpenClaw sends no mail, so it cannot do `mail: output`; use `deliver`")
	case job.Native.NoOutputTimeout > 0:
		return job, errors.New(reason + "which holds its output back, so it cannot have `no_output_timeout`")
	case !filepath.IsAbs(h.options.Reconcile):
		return job, errors.New(reason + "which has no permanent path; install reconcile, and run that copy")
	case job.Cron == calendar.AfterJobs && h.mayBeElsewhere():
		return job, errors.New("`after` needs the histories in this workspace, and the gateway may be on another machine; give the job a schedule")
	case job.Cron == calendar.AfterJobs && (job.Native.Trigger != "" || job.Native.DeleteAfterRun):
		return job, errors.New("a job with `after` is also woken when it is not due, so it cannot have `trigger` or `delete_after_run`")
	case !args.IsKey(job.Key):
		return job, errors.New(reason + "so its key must be three plain words, joined by colons")
	}
	if job.Native.Inherit {
		job.Dir = cmp.Or(job.Dir, inheritedDir)
	}
	job.Dir = cmp.Or(job.Dir, job.Workspace)
	if !job.Unlimited {
		job.Timeout = cmp.Or(job.Timeout, defaultCommandTimeout)
	}
	return job, nil
}

// startFolder returns the folder in which the gateway starts exec, or "" for its own.
func startFolder(job adapters.Job) string {
	if job.Dir == inheritedDir {
		return ""
	}
	return protectSpaces(job.Workspace)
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
	if !usesExec(job) || job.Unlimited {
		return job.Timeout
	}
	if job.Lock != "" { // the wait for it does not count against the job's own limit
		return longestTimeLimit
	}
	limit := job.LongestRun() + reportAllowance + time.Duration(job.Retries)*stopAllowance
	return wholeSeconds(min(limit, longestTimeLimit))
}

// unwrapExec turns a job that the gateway starts through exec into the job that was declared. It returns any other
// job as it is, and so too one whose arguments are damaged, which then differs from its declaration.
func unwrapExec(job adapters.Job) (_ adapters.Job, launcher string) {
	argv := job.Command
	if len(argv) < 3 || argv[1] != execCommand || argv[2] != job.Key {
		return job, ""
	}
	carried, err := args.ParseWords(argv[2:])
	if err != nil || !usesExec(carried) {
		return job, ""
	}
	job.Command, job.Dir, job.Stdin = carried.Command, carried.Dir, carried.Stdin
	job.Timeout, job.Unlimited = carried.Timeout, carried.Unlimited
	job.Supervision, job.EarlierDefaults = carried.Supervision, carried.EarlierDefaults
	if carried.Cron == calendar.AfterJobs {
		job.Cron = carried.Cron
	}
	return job, argv[0]
}
