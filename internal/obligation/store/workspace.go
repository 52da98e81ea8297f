package store

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/workspace"
)

// Workspace names the workspace that made an entry. Workspaces share the stores, and each has an owner of its own, so
// each sees only its own entries. The zero value is an entry that names none.
type Workspace struct {
	Folder string // starts with ~ if it is in the home folder, which differs between machines
	Prefix string // of its jobs' keys, by which it is known after a move
}

// NewWorkspace returns the mark of the workspace in a folder.
func NewWorkspace(dir workspace.Dir, prefix string) Workspace {
	if home, err := os.UserHomeDir(); err == nil {
		if inHome, err := filepath.Rel(home, string(dir)); err == nil && filepath.IsLocal(inHome) {
			return Workspace{"~/" + filepath.ToSlash(inHome), prefix}
		}
	}
	return Workspace{string(dir), prefix}
}

// Dir is where the workspace is on this machine. For the zero value, that is the default workspace.
func (w Workspace) Dir() workspace.Dir {
	dir, _ := workspace.Locate(w.Folder) // with no home folder, there is no such workspace
	return dir
}

// IsGone reports whether the entry names a folder that holds no workspace.
func (w Workspace) IsGone() bool { return w.Folder != "" && !safefile.Exists(w.Dir().ConfigFile()) }

// sees reports whether an entry is one of the view's.
func (v View) sees(o *Obligation) bool {
	if o.hasMoved() {
		return slices.Contains(v.Moves, o.moved.archive)
	}
	return v.covers(o.Workspace)
}

// covers reports whether the view sees an entry with this mark.
func (v View) covers(mark Workspace) bool {
	own := v.Workspace
	switch {
	case mark.Folder == "":
		return !v.LeavesUnmarked
	case own.Folder == "":
		return mark.IsGone()
	}
	return mark.Folder == own.Folder || safefile.Same(string(mark.Dir()), string(own.Dir())) || mark.Prefix == own.Prefix && mark.IsGone()
}

// Elsewhere is the number of active entries that another workspace has.
type Elsewhere struct {
	Workspace Workspace
	Active    int
	hasMoved  bool // they are on another machine, whatever their workspace was
}

// CountElsewhere counts the active entries that the files' view does not see, by workspace.
func CountElsewhere(files ...*File) (found []Elsewhere) {
	counts, moved := map[Workspace]int{}, 0
	for _, f := range files {
		for _, o := range f.Others {
			switch {
			case o.Status != Active:
			case o.hasMoved():
				moved++
			default:
				counts[o.Workspace]++
			}
		}
	}
	for mark, count := range counts {
		found = append(found, Elsewhere{Workspace: mark, Active: count})
	}
	slices.SortFunc(found, func(a, b Elsewhere) int { return cmp.Compare(a.Workspace.Folder, b.Workspace.Folder) })
	if moved > 0 {
		found = append(found, Elsewhere{Active: moved, hasMoved: true})
	}
	return found
}

// String says how to reach the entries.
func (e Elsewhere) String() string {
	what := text.Count(e.Active, "active obligation")
	if e.hasMoved {
		return fmt.Sprintf("An export took %s to another machine; to send one from here too, delete its `%s:` line.", what, movedKey)
	}
	if e.Workspace.IsGone() {
		return fmt.Sprintf("The workspace %s, which is gone, has %s; to take one over, delete its `workspace:` line.", e.Workspace.Folder, what)
	}
	return fmt.Sprintf("The workspace %s has %s; name it with --workspace.", e.Workspace.Dir(), what)
}
