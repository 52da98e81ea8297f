package main

import (
	"context"
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"keeptime/cmd/internal/wire"
	"keeptime/internal/owner"
	"keeptime/internal/reconcile"
	"keeptime/internal/remind"
	"keeptime/internal/runner"
)

func setupCommand() *runner.Command {
	relay := []cli.Flag{
		runner.String("from", "for an agent: the `CHANNEL:ID` of the chat that it relays"),
		runner.String("ref", "for an agent: the `REFERENCE` of the owner's message"),
		runner.String("reply-to", "for an agent: the `ID` of the request that the message answers"),
	}
	answers := []cli.Flag{
		runner.String("cadence", "the `CADENCE`: daily, weekdays or weekly"),
		runner.String("on", "the `DAY` of a weekly reminder"),
		runner.String("at", "the local `TIME`, such as 09:00"),
		runner.String("cron", "a cron `EXPRESSION`, in place of the three above"),
		runner.String("timezone", "the owner's IANA `ZONE`"),
		runner.String("channel", "the `CHANNEL`, such as telegram"),
		runner.String("to", "the `DESTINATION` on it"),
		runner.String("account", "the channel's `ACCOUNT`, or none"),
		runner.String("quiet", "the quiet `WINDOW`, such as 22:00-09:00, or none"),
		runner.String("language", "the `LANGUAGE`: en or ru"),
	}
	stop := func(status owner.SetupStatus) runner.Action {
		return withSetup(func(ctx context.Context, _ *runner.Call, s remind.Setup) (runner.Result, error) {
			return s.Stop(ctx, status)
		})
	}
	return &runner.Command{
		Name: "setup", Usage: "set the owner's rhythm; on a terminal, by question and answer", Writes: true, Action: withSetup(interview),
		Commands: []*runner.Command{
			{Name: "ask", Usage: "record and print the one question for the owner", Writes: true,
				Action: withSetup(func(ctx context.Context, _ *runner.Call, s remind.Setup) (runner.Result, error) { return s.Ask(ctx) })},
			{Name: "confirm", Usage: "store the rhythm and install the reminder", Writes: true, Flags: slices.Concat(answers, relay), Action: withSetup(confirm),
				Description: "The first call needs every value but --account. A later one may give only what changes."},
			{Name: "defer", Usage: "put the question off", Writes: true, Flags: relay, Action: stop(owner.Deferred)},
			{Name: "disable", Usage: "remove the reminder, and no other job", Writes: true, Flags: relay, Action: stop(owner.Disabled)},
			{Name: "show", Usage: "print the rhythm",
				Action: withDesk(func(_ context.Context, _ *runner.Call, desk remind.Desk) (runner.Result, error) {
					return remind.Show(desk.Dir)
				})},
			{Name: "test", Usage: "send one real message now", Writes: true,
				Action: withSetup(func(ctx context.Context, _ *runner.Call, s remind.Setup) (runner.Result, error) { return s.Test(ctx) })},
		},
	}
}

func withSetup(work func(context.Context, *runner.Call, remind.Setup) (runner.Result, error)) runner.Action {
	return wire.Reconciling(func(ctx context.Context, call *runner.Call, r *reconcile.Reconciler) (runner.Result, error) {
		relay := remind.Relay{From: call.String("from"), Ref: call.String("ref"), ReplyTo: call.String("reply-to")}
		if call.IsSet("from") && relay.From == "" { // an unset variable must not pass for the owner at the keyboard
			return runner.Result{}, errors.New("--from is empty")
		}
		r.FollowLastApply()
		return work(ctx, call, remind.Setup{Reconciler: r, DryRun: call.DryRun, Relay: relay})
	})
}

func confirm(ctx context.Context, call *runner.Call, s remind.Setup) (runner.Result, error) {
	return s.Confirm(ctx, remind.Answers{
		Cadence: call.String("cadence"), On: call.String("on"), At: call.String("at"), Cron: call.String("cron"), Zone: call.String("timezone"),
		Channel: call.String("channel"), To: call.String("to"), Account: call.String("account"), Quiet: call.String("quiet"), Language: call.String("language"),
	})
}

func interview(ctx context.Context, call *runner.Call, s remind.Setup) (runner.Result, error) {
	if !call.Interactive() {
		return runner.Result{}, errors.New("there is no terminal to ask on; use `remind setup ask`, `confirm`, `defer`, `disable`, `show` or `test`")
	}
	answers, err := s.Interview(call.Ask)
	if err != nil {
		return runner.Result{}, err
	}
	return s.Confirm(ctx, answers)
}
