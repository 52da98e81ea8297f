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

var (
	fromFlag = cli.String("from", "for an agent: the `CHANNEL:ID` of the chat that it relays")
	refFlag  = cli.String("ref", "for an agent: the `REFERENCE` of the owner's message")
)

func readRelay(call *cli.Call) (remind.Relay, error) {
	relay := remind.Relay{From: call.String("from"), Ref: call.String("ref"), ReplyTo: call.String("reply-to")}
	if call.IsSet("from") && relay.From == "" { // an unset variable must not pass for the owner at the keyboard
		return relay, errors.New("--from is empty")
	}
	return relay, nil
}

func setupCommand() *cli.Command {
	relay := []cli.Flag{fromFlag, refFlag, cli.String("reply-to", "for an agent: the `ID` of the request that the message answers")}
	answers := []cli.Flag{
		cli.Switch("recommended", "accept the recommended answer, except where another flag says otherwise"),
		cli.String("cadence", "the `CADENCE`: daily, weekdays or weekly"),
		cli.Strings("on", "the `DAY` of a weekly reminder; repeat it for more"),
		cli.Strings("at", "the local `TIME`, such as 09:00; repeat it for more"),
		cli.String("cron", "a cron `EXPRESSION`, in place of the three above"),
		cli.String("timezone", "the owner's IANA `ZONE`"),
		cli.String("channel", "the `CHANNEL`, such as telegram"),
		cli.String("to", "the `DESTINATION` on it"),
		cli.String("account", "the channel's `ACCOUNT`, or none"),
		cli.String("quiet", "the quiet `WINDOW`, such as 22:00-09:00, or none"),
		cli.String("language", "the `LANGUAGE`: en or ru"),
	}
	stop := func(status owner.SetupStatus) cli.Action {
		return withSetup(func(ctx context.Context, call *cli.Call, s remind.Setup) (cli.Result, error) {
			return s.Stop(ctx, status, watches(call))
		})
	}
	return &cli.Command{
		Name: "setup", Usage: "set the owner's rhythm; on a terminal, by question and answer", Writes: true, Action: withSetup(interview),
		Commands: []*cli.Command{
			{Name: "ask", Usage: "record and print the one question for the owner", Writes: true,
				Action: withSetup(func(ctx context.Context, _ *cli.Call, s remind.Setup) (cli.Result, error) { return s.Ask(ctx) })},
			{Name: "confirm", Usage: "store the rhythm and install the reminder", Writes: true, Flags: slices.Concat(answers, relay), Action: withSetup(confirm),
				Description: "The first call needs --recommended, or every value but --account. A later one may give only what changes."},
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
		relay, err := readRelay(call)
		if err != nil {
			return cli.Result{}, err
		}
		w.FollowLastApply()
		return work(ctx, call, remind.Setup{Reconciler: w.Reconciler, Settings: w.Settings.Remind, DryRun: call.DryRun, Relay: relay})
	})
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
