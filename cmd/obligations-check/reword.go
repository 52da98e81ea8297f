package main

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"keeptime/cmd/internal/wire"
	"keeptime/internal/base/envfile"
	"keeptime/internal/cli"
	"keeptime/internal/config"
	"keeptime/internal/obligation"
	"keeptime/internal/obligation/jq"
	"keeptime/internal/workspace"
)

// reword looks again at a nudge that was held overnight, for whichever program is about to send it. It asks with the
// variables of the job that wrote the nudge, which may hold the tokens and the way to gh.
func reword(ctx context.Context, call *cli.Call) (cli.Result, error) {
	input, err := call.Input()
	if err != nil {
		return cli.Result{}, err
	}
	var nudge wire.Nudge
	if err := json.Unmarshal(input, &nudge); err != nil {
		return cli.Result{}, err
	}
	dir, err := workspace.Locate(call.String("workspace"))
	if err != nil {
		return cli.Result{}, err
	}
	settings, err := wire.LoadSettings(dir)
	if err != nil {
		return cli.Result{}, err
	}
	checker := obligation.Checker{Config: settings.Config, Settings: settings.Obligations, Clock: call.Clock, JQ: jq.Apply}
	for _, job := range settings.Jobs {
		if job.Key == nudge.Cause.Job {
			checker.Env, err = environmentOf(settings.Config, job)
		}
	}
	if err != nil {
		return cli.Result{}, err
	}
	nudge.Text = checker.Reword(ctx, nudge.Cause, nudge.Text)
	return cli.Result{Data: nudge}, nil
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
