// Command heartbeat refreshes the health snapshot, silently.
package main

import (
	"context"
	_ "embed"
	"os"

	"keeptime/cmd/internal/guard"
	"keeptime/cmd/internal/wire"
	"keeptime/internal/cli"
	"keeptime/internal/heartbeat"
	"keeptime/internal/obligation"
	"keeptime/internal/pulse"
	"keeptime/internal/workspace"
)

//go:embed help.txt
var help string

func main() {
	os.Exit(cli.Main(&cli.Command{
		Name: "heartbeat", Usage: "check the health of your jobs and messages, and save the result", Help: help,
		Flags: []cli.Flag{wire.CrontabFileFlag}, Writes: true, Action: beat,
		Guard: guard.Workspace,
		Finish: func(_ context.Context, _ *cli.Call, result cli.Result, err error) (cli.Result, error) {
			return heartbeat.Line(result, err), err
		},
	}))
}

func beat(ctx context.Context, call *cli.Call) (cli.Result, error) {
	dir, err := workspace.Locate(call.String("workspace"))
	if err != nil {
		return cli.Result{}, err
	}
	h := heartbeat.Heartbeat{Dir: dir, Source: wire.RequestSource(dir), Now: call.Clock.Now(), DryRun: call.DryRun}
	w, err := wire.Open(call, dir, true)
	if err != nil {
		h.LoadErr = err
		return heartbeat.Render(h.Beat(ctx))
	}
	defer w.Hosts.Close()
	w.FollowLastApply()
	h.Reconciler, h.Settings = w.Reconciler, w.Settings.Heartbeat
	h.Unattended = func() []string {
		checker := obligation.Checker{Config: w.Config, Settings: w.Settings.Obligations, Clock: call.Clock}
		return append(checker.Unattended(), pulse.Unattended(w.Config, w.Settings.Pulse)...)
	}
	return heartbeat.Render(h.Beat(ctx))
}
