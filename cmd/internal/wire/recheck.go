package wire

import (
	"context"
	"os"
	"slices"
	"strings"

	"keeptime/cmd/internal/config"
	"keeptime/internal/base/clock"
	"keeptime/internal/delivery"
	"keeptime/internal/obligation"
	"keeptime/internal/workspace"
)

// causeIsGone looks again at a nudge that was held overnight. Any job may be the one to do so, and so it asks with the
// variables of the job that wrote the nudge, which may hold the tokens and the way to gh.
func causeIsGone(ctx context.Context, dir workspace.Dir, now clock.Clock, cause delivery.Cause) bool {
	settings, err := config.Load(dir)
	if err != nil {
		return false
	}
	watcher := obligation.Watcher{Config: settings.Config, Settings: settings.Obligations, Clock: now}
	for _, job := range settings.Jobs {
		if settings.Place.Prefix+job.Name == cause.Job {
			watcher.Env, err = environmentOf(settings.Config, job)
		}
	}
	return err == nil && watcher.CauseIsGone(ctx, cause)
}

// environmentOf lays a job's variables over those of this process. Of several with one name, the last counts.
func environmentOf(c *workspace.Config, job workspace.Job) ([]string, error) {
	var own []string
	if !job.Native.Inherit {
		own = append(own, "PATH="+strings.Join(c.SearchPath(), string(os.PathListSeparator)))
	}
	for name, value := range job.Env {
		own = append(own, name+"="+value)
	}
	env := os.Environ()
	for _, file := range job.Supervision.EnvFiles {
		variables, err := workspace.ReadEnvFile(file, slices.Concat(env, own))
		if err != nil {
			return nil, err
		}
		for name, value := range variables {
			env = append(env, name+"="+value)
		}
	}
	return append(env, own...), nil
}
