package main

import (
	"context"

	"keeptime/adapters"
	"keeptime/cmd/internal/wire"
	"keeptime/internal/cli"
	"keeptime/internal/reconcile"
)

func alertsCommand() *cli.Command {
	return &cli.Command{
		Name: "alerts", Usage: "send a test message on a channel, and send your alerts there if it is accepted", Args: "CHANNEL",
		Writes: true, Action: wire.WithWorkspace(alerts), Flags: []cli.Flag{wire.ToFlag, wire.AccountFlag, wire.FromFlag, wire.RefFlag},
	}
}

func alerts(ctx context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
	setup, err := w.Setup(call)
	if err != nil {
		return cli.Result{}, err
	}
	to := adapters.Delivery{Channel: call.Arg(0), To: call.String("to"), Account: call.String("account")}
	result, err := setup.Alerts(ctx, to, func() (*reconcile.Reconciler, error) {
		reopened, err := wire.Open(call, w.Config.Dir, false)
		if err != nil {
			return nil, err
		}
		reopened.Place, reopened.Hosts = w.Place, w.Hosts // these are closed by WithWorkspace
		w = reopened
		return w.Reconciler, nil
	})
	if err == nil && !call.DryRun {
		result.Warnings = append(result.Warnings, w.DeliverAfter(ctx)...)
	}
	return result, err
}
