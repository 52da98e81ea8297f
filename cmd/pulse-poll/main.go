// Command pulse-poll processes the inbox that teammates' agents write to over OneDrive.
package main

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"os"
	"strings"

	"keeptime/cmd/internal/announce"
	"keeptime/cmd/internal/guard"
	"keeptime/internal/cli"
	"keeptime/internal/pulse"
	"keeptime/internal/pulse/shared"
	"keeptime/internal/workspace"
)

//go:embed help.txt
var help string

func main() {
	os.Exit(cli.Main(&cli.Command{
		Name: "pulse-poll", Usage: "exchange questions and answers with teammates, through shared OneDrive folders", Help: help,
		Writes: true, Finish: announce.Finish(workspace.Pulse), Guard: checkCall,
		Action: withPulse(poll),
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
				cli.String("answers", "set pulse.answers in keeptime.yaml to `MODE`: auto or manual"),
				cli.String("share", "set pulse.share in keeptime.yaml to `RULE`: opt-in (draft only from projects that say so) or opt-out"),
				cli.Switch("remove-legacy", "delete your old folder under Documents/Pulse-Team once it is empty"),
			}},
			shareCommand(), unshareCommand(),
			{Name: "teammates", Usage: "show who can be reached", Action: withPulse(teammates)},
			{Name: "ask", Usage: "send a question to a teammate, named by handle or by part of their name", Args: "[WHO] [QUESTION…]", Writes: true, Action: withPulse(ask), Flags: []cli.Flag{
				cli.Switch("all", "ask every teammate, and note in the project's file whose answer is awaited"),
				cli.String("project", "the project that it is about, as a `SLUG`: its file's name without .yaml"),
			}},
			{Name: "preview", Usage: "show how a teammate's question would be answered, and the draft that you would get", Args: "QUESTION…", Action: withPulse(preview), Flags: []cli.Flag{
				cli.String("project", "act as if the question named the project `SLUG`"),
			}},
			{Name: "inbox", Usage: "show the messages that have not been handled yet, and the drafts that wait for you", Action: withPulse(inbox)},
			{Name: "log", Usage: "show what teammates asked, and what was sent", Flags: []cli.Flag{cli.Int("limit", 20, "show the last `N`, or all with 0")}, Action: withPulse(log)},
			{Name: "approve", Usage: "send a draft that you have been shown", Args: "ID", Writes: true, Action: withPulse(approve), Flags: []cli.Flag{
				cli.String("accept", "send the draft only if it is the one that was printed with this `CODE`"),
				cli.String("from", "the sender's `HANDLE`, if several used this id"),
			}},
			{Name: "reply", Usage: "answer a question in your own words, even if a poll has replied; inbox and log show its id", Args: "REQUEST_ID", Writes: true, Action: withPulse(reply), Flags: []cli.Flag{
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
		cfg, announcer, err := announce.Open(ctx, call, workspace.Pulse)
		if err != nil {
			return cli.Result{}, err
		}
		cfg.Pulse.Handle = cmp.Or(call.String("handle"), cfg.Pulse.Handle)
		for flag, folder := range map[string]*string{"onedrive": &cfg.Pulse.OneDrive, "home": &cfg.Pulse.Home} {
			if call.String(flag) != "" && err == nil {
				*folder, err = workspace.Resolve(".", call.String(flag))
			}
		}
		p := &pulse.Pulse{Config: cfg.Config, Settings: cfg.Pulse, Clock: call.Clock, DryRun: call.DryRun, Announcer: announcer, Flags: locatingFlags(call, cfg.Dir)}
		if err := cmp.Or(err, p.Locate()); err != nil {
			return cli.Result{}, err
		}
		if err := guard.Files(call, p.StatePath()); err != nil {
			return cli.Result{}, err
		}
		return work(ctx, call, p)
	}
}

// locatingFlags returns the flags that make a command, typed anywhere, work on the same installation as this one.
func locatingFlags(call *cli.Call, dir workspace.Dir) (flags []string) {
	if usual, _ := workspace.Locate(""); dir != usual {
		flags = []string{"--workspace", string(dir)}
	}
	for _, name := range []string{"onedrive", "home"} {
		if folder, err := workspace.Resolve(".", call.String(name)); err == nil && call.String(name) != "" {
			flags = append(flags, "--"+name, folder)
		}
	}
	if handle := call.String("handle"); handle != "" {
		flags = append(flags, "--handle", handle)
	}
	return flags
}

func poll(ctx context.Context, _ *cli.Call, p *pulse.Pulse) (cli.Result, error) {
	return p.Renderer().Poll(p.Poll(ctx))
}

func teammates(_ context.Context, _ *cli.Call, p *pulse.Pulse) (cli.Result, error) {
	return p.Renderer().Teammates(p.Teammates())
}

func inbox(ctx context.Context, _ *cli.Call, p *pulse.Pulse) (cli.Result, error) {
	return p.Renderer().Inbox(p.Inbox(ctx))
}

func log(_ context.Context, call *cli.Call, p *pulse.Pulse) (cli.Result, error) {
	return p.Renderer().Log(p.Log(call.Int("limit")))
}

func ask(ctx context.Context, call *cli.Call, p *pulse.Pulse) (cli.Result, error) {
	q := pulse.Question{Text: strings.Join(call.Args, " "), Project: call.String("project")}
	if !call.Bool("all") {
		if len(call.Args) < 2 || strings.TrimSpace(call.Args[0]) == "" {
			return cli.Result{}, errors.New("give WHO and a QUESTION, or --all and a QUESTION")
		}
		q.To, q.Text = call.Args[0], strings.Join(call.Args[1:], " ")
	}
	return p.Renderer().Ask(p.Ask(ctx, q))
}

func reply(ctx context.Context, call *cli.Call, p *pulse.Pulse) (cli.Result, error) {
	answer := shared.Answer{Status: shared.Status(cmp.Or(call.String("status"), "answered")), Result: call.String("result"), Sources: call.StringSlice("source")}
	return p.Renderer().Reply(p.Reply(ctx, pulse.Ref{ID: call.Arg(0), From: call.String("from")}, answer))
}

func approve(ctx context.Context, call *cli.Call, p *pulse.Pulse) (cli.Result, error) {
	return p.Renderer().Reply(p.Approve(ctx, pulse.Ref{ID: call.Arg(0), From: call.String("from")}, call.String("accept")))
}

func preview(ctx context.Context, call *cli.Call, p *pulse.Pulse) (cli.Result, error) {
	return p.Renderer().Preview(p.Preview(ctx, strings.Join(call.Args, " "), call.String("project")))
}
