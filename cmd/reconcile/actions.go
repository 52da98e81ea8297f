package main

import (
	"cmp"
	"context"
	"errors"
	"time"

	"keeptime/cmd/internal/wire"
	"keeptime/internal/cli"
	"keeptime/internal/delivery"
	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/control"
	"keeptime/internal/reconcile/report"
	"keeptime/internal/reconcile/setup"
	"keeptime/internal/reconcile/status"
	"keeptime/internal/tick"
)

func scopeOf(call *cli.Call) reconcile.Scope {
	return reconcile.Scope{Names: call.Args, TakeOver: call.Bool("take-over"), ForgetOld: call.Bool("forget-old-host"), Rewrite: true}
}

func initialize(ctx context.Context, call *cli.Call) (cli.Result, error) {
	return wire.Init(ctx, call, call.String("host"))
}

func plan(ctx context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
	plan, err := w.Plan(ctx, scopeOf(call))
	if err := errors.Join(w.Channels.CheckAddresses(), err); err != nil {
		return cli.Result{}, err
	}
	return report.Plan(plan, scopeOf(call)), plan.Err()
}

func apply(ctx context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
	if call.DryRun {
		return plan(ctx, call, w)
	}
	if err := w.Channels.CheckAddresses(); err != nil {
		return cli.Result{}, err
	}
	setup.RefreshSchema(w.Config.Dir)
	return w.ApplyAndDeliver(ctx, scopeOf(call))
}

func remove(ctx context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
	scope := scopeOf(call)
	scope.RemoveAll = true
	if call.Bool("yes") && !call.DryRun {
		return w.ApplyAndDeliver(ctx, scope)
	}
	plan, err := w.Plan(ctx, scope)
	if err != nil {
		return cli.Result{}, err
	}
	err = plan.Err()
	if err == nil && plan.Pending() > 0 && !call.DryRun {
		err = errors.New("nothing was removed; give --yes to remove every job of this workspace")
	}
	return report.Plan(plan, scope), err
}

func showStatus(ctx context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
	read, err := status.Read(ctx, w.Reconciler, call.Args...)
	if read == nil {
		return cli.Result{}, err
	}
	if len(call.Args) > 0 {
		return report.Job(read), err
	}
	if call.Bool("json") {
		return statusDocument(ctx, call, w, read), err
	}
	return report.Status(read), err
}

func run(ctx context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
	job, err := control.Find(ctx, w.Reconciler, call.Arg(0))
	if err != nil {
		return cli.Result{}, err
	}
	var steps []control.Step
	if !call.Bool("no-chain") {
		steps = job.Chain()
	}
	grace := tick.KillAfter(job.Job)
	for _, step := range steps {
		grace = max(grace, tick.KillAfter(step.Job))
	}
	cli.AllowToStop(ctx, grace)
	sentBefore := delivery.Sent(w.Config.Dir)
	run, err := job.Run(ctx, tick.Request{Alone: call.Bool("no-chain")}, call.DryRun)
	if run == nil && err != nil {
		return cli.Result{}, err
	}
	if run != nil {
		err = errors.Join(err, control.RunChain(ctx, steps))
	}
	result, failure := report.Chain(job, run, steps)
	if run != nil && w.Target().Gateway != nil {
		result.Warnings = append(result.Warnings, w.DeliverAfter(ctx)...)
	}
	return report.WithNotices(result, delivery.SentSince(w.Config.Dir, sentBefore)), errors.Join(failure, err)
}

func logs(ctx context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
	which, err := selectionOf(call, w.Config.Local())
	if err != nil {
		return cli.Result{}, err
	}
	if len(call.Args) == 0 {
		runs, err := control.AllHistory(ctx, w.Reconciler, which)
		if len(runs) == 0 && err != nil {
			return cli.Result{}, err
		}
		return report.AllLogs(runs, which, delivery.Sent(w.Config.Dir), cmp.Or(w.Config.Zone, time.UTC)), err
	}
	job, err := control.Find(ctx, w.Reconciler, call.Arg(0))
	if err != nil {
		return cli.Result{}, err
	}
	runs, err := job.History(ctx, which)
	if err != nil {
		return cli.Result{}, err
	}
	return report.Logs(job, runs, which, delivery.Sent(w.Config.Dir)), nil
}
