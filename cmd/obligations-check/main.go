// Command obligations-check evaluates standing watches on pull requests, Jira tickets and times.
package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"keeptime/cmd/internal/announce"
	"keeptime/cmd/internal/guard"
	"keeptime/internal/base/safefile"
	"keeptime/internal/cli"
	"keeptime/internal/obligation"
	"keeptime/internal/workspace"
)

// passTimeout ends a pass before its job's default limit would.
const passTimeout = 9 * time.Minute

func main() {
	answer := func(yes bool) cli.Action {
		return withWatcher(func(ctx context.Context, call *cli.Call, w obligation.Watcher) (cli.Result, error) {
			return w.Answer(ctx, call.Arg(0), call.String("code"), yes)
		})
	}
	finish := announce.Finish(workspace.Obligations)
	os.Exit(cli.Main(&cli.Command{
		Name: "obligations-check", Usage: "remind you at set times, and watch pull requests, issues and Jira tickets",
		Description: "Each reminder or watch is called an obligation. It fires when its condition holds. Create one with add.\n" +
			"With no command, it checks the current project's obligations once.",
		Writes: true, Timeout: passTimeout, Action: withWatcher(check), Finish: finish, Guard: checkCall,
		Flags: []cli.Flag{
			cli.String("project", "use the obligations of the project `NAME` (default: this checkout's or folder's name)"),
			cli.String("file", "use the obligations in the file at `PATH`"),
			cli.Switch("all-projects", "use the obligations of every project"),
			announce.Flag,
		},
		Commands: []*cli.Command{
			{Name: "check", Usage: "check all obligations, or one, and fire those whose condition holds", Args: "[ID]", Writes: true, Timeout: passTimeout, Action: withWatcher(check), Finish: finish},
			addCommand(),
			{Name: "list", Usage: "show the active obligations", Writes: true, Flags: []cli.Flag{cli.Switch("all", "also show those that have ended"), cli.Switch("ics", "print the coming reminders as an iCalendar file, for a calendar app")}, Action: withWatcher(list)},
			{Name: "show", Usage: "show one obligation, with its last result and next check", Args: "NUMBER|ID|FRAGMENT…", Action: withWatcher(show)},
			{Name: "done", Usage: "end an obligation that you have dealt with", Args: "NUMBER|ID|FRAGMENT…", Writes: true, Action: withWatcher(done)},
			{Name: "snooze", Usage: "keep an obligation silent until a time, and let it fire then", Args: "NUMBER|ID|FRAGMENT DURATION|TIME…", Writes: true, Action: withWatcher(snooze)},
			{Name: "edit", Usage: "change an obligation, with the same flags as add", Args: "NUMBER|ID|FRAGMENT…", Writes: true, Flags: entryFlags(), Action: withWatcher(edit),
				Description: "Only what is given changes. The defaults below are those of add."},
			{Name: "cancel", Usage: "cancel an obligation by its number in list, its id or part of its text, or cancel all", Args: "NUMBER|ID|FRAGMENT…|all", Writes: true, Action: withWatcher(cancel)},
			{Name: "approve", Usage: "run a skill that waits for your approval, if its condition still holds", Args: "ID", Writes: true, Timeout: passTimeout, Action: answer(true),
				Flags: []cli.Flag{cli.String("code", "the `CODE` from the latest request for approval; needed if the action has changed since the first")}},
			{Name: "decline", Usage: "refuse a skill that waits for your approval", Args: "ID", Writes: true, Action: answer(false)},
			{Name: "handoff", Usage: "watch the branch named TASK_KEY for 14 days, for a review or a merge", Args: "TASK_KEY", Writes: true, Flags: []cli.Flag{repoFlag}, Action: withWatcher(handoff)},
		},
	}))
}

