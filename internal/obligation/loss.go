package obligation

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"keeptime/internal/base/safefile"
)

const someLost = "Obligations are missing."

// roster lists the paths of the stores that had an active obligation when they were last seen. Without it, a store
// that has been emptied or deleted would look like one that was never used.
type roster struct {
	Paths []string `json:"stores,omitempty"`
}

// roster is kept in the workspace, where it outlives the store's folder. With no workspace it lies beside the store.
func (w Watcher) roster(store Store) safefile.Store[roster] {
	if w.hasWorkspace() {
		return w.workspaceRoster()
	}
	return safefile.Store[roster]{Path: store.beside(".held.json")}
}

func (w Watcher) hasWorkspace() bool {
	return w.Config.Dir != "" && safefile.Exists(w.Config.Dir.ConfigFile())
}

func (w Watcher) workspaceRoster() safefile.Store[roster] {
	return safefile.Store[roster]{Path: w.Config.Dir.State("obligation-stores.json")}
}

// trackAll tracks the stores that were read, and the projects' stores that --all-projects no longer finds.
func (w Watcher) trackAll(ctx context.Context, ledgers []*ledger, r *report) {
	for _, l := range ledgers {
		hasActive := len(l.open()) > 0
		// By hand, a command that changes nothing writes nothing, so it puts no store on the roster.
		if hasActive && !w.Announcer.Active && !l.changed() {
			continue
		}
		w.track(ctx, l.Store, hasActive, r)
	}
	if !w.AllProjects || !w.hasWorkspace() {
		return
	}
	known, err := w.workspaceRoster().Load()
	if err != nil {
		w.cannotTrack(r, err)
	}
	tasks, err := tasksFolder()
	if err != nil {
		w.cannotTrack(r, err)
	}
	for _, path := range known.Paths {
		// The path is under another home folder if the workspace has come from another machine.
		project := filepath.Base(filepath.Dir(path))
		isProjects := strings.HasSuffix(path, projectStore(tasksInHome, project).Path)
		if isProjects && !safefile.Exists(projectStore(tasks, project).Path) {
			w.track(ctx, Store{Path: path, Project: project}, false, r)
		}
	}
}

// track brings the roster in line with a store, and warns once if the store has lost its obligations. It writes
// nothing if the roster agrees with hasActive, which is what the caller takes to be true of the store.
func (w Watcher) track(ctx context.Context, store Store, hasActive bool, r *report) {
	known, err := w.roster(store).Load()
	switch {
	case err != nil || slices.Contains(known.Paths, store.Path) == hasActive:
	case w.DryRun:
		err = w.updateRoster(ctx, &known, store, r)
	default:
		err = w.roster(store).Update(ctx, func(known *roster) error { return w.updateRoster(ctx, known, store, r) })
	}
	if err != nil {
		w.cannotTrack(r, err)
	}
}

// updateRoster reads the store again, because another command may have added to it since the caller looked.
func (w Watcher) updateRoster(ctx context.Context, known *roster, store Store, r *report) error {
	l, err := w.read(store)
	if err != nil {
		return err
	}
	listed := slices.Contains(known.Paths, store.Path)
	if len(l.open()) > 0 {
		if !listed {
			known.Paths = append(known.Paths, store.Path)
		}
		return nil
	}
	known.Paths = slices.DeleteFunc(known.Paths, func(path string) bool { return path == store.Path })
	if !listed || len(l.entries)+len(l.others)+len(l.archived) > 0 {
		return nil
	}
	phrase := sayStoreGone
	if safefile.Exists(store.Path) {
		phrase = sayStoreEmpty
	}
	loss := report{lost: true}
	loss.warnIn(w.Announcer.Language(), phrase, store.Path)
	r.add(loss)
	return w.announce(ctx, loss)
}

// cannotTrack warns of a roster that cannot be kept, once for all the stores that share it.
func (w Watcher) cannotTrack(r *report, err error) {
	r.warnIn(w.Announcer.Language(), sayCannotTrack, err)
	r.warnings = slices.Compact(r.warnings)
}
