// Command remind renders the one owner reminder, and manages its rhythm and the requests in it.
package main

import (
	"cmp"
	"context"
	_ "embed"
	"os"

	"keeptime/cmd/internal/guard"
	"keeptime/cmd/internal/wire"
	"keeptime/internal/cli"
	"keeptime/internal/config"
	"keeptime/internal/delivery"
	"keeptime/internal/obligation"
	"keeptime/internal/owner"
	"keeptime/internal/remind"
	"keeptime/internal/workspace"
)

//go:embed help.txt
var help string

func main() {
	os.Exit(cli.Main(&cli.Command{
		Name: "remind", Usage: "print a summary of what needs your attention, or NO_REPLY if there is nothing to send", Help: help,
		Writes: true, Action: withBacklog(reminder), Finish: finish, Guard: guard.Workspace,
		Flags: []cli.Flag{
			cli.Switch("explain", "also say why there is a reminder or none, and mark no message as delivered"), wire.CrontabFileFlag,
			cli.Hidden("smoke"),
		},
		Commands: []*cli.Command{setupCommand(), requestCommand(), {
			Name: "list", Usage: "show open requests and waiting messages",
			Flags: []cli.Flag{cli.Switch("all", "also show closed requests, and notices that have been delivered")},
			Action: withBacklog(func(ctx context.Context, call *cli.Call, backlog remind.Backlog) (cli.Result, error) {
				return backlog.RenderList(backlog.List(ctx, call.Bool("all")))
			}),
		}, {
			Name: "discard", Usage: "give up on an unsent message", Args: "ID", Writes: true, Action: withBacklog(discard),
		}},
	}))
}

func withBacklog(work func(context.Context, *cli.Call, remind.Backlog) (cli.Result, error)) cli.Action {
	return func(ctx context.Context, call *cli.Call) (cli.Result, error) {
		dir, err := workspace.Locate(call.String("workspace"))
		if err != nil {
			return cli.Result{}, err
		}
		return work(ctx, call, remind.Backlog{Dir: dir, Source: wire.RequestSource(dir), Now: call.Clock.Now(), DryRun: call.DryRun})
	}
}

func reminder(ctx context.Context, call *cli.Call, backlog remind.Backlog) (cli.Result, error) {
	if call.IsSet("smoke") {
		return remind.Smoke(backlog.Dir, call.String("smoke"))
	}
	peek := call.DryRun || call.Bool("explain") || call.Bool("json")
	queue := wire.Queue(call, backlog.Dir)
	if !peek {
		// The reminder is printed even if this fails, and takes the warning along.
		announcer := delivery.Announcer{Queue: queue, Source: workspace.Remind, Active: true}
		_ = announcer.WarnOfError(ctx, "earlier messages", wire.DeliverPending(ctx, call, backlog.Dir))
	}
	return remind.Remind(ctx, queue, backlog.Source, watches(call, backlog.Dir), peek)
}

func discard(ctx context.Context, call *cli.Call, backlog remind.Backlog) (cli.Result, error) {
	if err := backlog.Discard(ctx, call.Arg(0)); err != nil {
		return cli.Result{}, err
	}
	if call.DryRun {
		return cli.Result{Summary: "Would discard " + call.Arg(0) + "."}, nil
	}
	return cli.Result{Summary: "Discarded " + call.Arg(0) + "."}, nil
}

func watches(call *cli.Call, dir workspace.Dir) remind.Watches {
	cfg, _ := config.Load(dir) // nil while keeptime.yaml is half edited
	summary, err := obligation.Checker{Config: cmp.Or(cfg, &config.Config{Dir: dir}), Clock: call.Clock}.Summarize()
	return remind.Watches{Active: summary.Active, Approvals: summary.Approvals, Err: err}
}

func finish(_ context.Context, call *cli.Call, result cli.Result, err error) (cli.Result, error) {
	if dir, dirErr := workspace.Locate(call.String("workspace")); err != nil && dirErr == nil {
		result = remind.Failure(owner.IsQuiet(dir, call.Clock.Now()), result, err)
	}
	if call.Bool("explain") {
		result.Details, result.Text, result.Warnings = []string{result.Text}, "", nil
	}
	result.ForOwner = delivery.StderrMayReachOwner()
	return result, err
}

func requestCommand() *cli.Command {
	return &cli.Command{Name: "request", Usage: "manage requests: questions that stay in your reminder until they are answered", Commands: []*cli.Command{
		{Name: "add", Usage: "open a request, and print its id", Writes: true, Action: withBacklog(addRequest), Flags: []cli.Flag{
			cli.String("kind", "its `KIND`: review, clarification, setup, live-proof, migration or source-access"),
			cli.String("prompt", "the `QUESTION` to ask"),
			cli.String("recommend", "the recommended `ANSWER`"),
			cli.String("consequence", "what follows from that answer, as `TEXT`"),
			cli.String("due", "the `TIME` by which an answer is needed"),
			cli.String("blocks", "the `WORK` that cannot go on without an answer"),
		}},
		{
			Name: "answer", Usage: "close a request as answered", Args: "ID", Writes: true, Action: withBacklog(answerRequest),
			Flags: []cli.Flag{cli.String("text", "the owner's `ANSWER`, to keep with the request"), wire.FromFlag, wire.RefFlag},
		},
		{
			Name: "cancel", Usage: "close a request as no longer needed", Args: "ID", Writes: true,
			Action: withBacklog(func(ctx context.Context, call *cli.Call, backlog remind.Backlog) (cli.Result, error) {
				return backlog.RenderChanged(backlog.Cancel(ctx, call.Arg(0)))
			}),
		},
		{
			Name: "defer", Usage: "keep a request out of reminders for a while", Args: "ID", Writes: true,
			Flags: []cli.Flag{cli.String("until", "the `TIME` at which it comes back, such as 2d or 'friday at 3pm'")},
			Action: withBacklog(func(ctx context.Context, call *cli.Call, backlog remind.Backlog) (cli.Result, error) {
				return backlog.RenderChanged(backlog.Defer(ctx, call.Arg(0), call.String("until")))
			}),
		},
	}}
}

func addRequest(ctx context.Context, call *cli.Call, backlog remind.Backlog) (cli.Result, error) {
	return backlog.RenderAdded(backlog.Add(ctx, remind.Draft{
		Kind: call.String("kind"), Prompt: call.String("prompt"), Recommend: call.String("recommend"),
		Consequence: call.String("consequence"), Due: call.String("due"), Blocks: call.String("blocks"),
	}))
}

func answerRequest(ctx context.Context, call *cli.Call, backlog remind.Backlog) (cli.Result, error) {
	relay, err := wire.ReadRelay(call)
	if err != nil {
		return cli.Result{}, err
	}
	var settings remind.Settings
	if relay.From != "" { // only then must keeptime.yaml be valid
		loaded, err := wire.LoadSettings(backlog.Dir)
		if err != nil {
			return cli.Result{}, err
		}
		settings = loaded.Remind
	}
	return backlog.RenderAnswered(backlog.Answer(ctx, call.Arg(0), remind.Reply{Text: call.String("text"), Relay: relay}, settings))
}
