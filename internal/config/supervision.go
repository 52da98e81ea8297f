package config

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
)

// This file has the values of the keys that say what happens around a run, where a plain type does not serve.

// RunnerTimeout limits one of Keeptime's own runners that gives no timeout. Any other job has no limit.
const RunnerTimeout = 10 * time.Minute

const defaultRetryWait = 10 * time.Second

var enabled = value{
	schema: ref("switch"),
	read:   func(in input, job *Job) { job.Disabled = !in.Bool(true) },
	shown:  func(job *Job) string { return strconv.FormatBool(!job.Disabled) },
	yaml: func(_ *Config, job *Job) yamlfile.Node {
		if job.Disabled {
			return yamlfile.Bool(false)
		}
		return nil
	},
}

// timeout is a duration or `none`. With `inherit`, a job that gives neither leaves the limit to its host.
var timeout = value{
	schema: anyOf(ref("duration"), `{"const": "none"}`),
	read: func(in input, job *Job) {
		switch {
		case in.Missing() && inherits(in):
		case in.Missing() && job.Run == "", strings.EqualFold(in.Text(), "none"):
			job.Unlimited = true
		default:
			job.Timeout = in.Duration(RunnerTimeout)
			if job.Timeout <= 0 {
				in.Failf("must be longer than 0; for no limit, write `none`")
			}
		}
	},
	text: func(job *Job) string { return cmp.Or(when(job.Unlimited, "none"), duration.text(job.Timeout)) },
	parse: func(job *Job, s string) (err error) {
		job.Unlimited = s == "none"
		if !job.Unlimited {
			job.Timeout, err = text.ParseDuration(s)
		}
		return err
	},
	yaml: func(_ *Config, job *Job) yamlfile.Node {
		return plainOrNil(cmp.Or(when(job.Unlimited && job.Native.Inherit, "none"), duration.text(job.Timeout)))
	},
}

// gracePeriod is at least a millisecond if it is given, because 0 stands for the default.
var gracePeriod = duration.readBy(func(in input) time.Duration {
	if in.Missing() {
		return 0
	}
	return max(in.Duration(0), time.Millisecond)
})

var exitCodes = listOf(countUpTo(255))

// The next two stay zero where they would have no effect, so that they are not written to the host.
var (
	alertAfter = count.described(`{"type": "integer", "minimum": 1}`).readBy(func(in input) int {
		if in.Int(1) < 1 {
			in.Failf("must be at least 1; for no alert, write `alert: none`")
		}
		if in.Int(1) == 1 || isWord(in.job.Get("alert"), "none") {
			return 0
		}
		return in.Int(1)
	}).at(func(j *Job) *int { return &j.AlertAfter })

	retryWait = duration.readBy(func(in input) time.Duration {
		durationUpToDays(1).read(in)
		if in.job.Get("retries").Int(0) == 0 {
			return 0
		}
		return in.Duration(defaultRetryWait)
	}).at(func(j *Job) *time.Duration { return &j.RetryWait })
)

// background says whether what a command starts may outlive it. By default it may, as under cron. A job with `inherit`
// or `no_output_timeout` is one that its host starts directly, and so follows that host's rule.
var background = func() value {
	stopOrKeep := either("stop", "keep")
	v := stopOrKeep.at(func(j *Job) *bool { return &j.KeepBackground })
	v.read = func(in input, job *Job) {
		byDefault := len(job.Command) > 0 && !inherits(in) && in.job.Get("no_output_timeout").Duration(0) == 0
		job.DeclaresBackground = !in.Missing()
		job.KeepBackground = stopOrKeep.read(in) || byDefault && in.Missing()
	}
	v.shown = func(job *Job) string { return cmp.Or(v.text(job), "stop") }
	v.yaml = nil // an imported job has the default
	return v
}()

// inherit leaves the PATH, the folder and the time limit to the host, where the job does not give them.
var inherit = func() value {
	v := flag.at(func(j *Job) *bool { return &j.Native.Inherit })
	v.arguments = func(job *Job) []string { return strings.Fields(when(job.Native.Inherit, "yes")) }
	return v
}()

func inherits(in input) bool { return in.job.Get("inherit").Bool(false) }

var session = word.described(`{"type": "string", "pattern": "^(main|isolated|current|session:.+)$"}`).readBy(func(in input) string {
	if s := in.Text(); !isNamedSession(s) && !slices.Contains([]string{"", "main", "isolated", "current"}, s) {
		in.Failf("must be main, isolated, current or session:ID")
	}
	return in.Text()
})

func isNamedSession(s string) bool { return strings.HasPrefix(s, "session:") && s != "session:" }

// isWord reports whether a value is this one word. It leaves any mistake in the value to the value's own field.
func isWord(v yamlfile.Value, word string) bool { return strings.EqualFold(v.Apart().Text(), word) }

func plainOrNil(s string) yamlfile.Node {
	if s == "" {
		return nil
	}
	return yamlfile.Plain(s)
}
