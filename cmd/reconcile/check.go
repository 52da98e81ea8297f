package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"keeptime/cmd/internal/wire"
	"keeptime/internal/base/safefile"
	"keeptime/internal/cli"
	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/report"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// The flags by which the two commands that CI runs report to it.
var (
	junitFlag       = cli.String("junit", "also write the result to `FILE`, as JUnit XML")
	annotationsFlag = cli.Switch("annotations", "also print each finding so that GitHub Actions shows it at its line in keeptime.yaml")
)

func validateCommand() *cli.Command {
	return &cli.Command{
		Name: "validate", Usage: "check keeptime.yaml and the reminder settings, and list every error",
		Flags: []cli.Flag{junitFlag, annotationsFlag}, Action: withFindings("validate", validate),
	}
}

func checkCommand() *cli.Command {
	return &cli.Command{
		Name: "check", Usage: "exit 0 if the installed jobs match keeptime.yaml, 2 if not, 1 if it cannot tell", Action: withFindings("check", check),
		Flags: []cli.Flag{
			cli.String("installed", "compare with `FILE`, the saved output of openclaw cron list --all --json, and contact nothing"),
			cli.String("home", "in a clone: the `FOLDER` that ~ stands for where the jobs were applied (default: the one that holds that workspace)"),
			junitFlag, annotationsFlag,
		},
	}
}

func validate(_ context.Context, call *cli.Call, w wire.Workspace, findings *report.Findings) (cli.Result, error) {
	found, err := w.Validate()
	err = errors.Join(w.Channels.CheckAddresses(), err)
	result := report.Validated(w.Config.Dir.ConfigFile(), found, err == nil)
	findings.AddWarnings(result, found.About, call.Bool("strict"))
	return result, err
}

func check(ctx context.Context, call *cli.Call, w wire.Workspace, findings *report.Findings) (cli.Result, error) {
	if err := state.CheckActive(w.Config.Dir); err != nil {
		findings.Config = nil // no job is compared, so none has passed
		return cli.Result{}, err
	}
	makePlan := w.Plan
	if call.IsSet("installed") {
		if err := w.Hosts.UseSaved(w.Place, call.String("installed")); err != nil {
			return cli.Result{}, fmt.Errorf("--installed: %w", err)
		}
		makePlan = w.PlanHere
	}
	plan, err := makePlan(ctx, reconcile.Scope{MayBeClone: true, OriginHome: call.String("home")})
	if err := errors.Join(w.Channels.CheckAddresses(), err); err != nil {
		return cli.Result{}, err
	}
	result := report.Check(plan)
	findings.AddDrift(plan)
	findings.AddWarnings(result, plan.About, call.Bool("strict"))
	return result, plan.Err()
}

// withFindings makes an action that also reports as --junit and --annotations ask, even if keeptime.yaml is not valid.
func withFindings(name string, work func(context.Context, *cli.Call, wire.Workspace, *report.Findings) (cli.Result, error)) cli.Action {
	return func(ctx context.Context, call *cli.Call) (cli.Result, error) {
		if call.Bool("annotations") && call.Bool("json") {
			return cli.Result{}, errors.New("--annotations are lines of text, so they cannot go with --json; --junit can")
		}
		dir, _ := workspace.Locate(call.String("workspace")) // opening it reports the error
		findings := &report.Findings{Command: name, File: fromRepository(dir.ConfigFile())}
		result, err := wire.WithWorkspace(func(ctx context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
			findings.Config = w.Config
			return work(ctx, call, w, findings)
		})(ctx, call)
		findings.AddError(err)
		if call.Bool("annotations") {
			result.Details = append(findings.Annotations(), result.Details...)
		}
		if call.IsSet("junit") && !call.DryRun {
			content, writeErr := findings.JUnit()
			err = errors.Join(err, cmp.Or(writeErr, publish("junit", call.String("junit"), content)))
		}
		return result, err
	}
}

// fromRepository shortens a path to one from the top of the git checkout that holds it, or else from the current folder.
func fromRepository(path string) string {
	top, _ := os.Getwd()
	for folder := filepath.Dir(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if safefile.Exists(filepath.Join(folder, ".git")) {
			top = folder
			break
		}
	}
	if inside, err := filepath.Rel(top, path); err == nil && filepath.IsLocal(inside) {
		return filepath.ToSlash(inside)
	}
	return path
}
