package main

import (
	"context"
	"strings"

	"keeptime/cmd/internal/announce"
	"keeptime/internal/cli"
	"keeptime/internal/obligation"
	"keeptime/internal/obligation/calendar"
	"keeptime/internal/obligation/command"
	"keeptime/internal/obligation/jq"
	"keeptime/internal/obligation/output"
	"keeptime/internal/workspace"
)

// withChecker makes a command's action that loads the settings and selects the stores, and then does the work.
func withChecker(work func(context.Context, *cli.Call, obligation.Checker) (cli.Result, error)) cli.Action {
	return func(ctx context.Context, call *cli.Call) (cli.Result, error) {
		cfg, announcer, err := announce.Open(ctx, call, workspace.Obligations)
		if err != nil {
			return cli.Result{}, err
		}
		c := obligation.Checker{
			Config: cfg.Config, Settings: cfg.Obligations, Clock: call.Clock, Zone: obligation.OwnerZone(cfg.Config),
			DryRun: call.DryRun, Announcer: announcer, AllProjects: call.Bool("all-projects"), JQ: jq.Apply,
		}
		c.IsGuessed = !c.AllProjects && !call.IsSet("project") && !call.IsSet("file")
		if c.Stores, err = selectStores(call); err != nil {
			return cli.Result{}, err
		}
		if call.Interactive() && !announcer.Active {
			c.Confirm = call.Confirm
		}
		return work(ctx, call, c)
	}
}

// action makes a command's action of a function with a typed result, and the function that renders that.
func action[R any](run func(context.Context, *cli.Call, obligation.Checker) (R, error), render func(output.Style, R, error) cli.Result) cli.Action {
	return withChecker(func(ctx context.Context, call *cli.Call, c obligation.Checker) (cli.Result, error) {
		result, err := run(ctx, call, c)
		return render(style(call, c), result, err), err
	})
}

func style(call *cli.Call, c obligation.Checker) output.Style {
	return output.Style{DryRun: call.DryRun, AtTerminal: call.AtTerminal(), ManyProjects: len(c.Stores) > 1}
}

func check(ctx context.Context, call *cli.Call, c obligation.Checker) (cli.Result, error) {
	report, err := c.Check(ctx, call.Arg(0))
	var others []command.OtherProject
	if call.AtTerminal() && report.Checked == 0 { // perhaps the person is in the wrong folder
		others = command.OtherProjects(c)
	}
	return style(call, c).Checked(report, others, err), err
}

func list(ctx context.Context, call *cli.Call, c obligation.Checker) (cli.Result, error) {
	if call.Bool("ics") {
		file, err := calendar.Render(c)
		return style(call, c).Calendar(file, err), err
	}
	listing, err := command.List(ctx, c, command.ListRequest{All: call.Bool("all")})
	return style(call, c).Listed(listing, err), err
}

func answer(approve bool) cli.Action {
	return action(func(ctx context.Context, call *cli.Call, c obligation.Checker) (obligation.Report, error) {
		return c.Answer(ctx, obligation.AnswerRequest{Which: call.Arg(0), Approve: approve, Code: call.String("code")})
	}, output.Style.Answered)
}

func show(_ context.Context, call *cli.Call, c obligation.Checker) (command.Detail, error) {
	return command.Show(c, command.ShowRequest{Which: strings.Join(call.Args, " ")})
}

func snooze(ctx context.Context, call *cli.Call, c obligation.Checker) (command.Snoozed, error) {
	return command.Snooze(ctx, c, command.SnoozeRequest{Which: call.Arg(0), Until: strings.Join(call.Args[1:], " ")})
}

func edit(ctx context.Context, call *cli.Call, c obligation.Checker) (command.Detail, error) {
	return command.Edit(ctx, c, command.EditRequest{Which: strings.Join(call.Args, " "), Fields: readFlags(call)})
}

func cancel(ctx context.Context, call *cli.Call, c obligation.Checker) (command.Ended, error) {
	return command.Cancel(ctx, c, command.EndRequest{Which: strings.Join(call.Args, " ")})
}

func done(ctx context.Context, call *cli.Call, c obligation.Checker) (command.Ended, error) {
	return command.Finish(ctx, c, command.EndRequest{Which: strings.Join(call.Args, " ")})
}

func handoff(ctx context.Context, call *cli.Call, c obligation.Checker) (command.Detail, error) {
	return command.Handoff(ctx, c, command.HandoffRequest{TaskKey: call.Arg(0), Repo: call.String("repo")})
}
