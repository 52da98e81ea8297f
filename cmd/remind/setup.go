package main

import (
	"context"
	"errors"
	"slices"

	"keeptime/cmd/internal/wire"
	"keeptime/internal/cli"
	"keeptime/internal/owner"
	"keeptime/internal/remind"
)

func setupCommand() *cli.Command {
	relay := []cli.Flag{wire.FromFlag, wire.RefFlag, cli.String("reply-to", "for an AI agent: the `ID` of the request that the message answers")}
	answers := []cli.Flag{
		cli.Switch("recommended", "daily at 09:00 on the channel of your alerts or else telegram, quiet 22:00-09:00, in English; other flags override these"),
		cli.String("cadence", "how often to send the reminder: a `CADENCE` of daily, weekdays or weekly"),
		cli.Strings("on", "the `DAY` of a weekly reminder; repeat it for more"),
		cli.Strings("at", "the local `TIME`, such as 09:00; repeat it for more"),
		cli.String("cron", "a cron `EXPRESSION`, in place of --cadence, --on and --at"),
		cli.String("timezone", "your time `ZONE`, such as Europe/Berlin"),
		cli.String("channel", "the `CHANNEL` to send on: a name under channels: in keeptime.yaml, or one of OpenClaw's"),
		wire.ToFlag, wire.AccountFlag,
		cli.String("quiet", "the `HOURS` in which to send only reminders that you set for them, such as 22:00-09:00, or none"),
		cli.String("language", "the `LANGUAGE` of the messages: en or ru"),
	}
	stop := func(status owner.SetupStatus) cli.Action {
		return withSetup(func(ctx context.Context, call *cli.Call, s remind.Setup) (cli.Result, error) {
			return s.Stop(ctx, status, watches(call, s.Config.Dir))
		})
	}
	return &cli.Command{
		Name: "setup", Usage: "choose where and when you get the reminder", Writes: true, Action: withSetup(interview),
		Commands: []*cli.Command{
			{Name: "ask", Usage: "for an AI agent: print the question to ask about these settings, and record that it was asked", Writes: true,
				Action: withSetup(func(ctx context.Context, _ *cli.Call, s remind.Setup) (cli.Result, error) { return s.Ask(ctx) })},
			{Name: "confirm", Usage: "save the settings given as flags, and schedule the reminder", Writes: true, Flags: slices.Concat(answers, relay), Action: withSetup(confirm)},
			{Name: "defer", Usage: "decide later, and send no reminder until then", Writes: true, Flags: relay, Action: stop(owner.Deferred)},
			{Name: "disable", Usage: "stop the reminder, and other messages to you unless reconcile alerts turned them on", Writes: true, Flags: relay, Action: stop(owner.Disabled)},
			{Name: "show", Usage: "print the current settings", Action: withBacklog(show)},
			{Name: "test", Usage: "send yourself a test message now, even in the quiet window", Writes: true,
				Action: withSetup(func(ctx context.Context, _ *cli.Call, s remind.Setup) (cli.Result, error) { return s.Test(ctx) })},
		},
	}
}

func withSetup(work func(context.Context, *cli.Call, remind.Setup) (cli.Result, error)) cli.Action {
	return wire.WithWorkspace(func(ctx context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
		setup, err := w.Setup(call)
		if err != nil {
			return cli.Result{}, err
		}
		return work(ctx, call, setup)
	})
}

func show(ctx context.Context, call *cli.Call, backlog remind.Backlog) (cli.Result, error) {
	w, err := wire.Open(call, backlog.Dir, true)
	if err == nil { // the profile is shown even while keeptime.yaml is not valid
		defer w.Hosts.Close()
	}
	return remind.Show(ctx, backlog.Dir, w.Reconciler)
}

func confirm(ctx context.Context, call *cli.Call, s remind.Setup) (cli.Result, error) {
	answers := remind.Answers{
		Cadence: call.String("cadence"), On: nonEmpty(call.StringSlice("on")), At: nonEmpty(call.StringSlice("at")), Cron: call.String("cron"), Zone: call.String("timezone"),
		Channel: call.String("channel"), To: call.String("to"), Account: call.String("account"), Quiet: call.String("quiet"), Language: call.String("language"),
	}
	if call.Bool("recommended") {
		answers = s.Recommended(answers)
	}
	return s.Confirm(ctx, answers)
}

func nonEmpty(values []string) []string {
	return slices.DeleteFunc(values, func(value string) bool { return value == "" })
}

func interview(ctx context.Context, call *cli.Call, s remind.Setup) (cli.Result, error) {
	if !call.Interactive() {
		return cli.Result{}, errors.New("there is no terminal to ask on; use `remind setup ask`, `confirm`, `defer`, `disable`, `show` or `test`")
	}
	answers, err := s.Interview(call.Ask)
	if err != nil {
		return cli.Result{}, err
	}
	return s.Confirm(ctx, answers)
}
