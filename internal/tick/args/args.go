// Package args writes a job as the arguments of `reconcile tick`, and reads it back:
//
//	keeptime:main:x cron='30 2 * * *' zone=UTC timeout=10m workspace=/home/me/.keeptime v=2 -- /bin/x
//
// The arguments carry the whole job, so a half-edited keeptime.yaml stops nothing. They are installed on people's
// machines, so every later release has to read them.
package args

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"keeptime/adapters"
	"keeptime/internal/config"
	"keeptime/internal/workspace"
)

// version is the value of the setting v. Arguments without it are those of a job with EarlierDefaults.
const version = "2"

// Args is a job in words that hold no backslash, control character or invalid UTF-8. A host adds its own quoting.
type Args struct {
	Key      string
	Settings []Setting
	Command  []string
}

// Words returns the arguments that follow the subcommand, for a host that takes a list.
func (a Args) Words() []string {
	words := []string{a.Key}
	for _, setting := range a.Settings {
		words = append(words, setting.Name+"="+setting.Value)
	}
	return append(append(words, "--"), a.Command...)
}

// Setting is one NAME=VALUE argument.
type Setting struct{ Name, Value string }

// Normalize returns the job as Parse will read it back, or why the arguments cannot carry it. Disabled is not among
// them: the host keeps that itself.
func Normalize(job adapters.Job) (adapters.Job, error) {
	switch {
	case job.Prompt != "":
		return job, errors.New("a `prompt` job is an agent turn, which this host cannot run; give it a `command`")
	case !job.Native.IsZero():
		return job, fmt.Errorf("only an agent's own scheduler has `%s`; remove that, or set `host: openclaw`", strings.Join(config.KeysNeeding(config.Agent, job), "`, `"))
	case !IsKey(job.Key):
		return job, errors.New("its key must be three plain words, joined by colons")
	}
	// Tick sets these two variables itself. It also looks the owner up when it sends, which keeps the owner's
	// destination out of the arguments, and so out of the host's log.
	job.Env = maps.Clone(job.Env)
	delete(job.Env, workspace.EnvWorkspace)
	delete(job.Env, workspace.EnvJob)
	if job.Delivery.Owner {
		job.Delivery = adapters.Delivery{Owner: true}
		delete(job.Env, workspace.EnvRoute)
	}
	if job.Alert.Owner {
		job.Alert = adapters.Delivery{Owner: true}
	}
	job.Description, job.Jitter = "", 0
	job.Dir, job.Model = cmp.Or(job.Dir, job.Workspace), ""
	return job, nil
}

// installedOrder is the order in which installed jobs have these settings. A host compares the text, so it must not
// change. A new setting needs no entry: all that are not listed go where otherSettings stands.
var installedOrder = []string{
	"cron", "zone", "timeout", "catch_up", "deliver", "channel", "to", "account", "alert", "alert_channel", "alert_to", "alert_account",
	"alert_after", "retries", "retry_wait", "ping_url", "ping_url_file", "background", "kill_after", "ok_exit", "mail", "offset", "stdin",
	"inherit", otherSettings, "workspace", "dir", "env_file", "env",
}

const otherSettings = "…"

// fields are those of a job that have an argument, in the order in which they are written.
var fields = sync.OnceValue(func() (fields []*config.Field) {
	rank := func(field *config.Field) int {
		if i := slices.Index(installedOrder, field.Argument); i >= 0 {
			return i
		}
		return slices.Index(installedOrder, otherSettings)
	}
	all := config.AllFields()
	for i := range all {
		if all[i].Argument != "" {
			fields = append(fields, &all[i])
		}
	}
	slices.SortStableFunc(fields, func(a, b *config.Field) int { return rank(a) - rank(b) })
	return fields
})

// From spells out a job. A setting that is not used is left out, so that adding one changes no installed job.
func From(installed adapters.Job) Args {
	job := &config.Job{Job: installed}
	// Under the earlier defaults, a job with no alert had no `alert=none` among its arguments.
	job.NoAlert = job.NoAlert && !job.EarlierDefaults
	a := Args{Key: job.Key, Settings: make([]Setting, 0, 8)}
	for _, field := range fields() {
		for _, value := range field.Arguments(job) {
			a.Settings = append(a.Settings, Setting{field.Argument, Escape(value)})
		}
	}
	if !job.EarlierDefaults {
		a.Settings = append(a.Settings, Setting{"v", version})
	}
	for _, word := range job.Command {
		a.Command = append(a.Command, Escape(word))
	}
	return a
}

// Parse reads a job from its key and settings, and the command that followed "--". With an error, it still returns
// all that it could read.
func Parse(settings, command []string) (adapters.Job, error) {
	if len(settings) == 0 {
		return adapters.Job{}, errors.New("no job key")
	}
	job := &config.Job{Job: adapters.Job{Key: settings[0], Env: map[string]string{}, EarlierDefaults: true}}
	for _, word := range command {
		job.Command = append(job.Command, Unescape(word))
	}
	var problems []error
	for _, setting := range settings[1:] {
		name, value, _ := strings.Cut(Unescape(setting), "=")
		if err := assign(job, name, value); err != nil {
			problems = append(problems, err)
		}
	}
	job.Dir = cmp.Or(job.Dir, job.Workspace)
	if job.EarlierDefaults && job.Alert == (adapters.Delivery{}) {
		job.NoAlert = true
	}
	if !IsKey(job.Key) || job.Cron == "" || job.Zone == "" || job.Timeout <= 0 && !job.Unlimited || !isAbsolute(job.Workspace) || len(command) == 0 {
		problems = append(problems, errors.New("it needs a key, cron=, zone=, timeout=, workspace= and a command after --"))
	}
	return job.Job, errors.Join(problems...)
}

func assign(job *config.Job, name, value string) error {
	if name == "v" {
		job.EarlierDefaults = false
		if value != version {
			return fmt.Errorf("v=%s is not a version that this release reads", value)
		}
		return nil
	}
	for _, field := range fields() {
		if field.Argument == name {
			return field.Parse(job, value)
		}
	}
	return fmt.Errorf("unknown setting %q", name)
}

// ParseWords is Parse for the arguments as Words returns them.
func ParseWords(words []string) (adapters.Job, error) {
	if dashes := slices.Index(words, "--"); dashes >= 0 {
		return Parse(words[:dashes], words[dashes+1:])
	}
	return Parse(words, nil)
}

// IsKey reports whether key is three plain words joined by colons, and so is safe in a shell and in a file's name.
func IsKey(key string) bool {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_:,+@="
	return strings.Count(key, ":") == 2 && strings.Trim(key, plain) == "" && key[0] != '='
}

// isAbsolute accepts a path of this system, and a Unix path anywhere, since the host may be another machine.
func isAbsolute(name string) bool { return filepath.IsAbs(name) || path.IsAbs(name) }
