// Package guard refuses a command before it has read or written anything: if it names what does not exist, or if root
// runs it on another user's files.
package guard

import (
	"fmt"
	"os"
	"slices"

	"keeptime/internal/base/safefile"
	"keeptime/internal/cli"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// IsScheduled reports whether an installed job of this workspace has started the command.
func IsScheduled(call *cli.Call) bool { return isScheduled(call.String("workspace")) }

func isScheduled(named string) bool {
	dir, err := workspace.Locate(named)
	return err == nil && workspace.InJob() && safefile.Same(os.Getenv(workspace.EnvWorkspace), string(dir))
}

// Workspace refuses root in another user's workspace. Root would leave files there that the user's jobs cannot open,
// and would take its own crontab for the user's. A workspace belongs to whoever first applied it.
//
// It also refuses to write in a retired workspace, where the change would never reach the new machine. A job that had
// started before the retirement may finish. A partly restored workspace is not even read, since it would look healthy.
func Workspace(call *cli.Call) error {
	dir, err := workspace.Locate(call.String("workspace"))
	if err != nil {
		return nil // the command reports that, unless it can do without a workspace
	}
	err = refuseRoot(call.String("workspace"), "the workspace "+string(dir), state.InstalledFile(dir).Path, safefile.Exists(dir.State()))
	if err != nil || !state.IsRetired(dir) || call.Command.Name == "restore" || IsScheduled(call) {
		return err
	}
	if state.IsRestoring(dir) || call.MayWrite && !slices.Contains(whileRetired, call.Command.Name) {
		return state.CheckActive(dir)
	}
	return nil
}

// whileRetired are the commands that may write, and that still work in a retired workspace.
var whileRetired = []string{"export", "remove", "list", "metrics"}

// WorkspaceExcept is Workspace for all but the named commands.
func WorkspaceExcept(commands ...string) func(*cli.Call) error {
	return func(call *cli.Call) error {
		if slices.Contains(commands, call.Command.Name) {
			return nil
		}
		return Workspace(call)
	}
}

// Files is Workspace for a file or folder elsewhere, in or beside which the command keeps state.
func Files(call *cli.Call, path string) error {
	return refuseRoot(call.String("workspace"), path, path, safefile.Exists(path))
}

// NamedWorkspace fails if the command names a workspace that does not exist. It is for the runners that work without
// the default one.
func NamedWorkspace(call *cli.Call) error { return requireNamed(call.String("workspace")) }

func requireNamed(named string) error {
	if named == "" {
		return nil
	}
	dir, err := workspace.Locate(named)
	if err == nil {
		err = dir.Require()
	}
	if path, _ := workspace.Resolve(".", named); err == nil && !safefile.Exists(path) { // it named keeptime.yaml itself
		return fmt.Errorf("%s %w", path, workspace.ErrMissing)
	}
	return err
}
