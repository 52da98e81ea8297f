package main

import (
	"context"
	"errors"
	"time"

	"keeptime/cmd/internal/wire"
	"keeptime/internal/cli"
	"keeptime/internal/move"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name: "export", Usage: "pack your jobs, reminders and their state into one file, for another machine", Args: "[FILE]",
		Writes: true, Timeout: time.Hour, Action: wire.WithWorkspace(export),
		Flags: []cli.Flag{
			cli.Switch("retire", "first stop this machine's jobs, so that nothing runs or is sent twice"),
			cli.Switch("secrets", "also pack tokens and passwords"),
			cli.Switch("undo", "write no file, but take --retire back and start the jobs again"),
			cli.Switch("crontab", "write no file, but print the jobs as plain cron lines that need no Keeptime"),
		},
	}
}

func export(ctx context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
	options := move.ExportOptions{Secrets: call.Bool("secrets"), Retire: call.Bool("retire"), DryRun: call.DryRun}
	packs := len(call.Args) > 0 || options.Secrets || options.Retire
	switch undo, crontab := call.Bool("undo"), call.Bool("crontab"); {
	case undo && crontab, (undo || crontab) && packs:
		return cli.Result{}, errors.New("--undo and --crontab each stand alone, with no FILE and no other flag of export")
	case crontab:
		return move.CrontabResult(move.Crontab(w.Reconciler)), nil
	case undo:
		return undoRetirement(ctx, call, w)
	case call.Arg(0) == "":
		return cli.Result{}, errors.New("name the file to write, as in `reconcile export --retire keeptime.tar.gz`")
	}
	var err error
	if options.File, err = workspace.Resolve(".", call.Arg(0)); err != nil {
		return cli.Result{}, err
	}
	exported, err := move.Export(ctx, w.Reconciler, options)
	if err != nil {
		return cli.Result{}, err
	}
	return exported.Result(options.File, call.DryRun), nil
}

func undoRetirement(ctx context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
	switch {
	case !state.IsRetired(w.Config.Dir):
		return cli.Result{Summary: "This workspace is not retired, so there is nothing to undo."}, nil
	case call.DryRun:
		return cli.Result{Summary: "Would end the retirement, and apply keeptime.yaml."}, nil
	}
	if err := move.Undo(ctx, w.Reconciler); err != nil {
		return cli.Result{}, err
	}
	w.FollowLastApply()
	result, err := apply(ctx, call, w)
	if err != nil {
		err = errors.Join(err, errors.New("the workspace is no longer retired; `reconcile apply` finishes starting its jobs"))
	}
	return result, err
}
