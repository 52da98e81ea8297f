package workspace

import (
	"cmp"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/schedule"
)

// DefaultTimeout limits a job that gives no timeout.
const DefaultTimeout = 10 * time.Minute

const longestCatchUp = 366 * text.Day

// ReminderName is the name of the job that follows from the owner's profile.
const ReminderName = "owner-reminder"

// Program is one of Keeptime's own programs.
type Program string

// The programs. A job may `run` the first three.
const (
	Heartbeat   Program = "heartbeat"
	Obligations Program = "obligations-check"
	Pulse       Program = "pulse-poll"
	Remind      Program = "remind"
	Reconcile   Program = "reconcile"
)

// Announces is true of the runners that tell the owner what they find.
func (p Program) Announces() bool { return p == Obligations || p == Pulse }

// Job is a job as declared. It has exactly one of Run, Command and Prompt.
type Job struct {
	Name     string
	Schedule schedule.Schedule
	Run      Program
	Command  []string
	Prompt   string
	Model    string
	Dir      string
	Env      map[string]string
	Timeout  time.Duration
	CatchUp  time.Duration
	Deliver  Deliver
	Disabled bool
}

// Deliver is where a job's output goes: to the owner, to a destination, or nowhere.
type Deliver struct {
	Owner                bool
	Channel, To, Account string
}

func (c *Config) job(name string, v yamlfile.Value) Job {
	if _, err := ParseName(name); v.Check(err) && name == ReminderName {
		v.Failf("this name is reserved for the reminder that `remind setup` makes; choose another")
	}
	m := v.Mapping("run", "command", "prompt", "model", "cron", "every", "timezone", "dir", "env", "timeout", "catch_up", "deliver", "enabled")
	RequireOne(m, "run", "command", "prompt")
	RequireOne(m, "cron", "every")
	job := Job{
		Name:     name,
		Run:      yamlfile.Choose(m.Get("run"), "", Heartbeat, Obligations, Pulse),
		Command:  c.Dir.ReadCommand(m.Get("command")),
		Prompt:   m.Get("prompt").Text(),
		Model:    m.Get("model").Text(),
		Dir:      cmp.Or(c.Dir.ReadPath(m.Get("dir")), string(c.Dir)),
		Env:      environment(m.Get("env")),
		Timeout:  m.Get("timeout").Duration(DefaultTimeout),
		CatchUp:  m.Get("catch_up").Duration(0),
		Deliver:  deliver(m.Get("deliver")),
		Disabled: !m.Get("enabled").Bool(true),
	}
	job.Schedule.Zone = yamlfile.Read(m.Get("timezone"), cmp.Or(c.Zone, time.UTC), schedule.LoadZone)
	job.Schedule.Cron = yamlfile.Read(m.Get("cron"), yamlfile.Read(m.Get("every"), schedule.Cron{}, every), schedule.ParseCron)

	if job.Run.Announces() && m.Get("deliver").Missing() {
		job.Deliver.Owner = true
	}
	if job.Run == Heartbeat && m.Get("catch_up").Missing() { // or every night's sleep would leave the snapshot stale
		job.CatchUp = text.Day
	}
	if job.Timeout <= 0 {
		m.Get("timeout").Failf("must be longer than 0; every job has a time limit")
	}
	if job.CatchUp > longestCatchUp {
		m.Get("catch_up").Failf("must be at most 366d")
	}
	if job.Model != "" && job.Prompt == "" {
		m.Get("model").Failf("only a `prompt` job has a model")
	}
	for _, key := range []string{"dir", "env"} {
		if job.Prompt != "" && !m.Get(key).Missing() {
			m.Get(key).Failf("a `prompt` job is an agent turn, and has no %s", key)
		}
	}
	if job.Run == Heartbeat && job.Deliver != (Deliver{}) {
		m.Get("deliver").Failf("the heartbeat never delivers; remove this key")
	}
	return job
}

func every(s string) (schedule.Cron, error) {
	interval, err := text.ParseDuration(s)
	if err != nil {
		return schedule.Cron{}, err
	}
	return schedule.Every(interval)
}

func environment(v yamlfile.Value) map[string]string {
	env := map[string]string{}
	for name, value := range v.Mapping().All {
		switch {
		case name == "" || !strings.ContainsAny(name[:1], letters+"_") || strings.Trim(name, letters+digits+"_") != "":
			value.Failf("a variable's name has letters, digits and underscores, and does not start with a digit")
		case name == EnvWorkspace || name == EnvJob || name == EnvRoute:
			value.Failf("Keeptime sets this variable itself; remove it")
		}
		env[name] = withoutNUL(value, value.Verbatim())
	}
	return env
}

func deliver(v yamlfile.Value) Deliver {
	if !v.IsMapping() {
		return Deliver{Owner: yamlfile.Choose(v, "none", "owner", "none") == "owner"}
	}
	m := v.Mapping("channel", "to", "account")
	if m.Get("channel").Missing() {
		v.Failf("needs a channel")
	}
	return Deliver{
		Channel: strings.ToLower(yamlfile.Read(m.Get("channel"), "", ParseName)),
		To:      m.Get("to").Text(),
		Account: m.Get("account").Text(),
	}
}
