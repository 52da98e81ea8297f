// Package announce wires --announce into the two runners that tell the owner what they find.
package announce

import (
	"context"

	"keeptime/cmd/internal/wire"
	"keeptime/internal/cli"
	"keeptime/internal/delivery"
	"keeptime/internal/workspace"
)

// Flag is what the reconciler schedules them with.
var Flag = cli.Switch("announce", "for scheduled runs: put any news in the queue of messages, and print only what may be sent now")

func announcer(call *cli.Call, program workspace.Program) (delivery.Announcer, error) {
	dir, err := workspace.Locate(call.String("workspace"))
	return delivery.Announcer{Queue: wire.Queue(call, dir), Source: program, Active: call.Bool("announce") && !call.DryRun}, err
}

// Open loads the workspace, which these runners can do without: even with no home folder, unless they announce.
func Open(ctx context.Context, call *cli.Call, program workspace.Program) (*wire.Settings, delivery.Announcer, error) {
	a, err := announcer(call, program)
	if err != nil && !call.Bool("announce") {
		return wire.DefaultSettings(""), a, nil
	} else if err != nil {
		return nil, a, err
	}
	if a.Active {
		// Finish fails if the queue cannot be written, so that error is not needed here.
		_ = a.WarnOfError(ctx, "earlier messages", wire.DeliverPending(ctx, call, a.Dir))
	}
	loaded, err := wire.LoadOptionalSettings(a.Dir)
	return loaded, a, err
}

// Finish turns the report of an announcing run into what the owner may be sent.
func Finish(program workspace.Program) func(context.Context, *cli.Call, cli.Result, error) (cli.Result, error) {
	return func(ctx context.Context, call *cli.Call, result cli.Result, err error) (cli.Result, error) {
		a, locateErr := announcer(call, program)
		if !call.Bool("announce") || locateErr != nil {
			return result, err
		}
		return a.Finish(ctx, result, err, call.Bool("json"))
	}
}
