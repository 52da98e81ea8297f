package main

import (
	"context"
	"errors"
	"time"

	"keeptime/cmd/internal/wire"
	"keeptime/internal/cli"
	"keeptime/internal/reconcile/adopt"
	"keeptime/internal/reconcile/lint"
	"keeptime/internal/reconcile/report"
)

func importCommand() *cli.Command {
	return &cli.Command{
		Name: "import", Usage: "print your existing jobs, such as crontab lines, as YAML, or take them over", Args: "[NAME…]",
		Writes: true, Timeout: time.Hour, Action: importJobs,
		Flags: []cli.Flag{
			cli.Switch("adopt", "add the jobs to keeptime.yaml, switch the originals off, and install the new ones"),
			cli.Switch("as-operator", "also take OpenClaw jobs made in a chat; they keep their tools, but get the operator's rights"),
		},
	}
}

func importJobs(ctx context.Context, call *cli.Call) (cli.Result, error) {
	call.MayWrite = call.MayWrite && call.Bool("adopt")
	selection := adopt.Selection{Names: call.Args, AsOperator: call.Bool("as-operator")}
	return wire.WithWorkspace(func(ctx context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
		if !call.MayWrite {
			found, err := adopt.Find(ctx, w.Reconciler, selection)
			if err != nil {
				return cli.Result{}, err
			}
			noteMistakes(found)
			return report.Import(found)
		}
		found, applied, err := adopt.Adopt(ctx, w.Reconciler, selection)
		if found == nil {
			return cli.Result{}, err
		}
		noteMistakes(found)
		result, reportErr := report.Adopted(found, applied)
		return result, errors.Join(err, reportErr)
	})(ctx, call)
}

// noteMistakes points out the commands that were broken before the import, which copies them as they are.
func noteMistakes(found *adopt.Import) {
	for i := range found.Jobs {
		original := &found.Jobs[i].Original
		for _, mistake := range lint.ScriptMistakes(original.Job.Command) {
			note := "it " + mistake
			if original.Job.Stdin != "" && original.IsCronLine {
				note += "; cron cut its command at the first %, and the rest is its `stdin`"
			}
			original.Notes = append(original.Notes, note)
		}
	}
}
