package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"keeptime/cmd/internal/wire"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/reconcile/control"
	"keeptime/internal/reconcile/report"
)

// longestMute keeps a slip of the finger from silencing a job for good.
const longestMute = 31 * text.Day

func muteCommand() *cli.Command {
	return &cli.Command{
		Name: "mute", Usage: "send no alerts for a while, about the named jobs or about any", Args: "[NAME…]",
		Writes: true, Action: wire.WithWorkspace(mute), Flags: []cli.Flag{cli.String("for", "end the mute after `DURATION`, such as 2h; at most 31d")},
	}
}

func unmuteCommand() *cli.Command {
	return &cli.Command{
		Name: "unmute", Usage: "end the mute of the named jobs, or every mute", Args: "[NAME…]", Writes: true,
		Action: wire.WithWorkspace(func(_ context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
			return setMute(call, w, 0)
		}),
	}
}

func ackCommand() *cli.Command {
	return &cli.Command{
		Name: "ack", Usage: "send no more alerts about a failing job until its next run", Args: "NAME…", Writes: true, Action: wire.WithWorkspace(ack),
	}
}

func mute(_ context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
	if !call.IsSet("for") {
		return cli.Result{}, errors.New("a mute needs an end; say how long it lasts, as in --for 2h")
	}
	length, err := text.ParseDuration(call.String("for"))
	if err != nil {
		return cli.Result{}, fmt.Errorf("--for: %w", err)
	}
	if length < time.Second || length > longestMute {
		return cli.Result{}, errors.New("--for: must be from 1s to 31d; `reconcile unmute` ends a mute, and `alert: none` is for good")
	}
	return setMute(call, w, length)
}

func setMute(call *cli.Call, w wire.Workspace, length time.Duration) (cli.Result, error) {
	request := control.MuteRequest{Names: call.Args, For: length, DryRun: call.DryRun}
	done, err := control.SetMute(w.Reconciler, request)
	if err != nil {
		return cli.Result{}, err
	}
	return report.Muted(request, done, w.Config.Local()), nil
}

func ack(ctx context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
	if len(call.Args) == 0 {
		return cli.Result{}, errors.New("name the job whose failure you have seen to")
	}
	done, err := control.Acknowledge(ctx, w.Reconciler, call.Args, call.DryRun)
	if err != nil && len(done.Failing) == 0 {
		return cli.Result{}, err
	}
	return report.Acknowledged(done, call.DryRun), err
}