// checkCall leaves the stores of a scheduled check to the check itself, which tells the owner of one that is gone.
func checkCall(call *cli.Call) error {
	if err := cmp.Or(guard.NamedWorkspace(call), guard.Workspace(call)); err != nil || guard.IsScheduled(call) {
		return err
	}
	stores, err := selectStores(call)
	if addsOne(call) {
		err = cmp.Or(err, requireClearOwner(call))
	}
	for _, store := range stores {
		err = cmp.Or(err, guard.Files(call, store.Path))
	}
	return err
}

func addsOne(call *cli.Call) bool {
	return call.Command.Name == "add" || call.Command.Name == "handoff"
}

// requireClearOwner keeps what is added inside one workspace from going to the owner of the default one.
func requireClearOwner(call *cli.Call) error {
	usual, usualErr := workspace.Locate("")
	here, hereErr := workspace.Locate(".")
	if call.String("workspace") != "" || usualErr != nil || hereErr != nil || !safefile.Exists(here.ConfigFile()) || safefile.Same(string(here), string(usual)) {
		return nil
	}
	return fmt.Errorf("nothing was added: this folder is a workspace, and not the default one; say whose it is, with `--workspace .` or `--workspace %s`", usual)
}

func selectStores(call *cli.Call) ([]obligation.Store, error) {
	for _, flag := range []string{"project", "file"} {
		if call.IsSet(flag) && call.String(flag) == "" { // an unset variable in a script must not mean the current project
			return nil, fmt.Errorf("--%s is empty", flag)
		}
	}
	return obligation.Selection{
		Project: call.String("project"), File: call.String("file"), All: call.Bool("all-projects"),
		MayBeNew: addsOne(call),
	}.Stores()
}

// withWatcher makes a command's action that loads the settings and selects the stores, and then does the work.
func withWatcher(work func(context.Context, *cli.Call, obligation.Watcher) (cli.Result, error)) cli.Action {
	return func(ctx context.Context, call *cli.Call) (cli.Result, error) {
		cfg, announcer, err := announce.Open(ctx, call, workspace.Obligations)
		if err != nil {
			return cli.Result{}, err
		}
		w := obligation.Watcher{Config: cfg.Config, Settings: cfg.Obligations, Clock: call.Clock, DryRun: call.DryRun, Announcer: announcer}
		w.AllProjects = call.Bool("all-projects")
		w.IsGuessed = !w.AllProjects && !call.IsSet("project") && !call.IsSet("file")
		w.Stores, err = selectStores(call)
		if err != nil {
			return cli.Result{}, err
		}
		if call.Interactive() && !announcer.Active {
			w.Confirm = call.Confirm
		}
		return work(ctx, call, w.InOwnerZone())
	}
}

func check(ctx context.Context, call *cli.Call, w obligation.Watcher) (cli.Result, error) {
	return w.Check(ctx, call.Arg(0), call.AtTerminal())
}

func list(ctx context.Context, call *cli.Call, w obligation.Watcher) (cli.Result, error) {
	if call.Bool("ics") {
		return w.Calendar()
	}
	return w.List(ctx, call.Bool("all"), call.AtTerminal())
}

func show(_ context.Context, call *cli.Call, w obligation.Watcher) (cli.Result, error) {
	return w.Show(strings.Join(call.Args, " "))
}

func snooze(ctx context.Context, call *cli.Call, w obligation.Watcher) (cli.Result, error) {
	return w.Snooze(ctx, call.Arg(0), strings.Join(call.Args[1:], " "))
}

func edit(ctx context.Context, call *cli.Call, w obligation.Watcher) (cli.Result, error) {
	return w.Edit(ctx, strings.Join(call.Args, " "), readFlags(call))
}

func cancel(ctx context.Context, call *cli.Call, w obligation.Watcher) (cli.Result, error) {
	return w.Cancel(ctx, strings.Join(call.Args, " "))
}

func done(ctx context.Context, call *cli.Call, w obligation.Watcher) (cli.Result, error) {
	return w.Done(ctx, strings.Join(call.Args, " "))
}

func handoff(ctx context.Context, call *cli.Call, w obligation.Watcher) (cli.Result, error) {
	return w.Handoff(ctx, call.Arg(0), call.String("repo"))
}
