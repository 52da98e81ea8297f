package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"keeptime/cmd/internal/wire"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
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
	if err := declareSettings(call, p.Config.Dir); err != nil {
		return cli.Result{}, err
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
		return "", fmt.Errorf("the job %s has `enabled: false`", p.Config.Jobs[i].Name)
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

// declareSettings writes --answers and --share into keeptime.yaml.
func declareSettings(call *cli.Call, dir workspace.Dir) error {
	for key, choices := range map[string][]string{"answers": {"auto", "review", "manual"}, "share": {"opt-in", "opt-out"}} {
		if !call.IsSet(key) {
			continue
		}
		value, err := text.Choose(call.String(key), choices...)
		if err == nil && !safefile.Exists(dir.ConfigFile()) {
			err = fmt.Errorf("%s %w", dir.ConfigFile(), workspace.ErrMissing)
		}
		if err == nil && !call.DryRun {
			err = config.Edit(dir, func(root yamlfile.Mapping) error {
				settings := root.Own("pulse", yamlfile.Object()).Mapping()
				if key == "answers" && value != "manual" && settings.Has("answer_command") {
					return errors.New("keeptime.yaml has pulse.answer_command; remove that first")
				}
				settings.Set(key, yamlfile.Word(value))
				return nil
			})
		}
		if err != nil {
			return fmt.Errorf("--%s: %w", key, err)
		}
	}
	return nil
}

// declareFolders writes the folders that flags have named into keeptime.yaml, where the job will look for them.
func declareFolders(call *cli.Call, p *pulse.Pulse) error {
	return config.Edit(p.Config.Dir, func(root yamlfile.Mapping) error {
		for _, folder := range []struct{ key, path string }{{"onedrive", p.Settings.OneDrive}, {"home", p.Settings.Home}} {
			if call.String(folder.key) != "" {
				root.Own("pulse", yamlfile.Object()).Mapping().Set(folder.key, yamlfile.String(folder.path))
			}
		}
		return nil
	})
}
