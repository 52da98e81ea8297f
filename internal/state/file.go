package state

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/safefile"
	"keeptime/internal/workspace"
)

// File is a file or folder in agent-state that has to keep working while the disk is full or read-only. What the
// workspace cannot take goes under the same name into one of the Spares, and that copy then counts. This is the only
// fallback for such a disk: the queue, the histories and the alerts all rely on it.
type File struct {
	dir  workspace.Dir
	name string // relative to agent-state
	// spares yields the spare folders in which to look for it.
	spares iter.Seq[string]
}

// FileAt names a file in agent-state.
func FileAt(d workspace.Dir, name ...string) File {
	return File{d, filepath.Join(name...), Spares(d, false)}
}

// Join names a file relative to this one.
func (f File) Join(name ...string) File {
	return File{f.dir, filepath.Join(f.name, filepath.Join(name...)), f.spares}
}

// ForScan returns a folder for reading many of its files in one go. It looks for the spare folders once, so it misses
// one that is made later, and must be neither kept nor written to.
func (f File) ForScan() File {
	f.spares = slices.Values(slices.Collect(f.spares))
	return f
}

// Path is where the file belongs in the workspace.
func (f File) Path() string { return f.dir.State(f.name) }

// paths are all the places in which the file may be, starting with the workspace.
func (f File) paths() []string {
	paths := []string{f.Path()}
	for spare := range f.spares {
		paths = append(paths, filepath.Join(spare, f.name))
	}
	return paths
}

// copies are the paths at which the file exists.
func (f File) copies() []string {
	return slices.DeleteFunc(f.paths(), func(path string) bool { return !safefile.Exists(path) })
}

// Exists reports whether there is any copy of the file.
func (f File) Exists() bool { return len(f.copies()) > 0 }

// IsSpare reports whether the copy that counts is outside the workspace.
func (f File) IsSpare() bool { return slices.ContainsFunc(f.paths()[1:], safefile.Exists) }

// List returns the names in a folder, sorted. Beside an error, it returns those that could be read.
func (f File) List() (names []string, err error) {
	for _, path := range f.paths() {
		entries, readErr := os.ReadDir(path)
		if !errors.Is(readErr, fs.ErrNotExist) {
			err = cmp.Or(err, readErr)
		}
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// Remove deletes every copy. A file that does not exist is no error.
func (f File) Remove() error { return remove(f.copies()) }

func remove(paths []string) error {
	for _, path := range paths {
		if err := safefile.RemoveOptional(path); err != nil {
			return err
		}
	}
	return nil
}

// Rename gives every copy another name, in a folder that exists. That needs no room on the disk.
func (f File) Rename(to File) error {
	for _, path := range f.copies() {
		if err := safefile.Rename(path, strings.TrimSuffix(path, f.name)+to.name); err != nil {
			return err
		}
	}
	return nil
}

// Lock takes the file as a lock. It does so in every place, because another process may have had to use a spare
// folder. The only error is safefile.ErrLocked: where no lock can be made at all, the work has to go on without one.
func (f File) Lock(ctx context.Context, wait time.Duration) (unlock func(), err error) {
	var held []func()
	unlock = func() {
		for _, release := range held {
			release()
		}
	}
	take := func(path string) error {
		release, err := safefile.Lock(ctx, path, wait)
		if err == nil {
			held = append(held, release)
		}
		return err
	}
	err = take(f.Path())
	if errors.Is(err, safefile.ErrLocked) {
		return nil, err
	}
	for spare := range Spares(f.dir, err != nil) {
		if err := take(filepath.Join(spare, f.name)); errors.Is(err, safefile.ErrLocked) {
			unlock()
			return nil, err
		}
	}
	return unlock, nil
}

// IsLocked reports whether a process holds the lock.
func (f File) IsLocked() bool { return slices.ContainsFunc(f.paths(), safefile.IsLocked) }

// Record is a File that holds one T as JSON. Whoever saves it holds a lock that covers it.
type Record[T any] struct{ File }

// Load returns the zero T if there is no file. If one copy cannot be read, it returns that error together with the
// content of any other.
func (r Record[T]) Load() (T, error) {
	value, _, err := r.Find()
	return value, err
}

// Find is Load that also reports whether it has read a value.
func (r Record[T]) Find() (value T, found bool, err error) {
	// The workspace is read last, so that a value which another process moves there meanwhile is not missed.
	for _, path := range slices.Backward(r.paths()) {
		loaded, isThere, loadErr := safefile.Store[T]{Path: path}.Find()
		if loadErr != nil && safefile.Exists(path) {
			err = loadErr
		}
		if isThere && !found {
			value, found = loaded, true
		}
	}
	return value, found, err
}

// Save stores the value in the workspace, or else in a spare folder. kept reports whether either worked, and err why
// the workspace did not.
func (r Record[T]) Save(value T) (kept bool, err error) {
	if err := r.SaveInWorkspace(value); err != nil {
		return r.SaveSpare(value) == nil, err
	}
	return true, nil
}

// SaveInWorkspace is Save without the fallback, for what has to survive a restart.
func (r Record[T]) SaveInWorkspace(value T) error { return r.saveAt(r.Path(), value) }

// SaveSpare is Save that leaves the workspace's copy alone.
func (r Record[T]) SaveSpare(value T) error {
	for spare := range Spares(r.dir, true) {
		if r.saveAt(filepath.Join(spare, r.name), value) == nil {
			return nil
		}
	}
	return errors.New("no spare folder can be written")
}

// saveAt also deletes the other spare copies, which are out of date and would hide this one.
func (r Record[T]) saveAt(path string, value T) error {
	if err := (safefile.Store[T]{Path: path}).Save(value); err != nil {
		return err
	}
	return remove(slices.DeleteFunc(r.copies(), func(other string) bool { return other == path || other == r.Path() }))
}
