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

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/workspace"
)

// EnvSelfWake is set by a host that starts no tick while the job's last one runs. That tick then wakes itself.
const EnvSelfWake = "KEEPTIME_SELF_WAKE"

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
		return job, fmt.Errorf("only an agent's own scheduler has `%s`; remove that, or set `host: openclaw`", strings.Join(job.Native.Keys(), "`, `"))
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

// From spells out a job. A setting that is not used is left out, so that adding one changes no installed job.
func From(job adapters.Job) Args {
	a := Args{Key: job.Key, Settings: make([]Setting, 0, 8)}
	set := func(name, value string) {
		if value != "" {
			a.Settings = append(a.Settings, Setting{name, Escape(value)})
		}
	}
	set("cron", job.Cron)
	set("zone", job.Zone)
	if job.Unlimited {
		set("timeout", "none")
	} else {
		set("timeout", text.Duration(job.Timeout))
	}
	job.NoAlert = job.NoAlert && !job.EarlierDefaults // there it went without saying
	for _, f := range optionalFields(&job) {
		set(f.name, f.get())
	}
	set("workspace", job.Workspace)
	if job.Dir != job.Workspace {
		set("dir", job.Dir)
	}
	for _, file := range job.EnvFiles {
		set("env_file", file)
	}
	for _, name := range slices.Sorted(maps.Keys(job.Env)) {
		set("env", name+"="+job.Env[name])
	}
	if !job.EarlierDefaults {
		set("v", version)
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
	job := adapters.Job{Key: settings[0], Env: map[string]string{}, EarlierDefaults: true}
	for _, word := range command {
		job.Command = append(job.Command, Unescape(word))
	}
	var problems []error
	for _, setting := range settings[1:] {
		name, value, _ := strings.Cut(Unescape(setting), "=")
		problems = append(problems, assign(&job, name, value))
	}
	if job.Dir == "" {
		job.Dir = job.Workspace
	}
	if job.EarlierDefaults && job.Alert == (adapters.Delivery{}) {
		job.NoAlert = true
	}
	if !IsKey(job.Key) || job.Cron == "" || job.Zone == "" || job.Timeout <= 0 && !job.Unlimited || !isAbsolute(job.Workspace) || len(command) == 0 {
		problems = append(problems, errors.New("it needs a key, cron=, zone=, timeout=, workspace= and a command after --"))
	}
	return job, errors.Join(problems...)
}

// IsKey reports whether key is three plain words joined by colons, and so is safe in a shell and in a file's name.
func IsKey(key string) bool {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_:,+@="
	return strings.Count(key, ":") == 2 && strings.Trim(key, plain) == "" && key[0] != '='
}

func assign(job *adapters.Job, name, value string) (err error) {
	switch name {
	case "v":
		job.EarlierDefaults = false
		if value != version {
			err = fmt.Errorf("v=%s is not a version that this release reads", value)
		}
	case "cron":
		job.Cron = value
	case "zone":
		job.Zone = value
	case "timeout":
		job.Unlimited = value == "none"
		if !job.Unlimited {
			job.Timeout, err = text.ParseDuration(value)
		}
	case "env_file":
		job.EnvFiles = append(job.EnvFiles, value)
	case "workspace":
		job.Workspace = value
	case "dir":
		job.Dir = value
	case "env":
		variable, content, _ := strings.Cut(value, "=")
		job.Env[variable] = content
	default:
		for _, f := range optionalFields(job) {
			if f.name == name && (f.on == nil || f.keyword == value) {
				return f.set(value)
			}
		}
		err = fmt.Errorf("unknown setting %q", name)
	}
	return err
}

// isAbsolute accepts a path of this system, and a Unix path anywhere, since the host may be another machine.
func isAbsolute(name string) bool { return filepath.IsAbs(name) || path.IsAbs(name) }
