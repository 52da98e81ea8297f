package main

import (
	"context"
	"errors"
	"time"

	"keeptime/cmd/internal/wire"
	"keeptime/internal/cli"
	"keeptime/internal/reconcile/control"
	"keeptime/internal/reconcile/report"
)

func pauseCommand() *cli.Command {
	return &cli.Command{
		Name: "pause", Usage: "keep jobs from running on schedule for a while", Args: "[NAME…]",
		Writes: true, Timeout: time.Hour, Action: wire.WithWorkspace(pause), Flags: []cli.Flag{
			cli.Switch("all", "pause every job, and any that is added meanwhile; no job's own pause gets shorter"),
			cli.String("until", "end the pause at `TIME`, such as 2026-04-16T09:00 or +2h"),
		},
	}
}

func resumeCommand() *cli.Command {
	return &cli.Command{
		Name: "resume", Usage: "let paused jobs run on schedule again", Args: "[NAME…]",
		Writes: true, Timeout: time.Hour, Action: wire.WithWorkspace(resume), Flags: []cli.Flag{cli.Switch("all", "resume every job, however it was paused")},
	}
}

func pause(ctx context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
	var request control.PauseRequest
	if call.IsSet("until") {
		var err error
		if request.Until, err = control.ParseUntil(w.Reconciler, call.String("until")); err != nil {
			return cli.Result{}, err
		}
	}
	return setPaused(ctx, call, w, request)
}

func resume(ctx context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
	return setPaused(ctx, call, w, control.PauseRequest{Resume: true})
}

func setPaused(ctx context.Context, call *cli.Call, w wire.Workspace, request control.PauseRequest) (cli.Result, error) {
	if hasNames := len(call.Args) > 0; hasNames == call.Bool("all") {
		return cli.Result{}, errors.New("give either the names of jobs or --all")
	}
	request.Names, request.DryRun = call.Args, call.DryRun
	done, err := control.SetPaused(ctx, w.Reconciler, request)
	if err != nil && len(done.Changed) == 0 && !done.AllChanged {
		return cli.Result{}, err
	}
	return report.Paused(request, done), err
}
