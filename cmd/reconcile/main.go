// Command reconcile converges the jobs of keeptime.yaml into a crontab or into OpenClaw's scheduler.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"keeptime/adapters/crontab"
	"keeptime/cmd/internal/wire"
	"keeptime/internal/cli"
	"keeptime/internal/reconcile"
	"keeptime/internal/tick"
	"keeptime/internal/workspace"
)

func main() { os.Exit(cli.Main(program())) }

func program() *cli.Command {
	takeOver := cli.Switch("take-over", "claim the jobs that another workspace installed under these keys")
	forgetOld := cli.Switch("forget-old-host", "stop trying to remove jobs from a former host that cannot be reached")
	return &cli.Command{
		Name: "reconcile", Usage: "converge the jobs of keeptime.yaml into a crontab or OpenClaw",
		Description: "With no command, it shows the plan.",
		Flags:       []cli.Flag{wire.CrontabFileFlag}, Action: wire.Reconciling(plan),
		Commands: []*cli.Command{
			{Name: "init", Usage: "make a workspace for this machine", Writes: true, Action: initialize, Flags: []cli.Flag{
				cli.String("host", "the `HOST`: crontab or openclaw (default: openclaw if it is installed)"),
				cli.String("agent", "the agent's `NAME` (default: main)"),
				cli.String("timezone", "the IANA `ZONE` (default: this machine's)"),
			}},
			{Name: "validate", Usage: "check the files offline, and list every error", Action: wire.Reconciling(validate)},
			{Name: "plan", Usage: "show what apply would change", Args: "[NAME…]", Flags: []cli.Flag{takeOver}, Action: wire.Reconciling(plan)},
			{
				Name: "apply", Usage: "converge all jobs, or the named ones, and verify the result", Args: "[NAME…]",
				Writes: true, Timeout: time.Hour, Flags: []cli.Flag{takeOver, forgetOld}, Action: wire.Reconciling(apply),
			},
			{Name: "check", Usage: "exit 0 in sync, 2 on drift, 1 if it cannot tell", Action: wire.Reconciling(check)},
			{Name: "status", Usage: "show each job's schedule, next run and last result", Action: wire.Reconciling(status)},
			{Name: "run", Usage: "run a job now, as its host would", Args: "NAME", Writes: true, Timeout: cli.Unlimited, Action: wire.Reconciling(run)},
			{Name: "logs", Usage: "show a job's recent runs and their output", Args: "NAME", Action: wire.Reconciling(logs), Flags: []cli.Flag{
				cli.Int("limit", 10, "show at most `N` runs"),
			}},
			{
				Name: "remove", Usage: "remove all of this workspace's jobs from the host", Writes: true, Timeout: time.Hour,
				Flags: []cli.Flag{cli.Switch("yes", "really remove them"), takeOver, forgetOld}, Action: wire.Reconciling(remove),
			},
			{
				Name: "tick", Usage: "what crontab lines call: run the job if it is due", Args: "KEY SETTING… [-- COMMAND…]",
				Writes: true, Timeout: cli.Unlimited, Action: runTick,
			},
		},
	}
}

func scope(call *cli.Call) reconcile.Scope {
	return reconcile.Scope{Names: call.Args, TakeOver: call.Bool("take-over"), ForgetOld: call.Bool("forget-old-host")}
}

func initialize(ctx context.Context, call *cli.Call) (cli.Result, error) {
	dir, dirErr := workspace.Locate(call.String("workspace"))
	file, fileErr := wire.CrontabFile(call)
	if err := errors.Join(dirErr, fileErr); err != nil {
		return cli.Result{}, err
	}
	choices := workspace.Choices{Host: call.String("host"), Agent: call.String("agent"), Zone: call.String("timezone"), CrontabFile: file}
	return reconcile.Init(ctx, dir, choices, call.DryRun)
}

func validate(_ context.Context, _ *cli.Call, r *reconcile.Reconciler) (cli.Result, error) {
	return r.Validate()
}

func plan(ctx context.Context, call *cli.Call, r *reconcile.Reconciler) (cli.Result, error) {
	return r.Show(ctx, scope(call))
}

func apply(ctx context.Context, call *cli.Call, r *reconcile.Reconciler) (cli.Result, error) {
	if call.DryRun {
		return plan(ctx, call, r)
	}
	return r.Apply(ctx, scope(call))
}

func check(ctx context.Context, _ *cli.Call, r *reconcile.Reconciler) (cli.Result, error) {
	return r.Check(ctx)
}

func status(ctx context.Context, _ *cli.Call, r *reconcile.Reconciler) (cli.Result, error) {
	return r.Status(ctx)
}

func run(ctx context.Context, call *cli.Call, r *reconcile.Reconciler) (cli.Result, error) {
	return r.Run(ctx, call.Arg(0), call.DryRun)
}

func logs(ctx context.Context, call *cli.Call, r *reconcile.Reconciler) (cli.Result, error) {
	if call.Int("limit") < 1 {
		return cli.Result{}, errors.New("--limit must be at least 1")
	}
	return r.Logs(ctx, call.Arg(0), call.Int("limit"))
}

func remove(ctx context.Context, call *cli.Call, r *reconcile.Reconciler) (cli.Result, error) {
	all := scope(call)
	all.RemoveAll = true
	if call.Bool("yes") && !call.DryRun {
		return r.Apply(ctx, all)
	}
	result, err := r.Show(ctx, all)
	if result.Status == "drift" && err == nil && !call.DryRun {
		err = errors.New("nothing was removed; give --yes to remove every job of this workspace")
	}
	return result, err
}

func runTick(ctx context.Context, call *cli.Call) (cli.Result, error) {
	job, err := crontab.ParseTick(call.Args[:len(call.Args)-len(call.Verbatim)], call.Verbatim)
	if err != nil {
		return cli.Result{}, fmt.Errorf("this is not a line that Keeptime wrote, and `reconcile apply` repairs it: %w", err)
	}
	return (&tick.Ticker{Clock: call.Clock}).Tick(ctx, job, call.DryRun)
}
