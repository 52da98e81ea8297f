package config

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/schedule"
	"keeptime/internal/workspace"
)

// RunnerTimeout limits one of Keeptime's own runners that gives no timeout. Any other job has no limit.
const RunnerTimeout = 10 * time.Minute

const longestCatchUp = 366 * text.Day

// ReminderName is the name of the job that follows from the owner's profile.
const ReminderName = "owner-reminder"

// Job is a job as declared. It has exactly one of Run, Command, Prompt, Native.Event and Native.Script.
type Job struct {
	Name     string
	Schedule schedule.Schedule
	Run      workspace.Program
	Command  []string
	Prompt   string
	Model    string
	Dir      string
	Env      map[string]string
	Timeout  time.Duration
	CatchUp  time.Duration
	Deliver  adapters.Delivery
	Disabled bool

	Description string
	Stdin       string
	EnvUsesHome bool // a value in Env was written with ~ or $HOME
	Unlimited   bool // it has no time limit
	Jitter      time.Duration
	OnlyOn      []string // patterns of host names; with none, the job is for every machine
	RenamedFrom []string
	Supervision adapters.Supervision
	Native      adapters.Native
	Container   adapters.Container

	// DeclaresBackground is false if Supervision.KeepBackground is only the default.
	DeclaresBackground bool
}

// jobKeys are the keys of a job, and of `defaults:`.
var jobKeys = slices.Concat(
	[]string{"description", "run", "command", "prompt", "model", "cron", "every", "from", "at", "timezone", "jitter", "timeout", "catch_up"},
	[]string{"deliver", "alert", "alert_after", "enabled", "only_on", "renamed_from"},
	commandKeys, nativeKeys, containerKeys,
)

// commandKeys mean nothing for an agent turn.
var commandKeys = []string{
	"shell", "stdin", "dir", "env", "env_file", "kill_after", "ok_exit", "background", "mail", "retries", "retry_wait", "ping_url", "ping_url_file",
}

// readJob reads one entry of `jobs:`. The defaults fill in what it does not say.
func (c *Config) readJob(name string, v yamlfile.Value, defaults yamlfile.Mapping) Job {
	if _, err := ParseName(name); v.Check(err) && name == ReminderName {
		v.Failf("this name is reserved for the reminder that `remind setup` makes; choose another")
	}
	own := v.Mapping(jobKeys...)
	m := withDefaults(own, defaults)
	RequireOne(m, actionKeys...)
	RequireOne(m, "cron", "every", "at")
	job := c.readJobKeys(m)
	job.Name = name
	checkNative(m, job)
	checkJobShell(m, job)

	if job.Run.Announces() && m.Get("deliver").Missing() {
		job.Deliver.Owner = true
	}
	// Without catching up, a laptop that sleeps at night would start every day with a stale snapshot.
	if job.Run == workspace.Heartbeat && m.Get("catch_up").Missing() {
		job.CatchUp = text.Day
	}
	if !own.Get("shell").Missing() && (job.Run != "" || m.Get("command").IsList()) {
		own.Get("shell").Failf("only a `command` that is a string goes through a shell; remove `shell`, or write the command as a string")
	}
	if job.Model != "" && job.Prompt == "" {
		m.Get("model").Failf("only a `prompt` job has a model")
	}
	for _, key := range commandKeys {
		if job.Prompt != "" && !m.Get(key).Missing() {
			m.Get(key).Failf("a `prompt` job is an agent turn, and has no %s; remove that key", key)
		}
	}
	if job.Run == workspace.Heartbeat && job.Deliver != (adapters.Delivery{}) {
		m.Get("deliver").Failf("the heartbeat never delivers; remove this key")
	}
	if env, usesHome := readJobEnv(own, defaults); job.Run != "" || len(job.Command) > 0 {
		job.Env, job.EnvUsesHome = env, usesHome
	}
	return job
}

// readJobKeys reads each key by itself, without asking whether they fit together.
func (c *Config) readJobKeys(m yamlfile.Mapping) Job {
	job := Job{
		Run:         yamlfile.Choose(m.Get("run"), "", workspace.Heartbeat, workspace.Obligations, workspace.Pulse),
		Command:     c.readJobCommand(m),
		Prompt:      m.Get("prompt").Text(),
		Model:       m.Get("model").Text(),
		Dir:         cmp.Or(ReadFolder(c.Dir, m.Get("dir")), string(c.Dir)),
		CatchUp:     m.Get("catch_up").Duration(0),
		Disabled:    !m.Get("enabled").Bool(true),
		Description: m.Get("description").Text(),
		Jitter:      m.Get("jitter").Duration(0),
		OnlyOn:      readOnlyOn(m.Get("only_on")),
		RenamedFrom: readFormerNames(m.Get("renamed_from")),
		Supervision: c.readSupervision(m),
		Container:   readContainer(m),
	}
	job.Native, job.Deliver = readNative(m)
	if stdin := m.Get("stdin"); !stdin.Missing() {
		job.Stdin = stdin.Verbatim()
	}
	if job.Native.Inherit && m.Get("dir").Missing() && !m.Get("dir").IsTilde() {
		job.Dir = ""
	}
	job.Timeout, job.Unlimited = readTimeout(m.Get("timeout"), job)
	job.Supervision.KeepBackground, job.DeclaresBackground = readBackground(m.Get("background"), job), !m.Get("background").Missing()
	job.Schedule.Zone = yamlfile.Read(m.Get("timezone"), cmp.Or(c.Zone, time.UTC), schedule.LoadZone)
	job.Schedule.Cron = readSchedule(m, job.Schedule.Zone)
	if job.CatchUp > longestCatchUp {
		m.Get("catch_up").Failf("must be at most 366d")
	}
	return job
}

func readTimeout(v yamlfile.Value, job Job) (limit time.Duration, unlimited bool) {
	switch {
	case v.Missing() && job.Native.Inherit:
		return 0, false
	case v.Missing() && job.Run == "", strings.EqualFold(v.Text(), "none"):
		return 0, true
	}
	limit = v.Duration(RunnerTimeout)
	if limit <= 0 {
		v.Failf("must be longer than 0; for no limit, write `none`")
	}
	return limit, false
}

// readBackground reports whether what the job's command starts may outlive it. By default it may, as under cron. A
// job with `inherit` or `no_output_timeout` is one that its host starts directly, and so follows that host's rule.
func readBackground(v yamlfile.Value, job Job) bool {
	if v.Missing() {
		return len(job.Command) > 0 && !job.Native.Inherit && job.Native.NoOutputTimeout == 0
	}
	return yamlfile.Choose(v, "", "stop", "keep") == "keep"
}

// readDestination reads `owner`, `none` or {channel, to, account}.
func readDestination(v yamlfile.Value) adapters.Delivery {
	if !v.IsMapping() {
		return adapters.Delivery{Owner: yamlfile.Choose(v, "none", "owner", "none") == "owner"}
	}
	m := v.Mapping("channel", "to", "account")
	if m.Get("channel").Missing() {
		v.Failf("needs a channel")
	}
	return readAddress(m)
}

func readAddress(m yamlfile.Mapping) adapters.Delivery {
	return adapters.Delivery{
		Channel: strings.ToLower(yamlfile.Read(m.Get("channel"), "", ParseName)),
		To:      m.Get("to").Text(),
		Account: m.Get("account").Text(),
	}
}
