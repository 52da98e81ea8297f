//go:build unix

package safefile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// retryWhileBusy takes the step once, because on Unix an open file blocks nothing.
func retryWhileBusy(step func() error) error { return step() }

func copyPermissions(temp *os.File, old fs.FileInfo) error {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = temp.Chown(int(stat.Uid), int(stat.Gid)) // only root may, and only root needs to
	}
	return temp.Chmod(old.Mode().Perm())
}

// syncFolder makes the renames in a folder last through a power cut.
func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := folder.Sync(); err != nil && !unsupported(err) {
		return err
	}
	return nil
}

func unsupported(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL)
}

// exclusiveOrFallback takes the result of an exclusive rename, and falls back to renameIfAbsent if the file system
// does not support one.
func exclusiveOrFallback(err error, from, to string) error {
	if unsupported(err) {
		return renameIfAbsent(from, to)
	}
	if err != nil {
		return &fs.PathError{Op: "rename", Path: from, Err: err}
	}
	return nil
}

// isOurs reports whether this user owns the file and nobody else may write to it.
func isOurs(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Getuid() && info.Mode().Perm()&0o022 == 0
}
