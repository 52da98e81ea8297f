// Package store reads and edits obligations.yaml, which an agent may also edit by hand. It holds the type Obligation,
// and the rules for when one is due.
package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"keeptime/internal/base/safefile"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/workspace"
)

// Store is one obligations.yaml. Beside it lie its locks, and what Keeptime remembers about it.
type Store struct {
	Path    string
	Project string // "" if it was named by its path
}

// Selection says which stores a command is about. The zero value is the current project's.
type Selection struct {
	Project, File string
	All           bool
	// MayBeNew allows a Project or File that does not exist yet.
	MayBeNew bool
}

// Stores finds them. The current project's need not exist.
func (s Selection) Stores() ([]Store, error) {
	if s.Project != "" && s.File != "" || s.All && s.Project+s.File != "" {
		return nil, errors.New("give only one of --project, --file and --all-projects")
	}
	if s.File != "" {
		path, err := workspace.Resolve(".", s.File)
		if err == nil && s.isMissing(path) {
			err = fmt.Errorf("the file %s does not exist; `obligations-check add` makes it", path)
		}
		return []Store{{Path: path}}, err
	}
	if s.All {
		return Projects()
	}
	tasks, err := tasksFolder()
	project := cmp.Or(s.Project, filepath.Base(CurrentFolder()))
	switch {
	case err != nil:
		return nil, err
	case !filepath.IsLocal(project) || filepath.Base(project) != project || project == ".":
		return nil, fmt.Errorf("%q is not a project's name; give --project a name with no path in it", project)
	case s.Project != "" && s.isMissing(filepath.Join(tasks, project)):
		return nil, fmt.Errorf("the project %q does not exist in %s; see `obligations-check list --all-projects`", project, tasks)
	}
	return []Store{projectStore(tasks, project)}, nil
}

// isMissing follows links, so that one that leads nowhere does not pass for an empty store.
func (s Selection) isMissing(path string) bool {
	_, err := os.Stat(path)
	return !s.MayBeNew && errors.Is(err, os.ErrNotExist)
}

// Projects returns the store of every project that has one. A folder that links lead to counts once, under its own name.
func Projects() (stores []Store, err error) {
	tasks, err := tasksFolder()
	if err != nil {
		return nil, err
	}
	folders, err := os.ReadDir(tasks)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	var linked []Store
	for _, folder := range folders {
		switch s := projectStore(tasks, folder.Name()); {
		case !safefile.Exists(s.Path):
		case folder.IsDir():
			stores = append(stores, s)
		default:
			linked = append(linked, s)
		}
	}
	for _, link := range linked {
		if !slices.ContainsFunc(stores, func(s Store) bool { return safefile.Same(s.Path, link.Path) }) {
			stores = append(stores, link)
		}
	}
	slices.SortFunc(stores, func(a, b Store) int { return strings.Compare(a.Project, b.Project) })
	return stores, nil
}

// Files are those that make up the store: its own, and the one with what Keeptime remembers about it.
func (s Store) Files() []string { return []string{s.Path, s.stateFile().Path} }

// tasksFolder holds a folder for each project.
func tasksFolder() (string, error) {
	tasks, err := workspace.TasksFolder()
	if err != nil {
		return "", fmt.Errorf("%w, or give --file", err)
	}
	return tasks, nil
}

func projectStore(tasks, project string) Store {
	return Store{Path: filepath.Join(tasks, project, "obligations.yaml"), Project: project}
}

// At returns the store with a path. It has a Project if it is one of this machine's projects'.
func At(path string) Store {
	tasks, err := tasksFolder()
	if s := projectStore(tasks, filepath.Base(filepath.Dir(path))); err == nil && safefile.Same(s.Path, path) {
		return s
	}
	return Store{Path: path}
}

// IsGoneProject reports whether a path is that of a project's store, and this machine has none for that project. The
// path is under another home folder if the workspace has come from another machine.
func IsGoneProject(path string) bool {
	project := filepath.Base(filepath.Dir(path))
	tasks, err := tasksFolder()
	return err == nil && strings.HasSuffix(path, projectStore(workspace.TasksInHome, project).Path) && !safefile.Exists(projectStore(tasks, project).Path)
}

// CurrentFolder is the top of the checkout, or else the working folder.
func CurrentFolder() string {
	cwd, _ := os.Getwd()
	return cmp.Or(gh.TopLevel(), cwd)
}

// Flag is how a command line names this store from anywhere.
func (s Store) Flag() string {
	if s.Project == "" {
		return "--file " + shellescape.Quote(s.Path)
	}
	return "--project " + shellescape.Quote(s.Project)
}

// IsProjects reports whether the store is one that Projects finds, however it was named.
func (s Store) IsProjects() bool { return At(s.Path).Project != "" }

// IsFor reports whether a folder is this store's own checkout.
func (s Store) IsFor(folder string) bool {
	return folder != "" && (s.Project == "" || s.Project == filepath.Base(folder))
}

// Beside returns the path of a hidden file next to the store's.
func (s Store) Beside(suffix string) string {
	return filepath.Join(filepath.Dir(s.Path), "."+strings.TrimSuffix(filepath.Base(s.Path), ".yaml")+suffix)
}

func (s Store) stateFile() safefile.Store[state] {
	return safefile.Store[state]{Path: s.Beside(".state.json")}
}

// View says when, and for whom, a store is read.
type View struct {
	Now  time.Time
	Zone *time.Location // of the times in the file that have no offset
	// Workspace is the one whose entries are read. Those that name none are read too, unless LeavesUnmarked is set.
	Workspace      Workspace
	LeavesUnmarked bool
	// Moves are the IDs of the archives whose entries are read, although they have moved away. No other view has those.
	Moves []string
	// DryRun makes edits in memory only.
	DryRun bool
}

// Read reads the store without a lock. A store that does not exist is empty.
func (s Store) Read(view View) (*File, error) {
	data, err := safefile.ReadOptional(s.Path, safefile.StoreLimit)
	if err != nil {
		return nil, err
	}
	saved, err := s.stateFile().Load()
	if err != nil {
		return nil, err
	}
	return s.parse(data, saved, view)
}

// Edit reads the store under its lock, calls change, and saves what that changed. change runs again if someone edits
// the file by hand meanwhile.
//
// The notes are saved first. Each is made to be harmless if the file's own write then never happens.
func (s Store) Edit(ctx context.Context, view View, change func(*File) error) error {
	if view.DryRun {
		f, err := s.Read(view)
		if err != nil {
			return err
		}
		return change(f)
	}
	unlock, err := safefile.Lock(ctx, s.Beside(".state.lock"), safefile.LockWait)
	if err != nil {
		return err
	}
	defer unlock()
	saved, err := s.stateFile().Load()
	if err != nil {
		return err
	}
	return safefile.Edit(s.Path, safefile.StoreLimit, func(data []byte) ([]byte, error) {
		f, err := s.parse(data, saved, view)
		if err != nil {
			return nil, err
		}
		if err := change(f); err != nil {
			return nil, err
		}
		if f.yaml.Edited() {
			data, err = f.yaml.Bytes()
		}
		if current, changed := f.state(); changed && err == nil {
			err = s.stateFile().Save(current)
		}
		return data, err
	})
}
