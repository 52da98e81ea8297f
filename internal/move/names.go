// Package move carries an owner's whole routine to another machine. Export packs it into an Archive, and PlanRestore
// unpacks that. Crontab is for leaving Keeptime altogether.
package move

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"keeptime/internal/obligation/store"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// A file's name in an archive starts with the folder that it belongs in.
const (
	inWorkspace = "workspace/"
	inHome      = "home/"

	inState       = inWorkspace + "agent-state/"
	configName    = inWorkspace + "keeptime.yaml"
	installedName = inState + "installed.json"
)

// topFiles are those that travel from outside agent-state. Anything else there is the user's own to bring.
var topFiles = []string{configName, inWorkspace + "INTERACTION_CONTRACT.md", inWorkspace + ".gitignore", inWorkspace + "secrets/.gitignore"}

// machinesOwn match the files of agent-state that stay behind, beside the locks. Every other file there travels, so
// that a record which is added later needs no entry here, and cannot be forgotten.
var machinesOwn = []string{
	"retired.json", "not-restored.json",
	"runs/*.processes",                                     // a lock that a run's processes inherit
	"live/*/*", "locks/*", "runs/*.request", "runs/*.stop", // about runs that are going on here
	"*-health.json",        // what the heartbeat found on this machine
	"adopted.json",         // which of this host's other jobs were taken over
	"crontab-backups/*",    // this host's crontabs
	"agent.json",           // that an agent on this machine has the tools
	"collected.json",       // how far this gateway's records have been read
	"openclaw-device.json", // the key by which a gateway knows this machine
	".claude/tasks/*/*",    // obligations, which travel as the stores that they are
}

// travels reports whether a file of agent-state goes into an archive.
func travels(name string) bool {
	isTemporary := strings.HasPrefix(path.Base(name), ".keeptime-")
	return !state.IsLock(name) && !isTemporary && !slices.ContainsFunc(machinesOwn, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // the patterns are valid
		return matches
	})
}

// recordsWithPaths are the files of agent-state in which a restore maps paths.
var recordsWithPaths = []string{installedName, inState + "obligation-stores.json"}

// Folders are where an owner's files lie on one machine.
type Folders struct {
	Home      string        `json:"home"`
	Workspace workspace.Dir `json:"workspace"`
}

func foldersOf(dir workspace.Dir) (Folders, error) {
	home, err := workspace.Resolve(".", "~")
	return Folders{home, dir}, err
}

// nameOf returns the name that a file has in an archive, or "" if it lies in neither folder.
func (f Folders) nameOf(file string) string {
	for _, root := range [][2]string{{inWorkspace, string(f.Workspace)}, {inHome, f.Home}} {
		if inside, err := filepath.Rel(root[1], file); err == nil && filepath.IsLocal(inside) {
			return root[0] + filepath.ToSlash(inside)
		}
	}
	return ""
}

// pathOf is the inverse of nameOf. It returns "" for a name that would lead anywhere else.
func (f Folders) pathOf(name string) string {
	for prefix, root := range map[string]string{inWorkspace: string(f.Workspace), inHome: f.Home} {
		if inside, ok := strings.CutPrefix(name, prefix); ok && inside != "." {
			if local, err := filepath.Localize(inside); err == nil {
				return filepath.Join(root, local)
			}
		}
	}
	return ""
}

// isRoutine reports whether a name is one that Export gives to a file that is no secret.
func (f Folders) isRoutine(name string) bool {
	if inside, ok := strings.CutPrefix(name, inState); ok {
		return travels(inside)
	}
	_, isStore := f.storeOf(name)
	return isStore || slices.Contains(topFiles, name)
}

// storeOf returns the project's store of which a name is one of the files.
func (f Folders) storeOf(name string) (_ store.Store, ok bool) {
	file := f.pathOf(name)
	s := store.At(filepath.Join(filepath.Dir(file), "obligations.yaml"))
	return s, s.IsProjects() && slices.Contains(s.Files(), file)
}
