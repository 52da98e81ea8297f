// Package safefile reads files with a bound, and writes them locked, whole and synced.
package safefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"keeptime/internal/base/fault"
	"keeptime/internal/base/text"
)

// StoreLimit is the size of the largest store that Keeptime reads or writes.
const StoreLimit = 16 << 20

// ErrTooLarge marks a file past its limit.
var ErrTooLarge = errors.New("larger than the limit")

// Read returns a regular file of at most limit bytes.
func Read(path string, limit int) ([]byte, error) {
	var f *os.File
	err := retryWhileBusy(func() (err error) {
		// O_NONBLOCK keeps a named pipe from hanging the open.
		f, err = os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
		return err
	})
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.Mode().Type()&^fs.ModeIrregular != 0 { // on Windows, OneDrive's files count as irregular
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	var data bytes.Buffer
	if info.Size() <= int64(limit) {
		data.Grow(int(info.Size()) + bytes.MinRead)
		if _, err := data.ReadFrom(io.LimitReader(f, int64(limit)+1)); err != nil {
			return nil, err
		}
	}
	if info.Size() > int64(limit) || data.Len() > limit {
		return nil, fmt.Errorf("%s is %w of %s", path, ErrTooLarge, text.Size(limit))
	}
	return data.Bytes(), nil
}

// ReadOptional is Read for a file that need not exist: then the data is nil.
func ReadOptional(path string, limit int) ([]byte, error) {
	data, err := Read(path, limit)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// Exists reports whether something is at path. If that cannot be checked, it returns true, so that callers do not
// overwrite it.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
}

// Same reports whether two paths name one file.
func Same(a, b string) bool {
	if a == b {
		return true
	}
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Write replaces a file in one step. An existing file keeps its mode and owner, and a symlink stays one.
// A new file is private, as are the folders made for it.
func Write(path string, data []byte) error {
	return write(path, data, func() error { return nil })
}

// write is Write with one more check, which runs just before the rename and can cancel it.
func write(path string, data []byte, lastCheck func() error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return writeViaTemp(path, data, func(temp string) error {
		if err := lastCheck(); err != nil {
			return err
		}
		return Rename(temp, path)
	})
}

// Create makes a whole new file in a folder that exists. It fails with fs.ErrExist rather than overwrite.
func Create(path string, data []byte) error {
	return writeViaTemp(path, data, func(temp string) error { return renameExclusive(temp, path) })
}

// CreateShared is like Create, but the file can be read by everyone who has access to its folder.
func CreateShared(path string, data []byte) error {
	return writeViaTemp(path, data, func(temp string) error {
		_ = os.Chmod(temp, 0o644) // some synced file systems have no modes
		return renameExclusive(temp, path)
	})
}

// Rename is os.Rename, except that on Windows it waits for the file's readers.
func Rename(from, to string) error {
	return retryWhileBusy(func() error { return os.Rename(from, to) })
}

// Remove is os.Remove, except that on Windows it waits for the file's readers.
func Remove(path string) error {
	return retryWhileBusy(func() error { return os.Remove(path) })
}

// RemoveOptional is Remove for a file that may be gone already.
func RemoveOptional(path string) error {
	if err := Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Move renames a file. It fails with fs.ErrExist rather than overwrite.
func Move(from, to string) error {
	if err := MoveUnsynced(from, to); err != nil {
		return err
	}
	return syncFolder(filepath.Dir(to))
}

// MoveUnsynced is Move without the wait for the disk. A power cut may undo it, so use it only where the next run
// would make the same move again.
func MoveUnsynced(from, to string) error {
	if err := fault.Write(); err != nil {
		return err
	}
	return renameExclusive(from, to)
}

// writeViaTemp writes data to a temporary file beside path, then calls rename to put it in place. Readers therefore
// never see half a file.
func writeViaTemp(path string, data []byte, rename func(temp string) error) error {
	if err := fault.Write(); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	// Cron skips names with a dot, and OneDrive does not sync *.tmp.
	temp, err := os.CreateTemp(filepath.Dir(path), ".keeptime-*.tmp")
	if err == nil {
		err = errors.Join(fillTemp(temp, path, data), temp.Close())
		if err == nil {
			err = rename(temp.Name())
		}
		if err != nil {
			_ = os.Remove(temp.Name())
		}
	}
	if err != nil {
		if inner, ok := errors.AsType[*fs.PathError](err); ok {
			err = inner.Err // drop the temporary file's name, which would confuse the reader
		}
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return syncFolder(filepath.Dir(path))
}

// fillTemp writes and syncs the temporary file, and gives it the permissions of the file that it will replace.
func fillTemp(temp *os.File, path string, data []byte) error {
	if old, err := os.Lstat(path); err == nil && old.Mode().IsRegular() {
		if err := copyPermissions(temp, old); err != nil {
			return err
		}
	}
	if _, err := temp.Write(data); err != nil {
		return err
	}
	if err := fault.Write(); err != nil {
		return err
	}
	return temp.Sync()
}

// renameIfAbsent is the fallback on file systems with no exclusive rename. Callers hold a lock.
func renameIfAbsent(from, to string) error {
	if Exists(to) {
		return &fs.PathError{Op: "rename", Path: to, Err: fs.ErrExist}
	}
	return os.Rename(from, to)
}

var errChanged = errors.New("it keeps changing; try again")

// Edit rewrites a file that people and agents also edit without taking a lock. change gets the current content, or
// nil for a missing file. If the file is modified meanwhile, change runs again on the new content. Unchanged content
// is not written.
func Edit(path string, limit int, change func(old []byte) ([]byte, error)) error {
	for attempt := 1; ; attempt++ {
		old, err := ReadOptional(path, limit)
		if err != nil {
			return err
		}
		data, err := change(old)
		if err != nil || bytes.Equal(data, old) {
			return err
		}
		if len(data) > limit {
			return fmt.Errorf("%s would grow %w of %s", path, ErrTooLarge, text.Size(limit))
		}
		err = write(path, data, func() error {
			current, err := ReadOptional(path, limit)
			if err == nil && !bytes.Equal(current, old) {
				return errChanged
			}
			return err
		})
		if !errors.Is(err, errChanged) || attempt == 10 {
			return err
		}
	}
}

// ReadSecret returns the one line of a token file.
func ReadSecret(path string) (string, error) {
	data, err := Read(path, 64<<10)
	if err != nil {
		return "", err
	}
	content, _, err := text.Decode(data)
	if words := strings.Fields(content); err == nil && len(words) == 1 {
		return words[0], nil
	}
	return "", fmt.Errorf("%s must hold the secret alone, on one line", path)
}
