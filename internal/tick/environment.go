package tick

import (
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/alert"
	"keeptime/internal/base/child"
	"keeptime/internal/base/envfile"
	"keeptime/internal/base/secret"
	"keeptime/internal/delivery"
	"keeptime/internal/owner"
	"keeptime/internal/tick/args"
	"keeptime/internal/workspace"
)

// shortestSecret keeps values such as 1, true and 5432 from being hidden wherever they appear in a job's output.
const shortestSecret = 6

// environment returns the job's variables, of which the last with a name counts, and the values to hide in its output.
func (j *task) environment(how start) (env, secrets []string, err error) {
	for _, variable := range how.env {
		if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, args.EnvSecretPrefix) {
			secrets = append(secrets, strings.Split(value, "\n")...)
		} else if name != args.EnvKubernetesJob {
			env = append(env, variable)
		}
	}
	own := j.ownVariables(how)
	for _, file := range j.EnvFiles {
		variables, err := envfile.Read(file, slices.Concat(env, own))
		if err != nil {
			return nil, nil, err
		}
		for name, value := range variables {
			env = append(env, name+"="+value)
			secrets = append(secrets, strings.Split(value, "\n")...)
		}
	}
	secrets = slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < shortestSecret })
	return append(env, own...), secrets, nil
}

// ownVariables are those that the job declares, and those that Keeptime adds.
func (j *task) ownVariables(how start) (env []string) {
	for name, value := range j.Env {
		env = append(env, name+"="+value)
	}
	env = append(env, workspace.EnvWorkspace+"="+j.Workspace, workspace.EnvJob+"="+j.Key)
	if how.queuesOutput && j.delivers() {
		env = append(env, delivery.TickEnv(j.Delivery))
	}
	if slices.Contains(alert.Destinations(j.Supervision, owner.HasChannel(j.queue.Dir)), adapters.Delivery{Owner: true}) {
		env = append(env, workspace.EnvAlertsOwner+"=1")
	}
	if how.queuesOutput || !j.Native.Inherit { // or else exec passes it on to the host
		env = append(env, workspace.EnvStderrKept+"="+j.Key)
	}
	if fixed := j.ticker.Clock.Fixed; !fixed.IsZero() {
		env = append(env, "KEEPTIME_NOW="+fixed.Format(time.RFC3339))
	}
	return env
}

// transcript says how to keep a job's output for cron to mail. It is nil unless the job has `mail: output`.
//
// An imported job has all of its variables in an env_file, whose values are hidden in what Keeptime records and sends.
// Its mail stays as cron wrote it: a plain setting that the crontab itself gives to the line is shown there.
func (j *task) transcript(fromCron, secrets []string) *child.Transcript {
	if !j.MailOutput {
		return nil
	}
	isPlainSetting := func(hidden string) bool {
		given := false
		for _, variable := range fromCron {
			if name, value, _ := strings.Cut(variable, "="); value == hidden {
				if secret.Likely(name, value) {
					return false
				}
				given = true
			}
		}
		return given
	}
	return &child.Transcript{OnePipe: !j.delivers(), Secrets: slices.DeleteFunc(slices.Clone(secrets), isPlainSetting)}
}
