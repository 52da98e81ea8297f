// Package announce wires --announce into the two runners that tell the owner what they find.
package announce

import (
	"context"

	"keeptime/internal/owner"
	"keeptime/internal/runner"
	"keeptime/internal/workspace"
)

// Flag is what the reconciler schedules them with.
var Flag = runner.Switch("announce", "for scheduled runs: store what the owner should read, and print only what may be sent now")

func announcer(call *runner.Call, program workspace.Program) (owner.Announcer, error) {
	dir, err := workspace.Locate(call.String("workspace"))
	return owner.Announcer{Dir: dir, Source: program, Clock: call.Clock, Active: call.Bool("announce") && !call.DryRun}, err
}

// Open loads the workspace, which these runners can do without: even with no home folder, unless they announce.
func Open(call *runner.Call, program workspace.Program) (*workspace.Config, owner.Announcer, error) {
	a, err := announcer(call, program)
	if err != nil && !call.Bool("announce") {
		return workspace.Defaults(), a, nil
	} else if err != nil {
		return nil, a, err
	}
	config, err := a.Dir.LoadOptional()
	return config, a, err
}

// Finish turns the report of an announcing run into what the owner may be sent.
func Finish(program workspace.Program) func(context.Context, *runner.Call, runner.Result, error) (runner.Result, error) {
	return func(ctx context.Context, call *runner.Call, result runner.Result, err error) (runner.Result, error) {
		a, locateErr := announcer(call, program)
		if !call.Bool("announce") || locateErr != nil {
			return result, err
		}
		return a.Finish(ctx, result, err, call.Bool("json"))
	}
}
