package obligation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"keeptime/internal/base/safefile"
	"keeptime/internal/language"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/workspace"
)

// Store is one obligations.yaml. Beside it lie its lock and what Keeptime remembers about it.
type Store struct {
	Path    string
	Project string // "" if it was named by its path

	claim    claim
	language language.Language // of what is told about it
	zone     *time.Location    // of the times in it that have no offset; nil is the zone of the present moment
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
	tasks, err := tasksFolder()
	if err != nil {
		return nil, fmt.Errorf("%w, or give --file", err)
	}
	if !s.All {
		project := cmp.Or(s.Project, filepath.Base(currentFolder()))
		if !filepath.IsLocal(project) || filepath.Base(project) != project || project == "." {
			return nil, fmt.Errorf("%q is not a project's name; give --project NAME, --file PATH or --all-projects", project)
		}
		if s.Project != "" && s.isMissing(filepath.Join(tasks, project)) {
			return nil, fmt.Errorf("the project %q does not exist in %s; see `obligations-check list --all-projects`", project, tasks)
		}
		return []Store{projectStore(tasks, project)}, nil
	}
	folders, err := os.ReadDir(tasks)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	var stores []Store
	for _, folder := range folders {
		if store := projectStore(tasks, folder.Name()); safefile.Exists(store.Path) {
			stores = append(stores, store)
		}
	}
	return stores, nil
}

// isMissing follows links, so that one that leads nowhere does not pass for an empty store.
func (s Selection) isMissing(path string) bool {
	_, err := os.Stat(path)
	return !s.MayBeNew && errors.Is(err, os.ErrNotExist)
}

// tasksFolder holds a folder for each project.
func tasksFolder() (string, error) { return workspace.Resolve(".", "~/"+tasksInHome) }

const tasksInHome = ".claude/tasks"

func projectStore(tasks, project string) Store {
	return Store{Path: filepath.Join(tasks, project, "obligations.yaml"), Project: project}
}

// storeAt returns the store with a path, which may be a project's.
func storeAt(path string) Store {
	store := Store{Path: path}
	if store.isProjects() {
		store.Project = filepath.Base(filepath.Dir(path))
	}
	return store
}

// currentFolder is the top of the checkout, or else the working folder.
func currentFolder() string {
	cwd, _ := os.Getwd()
	return cmp.Or(gh.TopLevel(), cwd)
}

// flag is how a command line names this store from anywhere.
func (s Store) flag() string {
	if s.Project == "" {
		return "--file " + shellescape.Quote(s.Path)
	}
	return "--project " + shellescape.Quote(s.Project)
}

// isProjects reports whether the store is one that --all-projects finds.
func (s Store) isProjects() bool {
	tasks, err := tasksFolder()
	return err == nil && s.Path == projectStore(tasks, filepath.Base(filepath.Dir(s.Path))).Path
}

// isHere reports whether a folder is this store's own checkout.
func (s Store) isHere(folder string) bool {
	return folder != "" && (s.Project == "" || s.Project == filepath.Base(folder))
}

// beside returns the path of a hidden file next to the store's.
func (s Store) beside(suffix string) string {
	return filepath.Join(filepath.Dir(s.Path), "."+strings.TrimSuffix(filepath.Base(s.Path), ".yaml")+suffix)
}

// memory is the state that has no field in obligations.yaml, and is kept in a file beside it. Losing it loses no
// obligation.
type memory struct {
	LastID string           `json:"last_id,omitempty"`
	Notes  map[string]notes `json:"obligations,omitempty"`
}

// notes are what is remembered about one obligation.
type notes struct {
	Evaluated bool       `json:"evaluated,omitempty"`
	Result    lastResult `json:"last_result,omitzero"`
	Outage    outage     `json:"outage,omitzero"`
	// Pending is the action that the owner has been asked to approve.
	Pending string `json:"pending_approval,omitempty"`
	// Replaced means that Pending took the place of another action during a scheduled check. An answer to the first
	// question must not approve it, so it needs its code.
	Replaced bool `json:"replaced,omitempty"`
	// Running is the number of the fire whose action has been started, and has not been seen to end.
	Running int `json:"running,omitempty"`
	// Unwritten is a fire that the store itself may not show yet.
	Unwritten fire      `json:"unwritten_fire,omitzero"`
	FailedAt  time.Time `json:"failed_at,omitzero"`
	// Failure is how a scheduled check worded the action's failure, at WordedAt.
	Failure  string    `json:"failure,omitempty"`
	WordedAt time.Time `json:"worded_at,omitzero"`
}

func (s Store) memory() safefile.Store[memory] {
	return safefile.Store[memory]{Path: s.beside(".state.json")}
}

// load reads the store without a lock.
func (s Store) load(now time.Time) (*ledger, error) {
	data, err := safefile.ReadOptional(s.Path, safefile.StoreLimit)
	if err != nil {
		return nil, err
	}
	l, err := s.parse(data, now)
	if err != nil {
		return nil, err
	}
	remembered, err := s.memory().Load()
	l.recall(remembered)
	return l, err
}

// edit changes the store under its lock. change runs again if the file is edited meanwhile.
func (s Store) edit(ctx context.Context, now time.Time, dryRun bool, change func(*ledger) error) error {
	if dryRun {
		l, err := s.load(now)
		if err != nil {
			return err
		}
		return change(l)
	}
	return (&series{Store: s, now: now}).change(ctx, change)
}

// change makes one edit, under the store's lock.
//
// Memory is written first. Each note is made to be harmless if the file's own write then never happens.
func (s *series) change(ctx context.Context, change func(*ledger) error) error {
	unlock, err := safefile.Lock(ctx, s.beside(".state.lock"), safefile.LockWait)
	if err != nil {
		return err
	}
	defer unlock()
	remembered, err := s.memory().Load()
	if err != nil {
		return err
	}
	return safefile.Edit(s.Path, safefile.StoreLimit, func(old []byte) (data []byte, err error) {
		l, err := s.open(old, memory{remembered.LastID, maps.Clone(remembered.Notes)}) // as it was before any earlier attempt
		if err != nil {
			return nil, err
		}
		if err := change(l); err != nil {
			return nil, err
		}
		data, err = s.render(l, old)
		if err == nil && l.memoryChanged {
			err = s.memory().Save(l.memory)
		}
		return data, err
	})
}
