package obligation

import (
	"context"
	"path/filepath"
	"slices"

	"keeptime/internal/base/safefile"
	"keeptime/internal/obligation/store"
	"keeptime/internal/workspace"
)

// storesInUse lists the stores that had an active obligation when they were last seen. Without it, a store that has
// been emptied or deleted would look like one that was never used.
type storesInUse struct {
	Paths []string `json:"stores,omitempty"`
}

// inUse is kept in the workspace, where it outlives the store's folder. With no workspace it lies beside the store.
func (c Checker) inUse(s store.Store) safefile.Store[storesInUse] {
	if c.HasWorkspace() {
		return c.inUseByWorkspace()
	}
	return safefile.Store[storesInUse]{Path: s.Beside(".held.json")}
}

func (c Checker) inUseByWorkspace() safefile.Store[storesInUse] { return inUseFile(c.Config.Dir) }

func inUseFile(dir workspace.Dir) safefile.Store[storesInUse] {
	return safefile.Store[storesInUse]{Path: dir.State("obligation-stores.json")}
}

// StoresInUse returns the paths of the stores in which a workspace last saw active obligations.
func StoresInUse(dir workspace.Dir) []string {
	known, _ := inUseFile(dir).Load() // a check warns of a list that cannot be read
	return known.Paths
}

// TrackAll tracks the stores that were read and, with AllProjects, the projects' stores that are gone.
func (c Checker) TrackAll(ctx context.Context, files []*store.File, r *Report) {
	for _, f := range files {
		// By hand, a command that changes nothing writes nothing, so it notes no store as being in use.
		if hasActive := len(f.Active()) > 0; !hasActive || c.Announcer.Active || f.Changed() {
			c.Track(ctx, f.Store, hasActive, r)
		}
	}
	if !c.AllProjects || !c.HasWorkspace() {
		return
	}
	known, err := c.inUseByWorkspace().Load()
	c.warnUntracked(r, err)
	for _, path := range known.Paths {
		if store.IsGoneProject(path) {
			c.Track(ctx, store.Store{Path: path, Project: filepath.Base(filepath.Dir(path))}, false, r)
		}
	}
}

// Track notes whether a store is in use, and warns once if it has lost its obligations. It writes nothing if the note
// agrees with hasActive, which is what the caller takes to be true of the store.
func (c Checker) Track(ctx context.Context, s store.Store, hasActive bool, r *Report) {
	known, err := c.inUse(s).Load()
	switch {
	case err != nil || slices.Contains(known.Paths, s.Path) == hasActive:
	case c.DryRun:
		err = c.updateInUse(ctx, &known, s, r)
	default:
		err = c.inUse(s).Update(ctx, func(known *storesInUse) error { return c.updateInUse(ctx, known, s, r) })
	}
	c.warnUntracked(r, err)
}

// updateInUse reads the store again, because another command may have added to it since the caller looked.
func (c Checker) updateInUse(ctx context.Context, known *storesInUse, s store.Store, r *Report) error {
	f, err := s.Read(c.View(s))
	if err != nil {
		return err
	}
	wasInUse := slices.Contains(known.Paths, s.Path)
	known.Paths = slices.DeleteFunc(known.Paths, func(path string) bool { return path == s.Path })
	if len(f.Active()) > 0 {
		known.Paths = append(known.Paths, s.Path)
	}
	if !wasInUse || len(f.Entries)+len(f.Others)+len(f.Archived) > 0 {
		return nil
	}
	phrase := sayStoreGone
	if safefile.Exists(s.Path) {
		phrase = sayStoreEmpty
	}
	r.Lost = true
	r.warn("lost "+s.Path, c.Announcer.Language().Say(phrase, s.Path))
	return c.Announcer.Warn(ctx, r.forOwner...)
}

// warnUntracked warns of a list that cannot be kept, once for all the stores that share it.
func (c Checker) warnUntracked(r *Report, err error) {
	if err != nil {
		r.warn("the list of stores", c.Announcer.Language().Say(sayCannotTrack, err))
		r.Warnings = slices.Compact(r.Warnings)
	}
}
