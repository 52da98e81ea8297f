package wire

import (
	"context"
	"os"
	"slices"
	"strings"

	"keeptime/internal/base/clock"
	"keeptime/internal/base/envfile"
	"keeptime/internal/config"
	"keeptime/internal/delivery"
	"keeptime/internal/obligation"
	"keeptime/internal/workspace"
)

// rewordNudge looks again at a nudge that was held overnight. Any job may be the one to do so, and so it asks with the
// variables of the job that wrote the nudge, which may hold the tokens and the way to gh.
func rewordNudge(ctx context.Context, dir workspace.Dir, now clock.Clock, cause delivery.Cause, old string) string {
	settings, err := LoadSettings(dir)
	if err != nil {
		return old
	}
	checker := obligation.Checker{Config: settings.Config, Settings: settings.Obligations, Clock: now}
	for _, job := range settings.Jobs {
		if job.Key == cause.Job {
			checker.Env, err = environmentOf(settings.Config, job)
		}
	}
	if err != nil {
		return old
	}
	return checker.Reword(ctx, cause, old)
}

// environmentOf lays a job's variables over those of this process. Of several with one name, the last counts.
func environmentOf(c *config.Config, job config.Job) ([]string, error) {
	var own []string
	if !job.Native.Inherit {
		own = append(own, "PATH="+strings.Join(c.SearchPath(), string(os.PathListSeparator)))
	}
	for name, value := range job.Env {
		own = append(own, name+"="+value)
	}
	env := os.Environ()
	for _, file := range job.EnvFiles {
		variables, err := envfile.Read(file, slices.Concat(env, own))
		if err != nil {
			return nil, err
		}
		for name, value := range variables {
			env = append(env, name+"="+value)
		}
	}
	return append(env, own...), nil
}
