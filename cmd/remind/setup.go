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
	relay := []cli.Flag{
		cli.String("from", "for an agent: the `CHANNEL:ID` of the chat that it relays"),
		cli.String("ref", "for an agent: the `REFERENCE` of the owner's message"),
		cli.String("reply-to", "for an agent: the `ID` of the request that the message answers"),
	}
	answers := []cli.Flag{
		cli.String("cadence", "the `CADENCE`: daily, weekdays or weekly"),
		cli.String("on", "the `DAY` of a weekly reminder"),
		cli.String("at", "the local `TIME`, such as 09:00"),
		cli.String("cron", "a cron `EXPRESSION`, in place of the three above"),
		cli.String("timezone", "the owner's IANA `ZONE`"),
		cli.String("channel", "the `CHANNEL`, such as telegram"),
		cli.String("to", "the `DESTINATION` on it"),
		cli.String("account", "the channel's `ACCOUNT`, or none"),
		cli.String("quiet", "the quiet `WINDOW`, such as 22:00-09:00, or none"),
		cli.String("language", "the `LANGUAGE`: en or ru"),
	}
	stop := func(status owner.SetupStatus) cli.Action {
		return withSetup(func(ctx context.Context, _ *cli.Call, s remind.Setup) (cli.Result, error) {
			return s.Stop(ctx, status)
		})
	}
	return &cli.Command{
		Name: "setup", Usage: "set the owner's rhythm; on a terminal, by question and answer", Writes: true, Action: withSetup(interview),
		Commands: []*cli.Command{
			{Name: "ask", Usage: "record and print the one question for the owner", Writes: true,
				Action: withSetup(func(ctx context.Context, _ *cli.Call, s remind.Setup) (cli.Result, error) { return s.Ask(ctx) })},
			{Name: "confirm", Usage: "store the rhythm and install the reminder", Writes: true, Flags: slices.Concat(answers, relay), Action: withSetup(confirm),
				Description: "The first call needs every value but --account. A later one may give only what changes."},
			{Name: "defer", Usage: "put the question off", Writes: true, Flags: relay, Action: stop(owner.Deferred)},
			{Name: "disable", Usage: "remove the reminder, and no other job", Writes: true, Flags: relay, Action: stop(owner.Disabled)},
			{Name: "show", Usage: "print the rhythm",
				Action: withBacklog(func(_ context.Context, _ *cli.Call, backlog remind.Backlog) (cli.Result, error) {
					return remind.Show(backlog.Dir)
				})},
			{Name: "test", Usage: "send one real message now", Writes: true,
				Action: withSetup(func(ctx context.Context, _ *cli.Call, s remind.Setup) (cli.Result, error) { return s.Test(ctx) })},
		},
	}
}

func withSetup(work func(context.Context, *cli.Call, remind.Setup) (cli.Result, error)) cli.Action {
	return wire.WithWorkspace(func(ctx context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
		relay := remind.Relay{From: call.String("from"), Ref: call.String("ref"), ReplyTo: call.String("reply-to")}
		if call.IsSet("from") && relay.From == "" { // an unset variable must not pass for the owner at the keyboard
			return cli.Result{}, errors.New("--from is empty")
		}
		w.FollowLastApply()
		return work(ctx, call, remind.Setup{Reconciler: w.Reconciler, Settings: w.Settings.Remind, DryRun: call.DryRun, Relay: relay})
	})
}

func confirm(ctx context.Context, call *cli.Call, s remind.Setup) (cli.Result, error) {
	return s.Confirm(ctx, remind.Answers{
		Cadence: call.String("cadence"), On: call.String("on"), At: call.String("at"), Cron: call.String("cron"), Zone: call.String("timezone"),
		Channel: call.String("channel"), To: call.String("to"), Account: call.String("account"), Quiet: call.String("quiet"), Language: call.String("language"),
	})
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
