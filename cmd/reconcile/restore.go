package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/cmd/internal/wire"
	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/hosts"
	"keeptime/internal/move"
	"keeptime/internal/workspace"
)

func restoreCommand() *cli.Command {
	return &cli.Command{
		Name: "restore", Usage: "unpack a file from export on this machine", Args: "FILE", Writes: true, Timeout: time.Hour, Action: restore,
		Flags: []cli.Flag{
			cli.Switch("yes", "really write the files"),
			cli.String("host", "the `HOST` that runs the jobs here, one of "+strings.Join(hosts.Names(), ", ")+" (default: the same kind as before)"),
			cli.Switch("keep", "leave your files and obligations here that differ, and restore the rest; not for those in agent-state"),
		},
	}
}

func restore(ctx context.Context, call *cli.Call) (cli.Result, error) {
	plan, err := planRestore(call)
	if err != nil {
		return cli.Result{}, err
	}
	shown := plan.Result(false)
	if call.DryRun || len(plan.Steps) == 0 || plan.Err() != nil {
		return shown, plan.Err()
	}
	agreed := call.Bool("yes") || plan.IsDone()
	asks := !agreed && call.Interactive()
	if asks {
		for _, line := range slices.Concat(shown.Details, shown.Warnings, []string{shown.Summary}) {
			call.Progress(line)
		}
		shown = cli.Result{}
		if agreed, err = call.Confirm("Restore"); err != nil {
			return shown, err
		}
	}
	if !agreed {
		return shown, errors.New("nothing was restored; give --yes to write these files")
	}
	if err := plan.Perform(ctx); err != nil {
		return cli.Result{}, err
	}
	result := plan.Result(true)
	if asks {
		result.Details = nil
	}
	result.Warnings = append(result.Warnings, lacks(call, plan.To.Workspace)...)
	return result, nil
}

func planRestore(call *cli.Call) (*move.Restore, error) {
	dir, dirErr := workspace.Locate(call.String("workspace"))
	file, err := workspace.Resolve(".", call.Arg(0))
	if err := cmp.Or(dirErr, err); err != nil {
		return nil, err
	}
	options := move.RestoreOptions{Keep: call.Bool("keep")}
	if call.IsSet("host") {
		if options.Host, err = text.Choose(call.String("host"), hosts.Names()...); err != nil {
			return nil, fmt.Errorf("--host: %w", err)
		}
	}
	archive, err := move.Read(file)
	if err != nil {
		return nil, err
	}
	return move.PlanRestore(archive, dir, options)
}

// lacks names what the restored jobs need, and this machine or its host does not have.
func lacks(call *cli.Call, dir workspace.Dir) []string {
	w, err := wire.Open(call, dir, true)
	if err != nil {
		return errs.Messages(err)
	}
	defer w.Hosts.Close()
	found, err := w.Validate()
	return append(w.Lacks(found.Jobs), errs.Messages(err)...)
}
