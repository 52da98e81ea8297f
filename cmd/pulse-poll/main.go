// Command pulse-poll processes the inbox that teammates' agents write to over OneDrive.
package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"keeptime/cmd/internal/announce"
	"keeptime/internal/cli"
	"keeptime/internal/pulse"
	"keeptime/internal/workspace"
)

func main() {
	os.Exit(cli.Main(&cli.Command{
		Name: "pulse-poll", Usage: "answer and ingest messages from teammates' agents", Description: "With no command, it makes one poll.",
		Writes: true, Finish: announce.Finish(workspace.Pulse),
		Action: withPulse(func(ctx context.Context, _ *cli.Call, p *pulse.Pulse) (cli.Result, error) { return p.Poll(ctx) }),
		Flags: []cli.Flag{
			cli.String("onedrive", "the OneDrive root `FOLDER` (default: detected)"),
			cli.String("home", "Pulse's home `FOLDER` (default: Documents/Pulse in OneDrive)"),
			cli.String("handle", "your `HANDLE` (default: the one that setup remembered)"),
			announce.Flag,
		},
		Commands: []*cli.Command{
			{Name: "setup", Usage: "make the folders, and show how to share them", Writes: true, Action: withPulse(setup), Flags: []cli.Flag{
				cli.String("email", "take the handle from this `ADDRESS` (default: git's user.email)"),
				cli.String("name", "your full `NAME` as OneDrive shows it, which tells you from a namesake"),
				cli.String("answers", "the `MODE` that Pulse's home remembers: auto, command, review or manual"),
				cli.String("share", "the `RULE` that Pulse's home remembers: opt-in or opt-out"),
				cli.Switch("remove-legacy", "delete the legacy folder once it is empty"),
			}},
			{Name: "teammates", Usage: "show who can be reached",
				Action: withPulse(func(_ context.Context, _ *cli.Call, p *pulse.Pulse) (cli.Result, error) { return p.Teammates() })},
			{Name: "ask", Usage: "send a question", Args: "[WHO] [QUESTION…]", Writes: true, Action: withPulse(ask), Flags: []cli.Flag{
				cli.Switch("all", "ask every teammate, and mark each pending in the project's team_context"),
				cli.String("project", "the `SLUG` of the project that it is about"),
			}},
			{Name: "preview", Usage: "show what a question would be answered, and what is held back", Args: "QUESTION…", Action: withPulse(preview), Flags: []cli.Flag{
				cli.String("project", "the `SLUG` that the asker gives"),
			}},
			{Name: "inbox", Usage: "show the messages that wait",
				Action: withPulse(func(_ context.Context, _ *cli.Call, p *pulse.Pulse) (cli.Result, error) { return p.Inbox() })},
			{Name: "log", Usage: "show what teammates asked, and what was sent", Flags: []cli.Flag{cli.Int("limit", 20, "show the last `N`, or all with 0")},
				Action: withPulse(func(_ context.Context, call *cli.Call, p *pulse.Pulse) (cli.Result, error) {
					return p.Log(call.Int("limit"))
				})},
			{Name: "reply", Usage: "answer a waiting request by hand", Args: "REQUEST_ID", Writes: true, Action: withPulse(reply), Flags: []cli.Flag{
				cli.String("status", "the `STATUS`: answered (default), no_context or declined"),
				cli.String("result", "the `TEXT` of the answer"),
				cli.Strings("source", "a `FILE` that it draws on; repeat it for more"),
				cli.String("from", "the sender's `HANDLE`, if several used this id"),
			}},
		},
	}))
}

// withPulse wraps a command: it reads the settings, applies the flags over them, and finds Pulse's folders first.
func withPulse(work func(context.Context, *cli.Call, *pulse.Pulse) (cli.Result, error)) cli.Action {
	return func(ctx context.Context, call *cli.Call) (cli.Result, error) {
		config, announcer, err := announce.Open(ctx, call, workspace.Pulse)
		if err != nil {
			return cli.Result{}, err
		}
		config.Pulse.Handle = cmp.Or(call.String("handle"), config.Pulse.Handle)
		for flag, folder := range map[string]*string{"onedrive": &config.Pulse.OneDrive, "home": &config.Pulse.Home} {
			if call.String(flag) != "" && err == nil {
				*folder, err = workspace.Resolve(".", call.String(flag))
			}
		}
		p := &pulse.Pulse{Config: config.Config, Settings: config.Pulse, Clock: call.Clock, DryRun: call.DryRun, Announcer: announcer}
		if err := cmp.Or(err, p.Locate()); err != nil {
			return cli.Result{}, err
		}
		return work(ctx, call, p)
	}
}

func setup(ctx context.Context, call *cli.Call, p *pulse.Pulse) (cli.Result, error) {
	options := pulse.SetupOptions{
		Email: call.String("email"), Name: call.String("name"), RemoveLegacy: call.Bool("remove-legacy"),
		Answers: call.String("answers"), Share: call.String("share"),
	}
	if call.Interactive() {
		options.Confirm = call.Confirm
	}
	return p.Setup(ctx, options)
}

func ask(ctx context.Context, call *cli.Call, p *pulse.Pulse) (cli.Result, error) {
	if call.Bool("all") {
		return p.Ask(ctx, "", strings.Join(call.Args, " "), call.String("project"))
	}
	if len(call.Args) < 2 || strings.TrimSpace(call.Args[0]) == "" {
		return cli.Result{}, errors.New("give WHO and a QUESTION, or --all and a QUESTION")
	}
	return p.Ask(ctx, call.Args[0], strings.Join(call.Args[1:], " "), call.String("project"))
}

func reply(ctx context.Context, call *cli.Call, p *pulse.Pulse) (cli.Result, error) {
	return p.Reply(ctx, call.Arg(0), call.String("from"), cmp.Or(call.String("status"), "answered"), call.String("result"), call.StringSlice("source"))
}

func preview(ctx context.Context, call *cli.Call, p *pulse.Pulse) (cli.Result, error) {
	return p.Preview(ctx, strings.Join(call.Args, " "), call.String("project"))
}
