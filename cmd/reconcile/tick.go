package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"keeptime/adapters"
	"keeptime/cmd/internal/wire"
	"keeptime/internal/base/errs"
	"keeptime/internal/cli"
	"keeptime/internal/delivery"
	"keeptime/internal/reconcile/control"
	"keeptime/internal/reconcile/report"
	"keeptime/internal/tick"
	"keeptime/internal/tick/args"
	"keeptime/internal/workspace"
)

// hostCommands are those that a host calls.
func hostCommands() []*cli.Command {
	return []*cli.Command{
		{
			Name: "deliver", Usage: "send the alerts and other messages that are waiting", Writes: true, Action: wire.WithWorkspace(deliver),
		},
		{
			Name: "tick", Usage: "run a job if it is due (called by cron, systemd or Kubernetes)", Args: "KEY SETTING… [-- COMMAND…]",
			Writes: true, Timeout: cli.Unlimited, Action: runTick,
			Flags: []cli.Flag{cli.Switch("by-hand", "run it now even if it is not due, as reconcile run does on Kubernetes")},
		},
		{
			Name: "exec", Usage: "run a job with its alerts, retries and monitor (called by OpenClaw)", Args: "KEY SETTING… [-- COMMAND…]",
			Writes: true, Timeout: cli.Unlimited, Action: runExec,
		},
	}
}

func jobFrom(call *cli.Call) (adapters.Job, error) {
	job, err := args.Parse(call.Args[:len(call.Args)-len(call.Verbatim)], call.Verbatim)
	if err != nil {
		return job, fmt.Errorf("this is not a line that Keeptime wrote, and `reconcile apply` repairs it: %w", err)
	}
	return job, nil
}

func runTick(ctx context.Context, call *cli.Call) (cli.Result, error) {
	job, err := jobFrom(call)
	if err != nil {
		return cli.Result{}, err
	}
	cli.AllowToStop(ctx, tick.KillAfter(job))
	runJob := wire.Ticker(call).Tick
	if call.Bool("by-hand") {
		runJob = wire.Ticker(call).TickByHand
	}
	ticked, err := runJob(ctx, job, call.DryRun)
	if ticked.Alert != "" { // the host mails an error
		err = errors.Join(err, errors.New(ticked.Alert))
	}
	result, failure := report.Tick(job, ticked)
	result.Warnings = append(result.Warnings, errs.Messages(wakeFollowers(ctx, call, job, ticked))...)
	if job.MailOutput {
		result.Stderr = new(report.Mail(job, ticked, err))
	}
	return result, errors.Join(failure, err)
}

func runExec(ctx context.Context, call *cli.Call) (cli.Result, error) {
	job, err := jobFrom(call)
	if err != nil {
		return cli.Result{}, err
	}
	if call.DryRun {
		return report.Tick(job, tick.Ticked{Decision: tick.Due})
	}
	cli.AllowToStop(ctx, tick.KillAfter(job))
	job.Delivery.Channel = cmp.Or(job.Delivery.Channel, os.Getenv(workspace.EnvRelay)) // either way, the output is a message
	ticked, err := wire.Ticker(call).Exec(ctx, job)
	return report.Exec(job, ticked, errors.Join(err, wakeFollowers(ctx, call, job, ticked)))
}

func wakeFollowers(ctx context.Context, call *cli.Call, job adapters.Job, ticked tick.Ticked) error {
	if !ticked.WakeFollowers {
		return nil
	}
	return control.WakeFollowers(ctx, wire.Ticker(call), job)
}

func deliver(ctx context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
	if call.DryRun {
		waiting, err := delivery.Waiting(w.Config.Dir)
		return report.Delivered(delivery.Flushed{Waiting: waiting}), err
	}
	w.Queue.Impatient = !workspace.InJob()
	flushed, err := control.Deliver(ctx, w.Reconciler)
	return report.Delivered(flushed), err
}
