package main

import (
	"context"
	"errors"
	"strings"

	"keeptime/cmd/internal/wire"
	"keeptime/internal/cli"
	"keeptime/internal/reconcile/control"
	"keeptime/internal/reconcile/report"
)

func stopCommand() *cli.Command {
	return &cli.Command{
		Name: "stop", Usage: "end a job's present run", Args: "NAME", Writes: true, Action: wire.WithWorkspace(stop),
	}
}

func stop(ctx context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
	job, err := control.Find(ctx, w.Reconciler, call.Arg(0))
	if err != nil {
		return cli.Result{}, err
	}
	wasRunning, err := job.Stop(ctx, call.DryRun)
	if err != nil {
		return cli.Result{}, err
	}
	return report.Stopped(job, wasRunning, call.DryRun), nil
}

// logsOrFollow is `logs`. With --follow it shows a job's present run as it goes, if there is one.
func logsOrFollow(ctx context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
	if !call.Bool("follow") {
		return logs(ctx, call, w)
	}
	if len(call.Args) == 0 {
		return cli.Result{}, errors.New("--follow needs the NAME of a job")
	}
	job, err := control.Find(ctx, w.Reconciler, call.Arg(0))
	if err != nil {
		return cli.Result{}, err
	}
	show, end := call.Stream()
	wasRunning, err := job.Follow(ctx, show)
	end()
	if err != nil {
		return cli.Result{}, err
	}
	if !wasRunning {
		result, err := logs(ctx, call, w)
		result.Summary = strings.TrimSpace(result.Summary + " It is not running now.")
		return result, err
	}
	run, err := job.LastRun(ctx)
	return report.Followed(job, run), err
}
