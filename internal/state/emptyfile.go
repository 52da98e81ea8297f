package state

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"keeptime/internal/base/safefile"
	"keeptime/internal/workspace"
)

// EmptyFile is a file about a job that has no content, and so needs no room on a full disk. If it cannot be made in the
// workspace, as on a read-only disk, it is made in the spare folder. It serves as a lock, or holds one time.
type EmptyFile struct {
	dir  workspace.Dir
	path string // in the workspace
}

// EmptyFileOf names one of a job's empty files.
func EmptyFileOf(d workspace.Dir, key, extension string) EmptyFile {
	return EmptyFile{d, JobFile(d, key, extension)}
}

// sparePath is "" if there is no spare folder. It makes that only if create is set.
func (f EmptyFile) sparePath(create bool) string {
	spare, err := Spare(f.dir, create)
	if err != nil {
		return ""
	}
	return filepath.Join(spare, filepath.Base(f.path))
}

// paths are the places in which the file may be.
func (f EmptyFile) paths() []string {
	if spare := f.sparePath(false); spare != "" {
		return []string{f.path, spare}
	}
	return []string{f.path}
}

// Lock takes the lock in the workspace, and in the spare folder too if another process may have gone there. The only
// error is safefile.ErrLocked: where no lock can be made at all, the work has to go on without one.
func (f EmptyFile) Lock(ctx context.Context, wait time.Duration) (unlock func(), err error) {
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
	err = take(f.path)
	if errors.Is(err, safefile.ErrLocked) {
		return nil, err
	}
	if spare := f.sparePath(err != nil); spare != "" {
		if err := take(spare); errors.Is(err, safefile.ErrLocked) {
			unlock()
			return nil, err
		}
	}
	return unlock, nil
}

// IsLocked reports whether a process holds the lock.
func (f EmptyFile) IsLocked() bool { return slices.ContainsFunc(f.paths(), safefile.IsLocked) }

// Time returns the time that the file holds, or the zero time if there is no file.
func (f EmptyFile) Time() (latest time.Time) {
	for _, path := range f.paths() {
		if info, err := os.Stat(path); err == nil && info.ModTime().After(latest) {
			latest = info.ModTime()
		}
	}
	return latest
}

// SetTime stores a time, as the file's modification time.
func (f EmptyFile) SetTime(t time.Time) error {
	set := func(path string) error {
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			return err
		}
		return os.Chtimes(path, t, t)
	}
	if set(f.path) == nil {
		return nil
	}
	return set(f.sparePath(true))
}

// Remove deletes the file, if it can.
func (f EmptyFile) Remove() {
	for _, path := range f.paths() {
		_ = os.Remove(path)
	}
}
