package report

import (
	"maps"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/secret"
	"keeptime/internal/base/text"
	"keeptime/internal/reconcile"
	"keeptime/internal/schedule"
)

// optionalSettings are those that `status NAME` shows only for a job that uses them.
type optionalSettings struct {
	Description    string            `json:"description,omitempty"`
	Stdin          string            `json:"stdin,omitempty"`
	Env            map[string]string `json:"env,omitempty"`
	EnvFiles       []string          `json:"env_file,omitempty"`
	KillAfterMS    int64             `json:"kill_after_ms,omitempty"`
	OKExit         []int             `json:"ok_exit,omitempty"`
	MailOutput     bool              `json:"mail_output,omitempty"`
	KeepBackground bool              `json:"keep_background,omitempty"`
	JitterMS       int64             `json:"jitter_ms,omitempty"`
	Inherit        bool              `json:"inherit,omitempty"`
	OnlyOn         []string          `json:"only_on,omitempty"`
	RenamedFrom    []string          `json:"renamed_from,omitempty"`
}

func optionalSettingsOf(job reconcile.JobStatus) optionalSettings {
	return optionalSettings{
		Description: job.Declared.Description, Stdin: job.Stdin, Env: shownVariables(job.Env), EnvFiles: job.EnvFiles,
		KillAfterMS: job.KillAfter.Milliseconds(), OKExit: job.OKExit, MailOutput: job.MailOutput, KeepBackground: job.KeepBackground,
		JitterMS: job.Declared.Jitter.Milliseconds(), Inherit: job.Native.Inherit, OnlyOn: job.Declared.OnlyOn, RenamedFrom: job.Declared.RenamedFrom,
	}
}

func optionalRows(job reconcile.JobStatus) (rows [][]string) {
	add := func(used bool, label, value string) {
		if used {
			rows = append(rows, []string{label, value})
		}
	}
	add(job.Stdin != "", "Input:", text.Shorten(onOneLine(job.Stdin), 200))
	env := shownVariables(job.Env)
	for _, name := range slices.Sorted(maps.Keys(env)) {
		rows = append(rows, []string{"Variable:", name + "=" + env[name]})
	}
	add(len(job.EnvFiles) > 0, "Env files:", strings.Join(job.EnvFiles, ", "))
	add(job.KillAfter > 0, "Kill after:", text.Duration(job.KillAfter))
	add(len(job.OKExit) > 0, "Good exit codes:", "0,"+schedule.List(job.OKExit))
	add(job.MailOutput, "Mail:", "any output")
	add(job.KeepBackground, "Background:", "keep")
	add(job.Declared.Jitter > 0, "Jitter:", "up to "+text.Duration(job.Declared.Jitter))
	add(job.Native.Inherit, "Inherit:", "yes")
	add(len(job.Declared.OnlyOn) > 0, "Only on:", strings.Join(job.Declared.OnlyOn, ", "))
	add(len(job.Declared.RenamedFrom) > 0, "Renamed from:", strings.Join(job.Declared.RenamedFrom, ", "))
	return rows
}

// shownVariables leaves out those that every job has, and hides the values that look secret.
func shownVariables(env map[string]string) map[string]string {
	shown := map[string]string{}
	for name, value := range env {
		switch {
		case name == "PATH" || strings.HasPrefix(name, "KEEPTIME_"):
		case secret.Likely(name, value):
			shown[name] = secret.Hidden
		default:
			shown[name] = value
		}
	}
	return shown
}

func timeLimit(job adapters.Job) string {
	if job.Timeout == 0 && !job.Unlimited {
		return "the host's"
	}
	return durationOrNone(job.Timeout)
}
