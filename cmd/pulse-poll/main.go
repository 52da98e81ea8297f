// Command pulse-poll processes the inbox that teammates' agents write to over OneDrive.
package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"keeptime/cmd/internal/announce"
	"keeptime/cmd/internal/guard"
	"keeptime/internal/cli"
	"keeptime/internal/pulse"
	"keeptime/internal/workspace"
)

func main() {
	os.Exit(cli.Main(&cli.Command{
		Name: "pulse-poll", Usage: "exchange questions and answers with teammates, through shared OneDrive folders",
		Description: "With no command, it goes through your inbox once: it answers questions from your project files,\n" +
			"and records the answers that you have received. Start with setup.",
		Writes: true, Finish: announce.Finish(workspace.Pulse), Guard: checkCall,
		Action: withPulse(func(ctx context.Context, _ *cli.Call, p *pulse.Pulse) (cli.Result, error) { return p.Poll(ctx) }),
		Flags: []cli.Flag{
			cli.String("onedrive", "the OneDrive root `FOLDER` (default: detected)"),
			cli.String("home", "the `FOLDER` with your inbox and project files (default: Documents/Pulse in OneDrive)"),
			cli.String("handle", "your `HANDLE`, a short name such as ann (default: the one that setup remembered)"),
			announce.Flag,
		},
		Commands: []*cli.Command{
			{Name: "setup", Usage: "make the folders, show how to share them, and install the job that polls", Writes: true, Action: withPulse(setup), Flags: []cli.Flag{
				cli.String("email", "take the handle from this `ADDRESS` (default: git's user.email)"),
				cli.String("name", "your full `NAME` as OneDrive shows it, in case a teammate has the same first name"),
				cli.String("answers", "how questions are answered: a `MODE` of auto, command, review or manual; if keeptime.yaml is stricter, it wins"),
				cli.String("share", "the `RULE` for sharing projects: opt-in (only those marked as shared) or opt-out (all but private ones)"),
				cli.Switch("remove-legacy", "delete your old folder under Documents/Pulse-Team once it is empty"),
			}},
			{Name: "teammates", Usage: "show who can be reached",
				Action: withPulse(func(_ context.Context, _ *cli.Call, p *pulse.Pulse) (cli.Result, error) { return p.Teammates() })},
			{Name: "ask", Usage: "send a question to a teammate, named by handle or by part of their name", Args: "[WHO] [QUESTION…]", Writes: true, Action: withPulse(ask), Flags: []cli.Flag{
				cli.Switch("all", "ask every teammate, and note in the project's file whose answer is awaited"),
				cli.String("project", "the project that it is about, as a `SLUG`: its file's name without .yaml"),
			}},
			{Name: "preview", Usage: "show how a teammate's question would be answered, and what would be kept private", Args: "QUESTION…", Action: withPulse(preview), Flags: []cli.Flag{
				cli.String("project", "act as if the question named the project `SLUG`"),
			}},
			{Name: "inbox", Usage: "show the messages that have not been handled yet",
				Action: withPulse(func(_ context.Context, _ *cli.Call, p *pulse.Pulse) (cli.Result, error) { return p.Inbox() })},
			{Name: "log", Usage: "show what teammates asked, and what was sent", Flags: []cli.Flag{cli.Int("limit", 20, "show the last `N`, or all with 0")},
				Action: withPulse(func(_ context.Context, call *cli.Call, p *pulse.Pulse) (cli.Result, error) {
					return p.Log(call.Int("limit"))
				})},
			{Name: "reply", Usage: "answer a question by hand; inbox shows its id", Args: "REQUEST_ID", Writes: true, Action: withPulse(reply), Flags: []cli.Flag{
				cli.String("status", "the `STATUS`: answered (default), no_context or declined"),
				cli.String("result", "the `TEXT` of the answer"),
				cli.Strings("source", "a `FILE` to name as a source of the answer; repeat it for more"),
				cli.String("from", "the sender's `HANDLE`, if several used this id"),
			}},
		},
	}))
}

func checkCall(call *cli.Call) error {
	if call.Command.Name == "setup" { // it may make the workspace
		return guard.Workspace(call)
	}
	return cmp.Or(guard.NamedWorkspace(call), guard.Workspace(call))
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
		if err := guard.Files(call, p.StateFile()); err != nil {
			return cli.Result{}, err
		}
		return work(ctx, call, p)
	}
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
