package main

import (
	"context"
	"fmt"
	"slices"

	"keeptime/cmd/internal/wire"
	"keeptime/internal/base/safefile"
	"keeptime/internal/cli"
	"keeptime/internal/config"
	"keeptime/internal/pulse"
	"keeptime/internal/reconcile"
	"keeptime/internal/workspace"
)

func setup(ctx context.Context, call *cli.Call, p *pulse.Pulse) (cli.Result, error) {
	options := pulse.SetupOptions{
		Email: call.String("email"), Name: call.String("name"), RemoveLegacy: call.Bool("remove-legacy"),
	}
	if call.Interactive() {
		options.Confirm = call.Confirm
	}
	for _, key := range []string{"answers", "share"} {
		if !call.IsSet(key) {
			continue
		}
		if err := p.Declare(key, call.String(key)); err != nil {
			return cli.Result{}, fmt.Errorf("--%s: %w", key, err)
		}
	}
	result, err := p.Setup(ctx, options)
	if err != nil || call.DryRun || !safefile.Exists(p.Config.Dir.ConfigFile()) || pulse.HasJob(p.Config) {
		return result, err
	}
	done, err := schedulePoll(ctx, call, p)
	if err != nil {
		done = "Nothing polls the inbox yet: " + err.Error()
		result.Warnings = append(result.Warnings, done)
	}
	result.Text += "\n\n" + done
	return result, nil
}

// schedulePoll declares the job that polls, and installs that one job. It returns a sentence that says so.
func schedulePoll(ctx context.Context, call *cli.Call, p *pulse.Pulse) (string, error) {
	dir := p.Config.Dir
	if i := slices.IndexFunc(p.Config.Jobs, func(job config.Job) bool { return job.Starts(workspace.Pulse) }); i >= 0 {
		return "", fmt.Errorf("the job %s has `enabled: false`", p.Config.Jobs[i].Name())
	}
	if err := declareFolders(call, p); err != nil {
		return "", err
	}
	name, err := p.Config.DeclareRunner("pulse", workspace.Pulse, "5m")
	if err != nil {
		return "", err
	}
	w, err := wire.Open(call, dir, false)
	if err == nil {
		defer w.Hosts.Close()
		w.FollowLastApply()
		_, err = w.Apply(ctx, reconcile.Scope{Names: []string{name}})
	}
	if err != nil {
		return "", fmt.Errorf("the job %s is declared in %s, and needs `reconcile apply`: %w", name, dir.ConfigFile(), err)
	}
	return fmt.Sprintf("The job %s polls the inbox every five minutes. It is declared in %s.", name, dir.ConfigFile()), nil
}

// declareFolders writes the folders that flags have named into keeptime.yaml, where the job will look for them.
func declareFolders(call *cli.Call, p *pulse.Pulse) (err error) {
	if call.String("onedrive") != "" {
		err = p.Declare("onedrive", p.Settings.OneDrive)
	}
	if err == nil && call.String("home") != "" {
		err = p.Declare("home", p.Settings.Home)
	}
	return err
}
