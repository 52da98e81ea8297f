// Command obligations-check evaluates standing watches on pull requests, Jira tickets and times.
package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"time"

	"keeptime/cmd/internal/announce"
	"keeptime/cmd/internal/guard"
	"keeptime/cmd/internal/wire"
	"keeptime/internal/base/safefile"
	"keeptime/internal/cli"
	"keeptime/internal/obligation/output"
	"keeptime/internal/obligation/store"
	"keeptime/internal/workspace"
)

//go:embed help.txt
var help string

// passTimeout ends a pass before its job's default limit would.
const passTimeout = 9 * time.Minute

func main() {
	finish := announce.Finish(workspace.Obligations)
	os.Exit(cli.Main(&cli.Command{
		Name: "obligations-check", Usage: "remind you at set times, and watch pull requests, issues and Jira tickets", Help: help,
		Writes: true, Timeout: passTimeout, Action: withChecker(check), Finish: finish, Guard: checkCall,
		Flags: []cli.Flag{
			cli.String("project", "use the obligations of the project `NAME` (default: this checkout's or folder's name)"),
			cli.String("file", "use the obligations in the file at `PATH`"),
			cli.Switch("all-projects", "use the obligations of every project"),
			announce.Flag,
		},
		Commands: []*cli.Command{
			{Name: "check", Usage: "check all obligations, or one, and fire those whose condition holds", Args: "[ID]", Writes: true, Timeout: passTimeout, Action: withChecker(check), Finish: finish},
			addCommand(),
			{Name: "list", Usage: "show the active obligations", Writes: true, Flags: []cli.Flag{cli.Switch("all", "also show those that have ended"), cli.Switch("ics", "print the coming reminders as an iCalendar file, for a calendar app")}, Action: withChecker(list)},
			{Name: "show", Usage: "show one obligation, with its last result and next check", Args: "NUMBER|ID|FRAGMENT…", Action: action(show, output.Style.Shown)},
			{Name: "done", Usage: "end an obligation that you have dealt with", Args: "NUMBER|ID|FRAGMENT…", Writes: true, Action: action(done, output.Style.Finished)},
			{Name: "snooze", Usage: "keep an obligation silent until a time, and let it fire then", Args: "NUMBER|ID|FRAGMENT DURATION|TIME…", Writes: true, Action: action(snooze, output.Style.Snoozed)},
			{Name: "edit", Usage: "change an obligation, with the same flags as add", Args: "NUMBER|ID|FRAGMENT…", Writes: true, Flags: entryFlags(), Action: action(edit, output.Style.Edited)},
			{Name: "cancel", Usage: "cancel an obligation by its number in list, its id or part of its text, or cancel all", Args: "NUMBER|ID|FRAGMENT…|all", Writes: true, Action: action(cancel, output.Style.Cancelled)},
			{Name: "approve", Usage: "run a skill that waits for your approval, if its condition still holds", Args: "ID", Writes: true, Timeout: passTimeout, Action: answer(true),
				Flags: []cli.Flag{cli.String("code", "the `CODE` from the latest request for approval; needed if the action has changed since the first")}},
			{Name: "decline", Usage: "refuse a skill that waits for your approval", Args: "ID", Writes: true, Action: answer(false)},
			{Name: "handoff", Usage: "watch the branch named TASK_KEY for 14 days, for a review or a merge", Args: "TASK_KEY", Writes: true, Flags: []cli.Flag{repoFlag}, Action: action(handoff, output.Style.Added)},
			{Name: wire.RewordCommand, Hidden: true, Action: reword},
		},
	}))
}

// checkCall leaves the stores of a scheduled check to the check itself, which tells the owner of one that is gone.
func checkCall(call *cli.Call) error {
	if err := cmp.Or(guard.NamedWorkspace(call), guard.Workspace(call)); err != nil || guard.IsScheduled(call) {
		return err
	}
	if call.Command.Name == wire.RewordCommand { // it reads no store
		return nil
	}
	stores, err := selectStores(call)
	if addsOne(call) {
		err = cmp.Or(err, requireClearOwner(call))
	}
	for _, s := range stores {
		err = cmp.Or(err, guard.Files(call, s.Path))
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

func selectStores(call *cli.Call) ([]store.Store, error) {
	for _, flag := range []string{"project", "file"} {
		if call.IsSet(flag) && call.String(flag) == "" { // an unset variable in a script must not mean the current project
			return nil, fmt.Errorf("--%s is empty", flag)
		}
	}
	return store.Selection{
		Project: call.String("project"), File: call.String("file"), All: call.Bool("all-projects"),
		MayBeNew: addsOne(call),
	}.Stores()
}
