package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"keeptime/cmd/internal/wire"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/reconcile/report"
	"keeptime/internal/reconcile/status"
)

func next(ctx context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
	span, err := text.ParseDuration(cmp.Or(call.String("for"), "24h"))
	if err != nil {
		return cli.Result{}, fmt.Errorf("--for: %w", err)
	}
	if span <= 0 || span > 366*text.Day {
		return cli.Result{}, errors.New("--for must be longer than 0, and at most 366d")
	}
	forecast, err := status.LookAhead(ctx, w.Reconciler, span)
	if forecast == nil {
		return cli.Result{}, err
	}
	return report.Next(forecast, cmp.Or(w.Config.Zone, time.UTC), call.AtTerminal()), err
}
