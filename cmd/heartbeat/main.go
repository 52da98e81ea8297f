// Command heartbeat refreshes the health snapshot, silently.
package main

import (
	"context"
	"os"

	"github.com/urfave/cli/v2"

	"keeptime/cmd/internal/wire"
	"keeptime/internal/heartbeat"
	"keeptime/internal/runner"
	"keeptime/internal/workspace"
)

func main() {
	os.Exit(runner.Main(&runner.Command{
		Name: "heartbeat", Usage: "refresh the health snapshot, silently",
		Description: "It writes agent-state/system-health.json and prints one line. It never delivers, asks or repairs.",
		Flags:       []cli.Flag{wire.CrontabFileFlag}, Writes: true, Action: beat,
		Finish: func(_ context.Context, _ *runner.Call, result runner.Result, err error) (runner.Result, error) {
			return heartbeat.Line(result, err), err
		},
	}))
}

func beat(ctx context.Context, call *runner.Call) (runner.Result, error) {
	dir, err := workspace.Locate(call.String("workspace"))
	if err != nil {
		return runner.Result{}, err
	}
	r, closeHosts, err := wire.Open(call, dir)
	if err == nil {
		defer closeHosts()
		r.FollowLastApply()
	}
	return heartbeat.Beat(ctx, dir, r, err, call.Clock.Now(), call.DryRun)
}
