package config

import (
	"slices"
	"sync"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/schedule"
	"keeptime/internal/workspace"
)

// ReminderName is the name of the job that follows from the owner's profile.
const ReminderName = "owner-reminder"

// Job is a job as it is declared. It has exactly one of Run, Command, Prompt, Native.Event and Native.Script.
type Job struct {
	adapters.Job
	// Schedule is Cron and Zone, parsed.
	Schedule schedule.Schedule

	// No host stores the rest.

	Run         workspace.Program
	OnlyOn      []string // patterns of host names; with none, the job is for every machine
	RenamedFrom []string
	EnvUsesHome bool // a value in Env was written with ~ or $HOME
	// DeclaresBackground is false if KeepBackground is only the default.
	DeclaresBackground bool
}

// WithoutMail returns the job as a host that sends no mail gets it. `mail: output` asks for someone to read what the job
// prints, so that goes to the owner, unless the job delivers it already.
func (j Job) WithoutMail() Job {
	if j.MailOutput && j.Delivery == (adapters.Delivery{}) && j.Native.Webhook == "" && j.Run != workspace.Heartbeat {
		j.Delivery.Owner = true
	}
	j.MailOutput = false
	return j
}

// Runner returns a job that Keeptime adds by itself, to run one of its own programs. It raises no alert.
func (c *Config) Runner(name string, program workspace.Program, slots schedule.Schedule) Job {
	job := Job{Schedule: slots, Run: program, Job: adapters.Job{
		Key: c.Prefix() + name, Workspace: string(c.Dir), Dir: string(c.Dir),
		Cron: slots.Cron.String(), Zone: slots.Zone.String(), Timeout: RunnerTimeout,
	}}
	job.NoAlert = true
	return job
}

var (
	// jobKeys are the keys of a job, and of `defaults:`.
	jobKeys = sync.OnceValue(func() []string { return keysOf(Fields) })
	// actionKeys say what a job does, and actionOf what sort of job that makes it.
	actionKeys = []string{"run", "command", "prompt", "event", "script"}
	actionOf   = map[string]actions{"run": commands, "command": commands, "prompt": prompts, "event": events, "script": scripts}
	// alternatives are keys of which a job has at most one. A job that sets one takes none of them from the defaults.
	alternatives = [][]string{actionKeys, {"cron", "every", "from", "at", "after"}, {"ping_url", "ping_url_file"}}
)

// readJob reads one entry of `jobs:`. The defaults fill in what it does not say.
func (c *Config) readJob(name string, v yamlfile.Value) Job {
	if _, err := ParseName(name); v.Check(err) && name == ReminderName {
		v.Failf("this name is reserved for the reminder that `remind setup` makes; choose another")
	}
	own := v.Mapping(jobKeys()...)
	m := withDefaults(own, c.defaults)
	RequireOne(m, actionKeys...)
	RequireOne(m, "cron", "every", "at", "after")
	job := c.readFields(m)
	job.Key = c.Prefix() + name
	// Without catching up, a laptop that sleeps at night would start every day with a stale snapshot.
	if job.Run == workspace.Heartbeat && m.Get("catch_up").Missing() {
		job.CatchUp = text.Day
	}
	if env, usesHome := readJobEnv(own, c.defaults); job.Run != "" || len(job.Command) > 0 {
		job.Env, job.EnvUsesHome = env, usesHome
	}
	checkFit(own, m, job)
	checkJobShell(m, job)
	checkAfter(m, job)
	return job
}

// readFields reads each key by itself, without asking whether they fit together.
func (c *Config) readFields(m yamlfile.Mapping) Job {
	job := Job{Job: adapters.Job{Workspace: string(c.Dir)}}
	for i := range Fields {
		field := &Fields[i]
		v := m.Get(field.Key)
		if len(field.Parts) > 0 && v.IsMapping() {
			parts := v.Mapping(keysOf(field.Parts)...)
			for _, part := range field.Parts {
				part.read(input{parts.Get(part.Key), m, c}, &job)
			}
		}
		if field.read != nil {
			field.read(input{v, m, c}, &job)
		}
	}
	return job
}

// checkFit records a problem for each key that does not fit with the others. m is own with the defaults.
func checkFit(own, m yamlfile.Mapping, job Job) {
	action, keys := misfits(m)
	for _, key := range keys {
		if !m.Get(key).Missing() {
			m.Get(key).Failf("means nothing beside `%s`; remove it", action)
		}
	}
	if !own.Get("shell").Missing() && (job.Run != "" || m.Get("command").IsList()) {
		own.Get("shell").Failf("only a `command` that is a string goes through a shell; remove `shell`, or write the command as a string")
	}
	if own.Get("pipefail").Bool(false) && !job.Pipefail && (job.Run != "" || len(job.Command) > 0) {
		own.Get("pipefail").Failf("only a line for a shell such as sh or bash has pipelines; remove `pipefail`, or put `set -o pipefail` into the script")
	}
	if machines := m.Get("only_on"); machines.IsList() && machines.Len() == 0 {
		machines.Failf("must name a machine; to run the job nowhere, write `enabled: false`")
	}
	if job.PingURL != "" && job.PingURLFile != "" {
		m.Get("ping_url_file").Failf("cannot stand beside ping_url; keep one")
	}
	if job.Run == workspace.Heartbeat && job.Delivery != (adapters.Delivery{}) {
		m.Get("deliver").Failf("the heartbeat never delivers; remove this key")
	}
	// A runner counts a message as delivered only by a destination that it knows.
	if n := job.Native; job.Run != "" && (n.Webhook != "" || n.Thread != "" || n.LastChat) {
		m.Get("deliver").Failf("a `run` job cannot deliver to a webhook, a thread or the last chat")
	}
}

// misfits returns the key that says what a job does, and those of its keys that mean nothing for such a job.
func misfits(m yamlfile.Mapping) (action string, keys []string) {
	i := slices.IndexFunc(actionKeys, func(key string) bool { return !m.Get(key).Missing() })
	if i < 0 {
		return "", nil
	}
	action = actionKeys[i]
	sort := actionOf[action]
	for i := range Fields {
		if field := &Fields[i]; field.For != 0 && field.For&sort == 0 && m.Has(field.Key) {
			keys = append(keys, field.Key)
		}
	}
	return action, keys
}

// withDefaults adds the defaults that a job does not set itself. It leaves out those that cannot apply to this sort of
// job, so that one `defaults:` can serve commands, agent turns and the heartbeat.
func withDefaults(job, defaults yamlfile.Mapping) yamlfile.Mapping {
	var skip []string
	for _, keys := range alternatives {
		if slices.ContainsFunc(keys, job.Has) {
			skip = append(skip, keys...)
		}
	}
	merged := job.WithFallback(defaults, skip...)
	action, keys := misfits(merged)
	skip = append(skip, keys...)
	if !merged.Get("after").Missing() {
		skip = append(skip, slotKeys...)
	}
	if action == "event" { // it goes to the main session, which does its own talking
		skip = append(skip, "deliver", "session")
	}
	if action != "prompt" && action != "script" && merged.Get("trigger").Missing() {
		skip = append(skip, "tools")
	}
	if isWord(merged.Get("run"), string(workspace.Heartbeat)) {
		skip = append(skip, "deliver")
	}
	return job.WithFallback(defaults, skip...)
}
