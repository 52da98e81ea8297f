package safefile

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

func replace(from, to string) error {
	return retryWhileBusy(func() error { return os.Rename(from, to) })
}

// renameExclusive renames without overwriting. It relies on the caller's lock, because MoveFileEx, which could do it
// in one step, does not handle long paths.
func renameExclusive(from, to string) error {
	return retryWhileBusy(func() error { return renameIfAbsent(from, to) })
}

// retryWhileBusy retries a rename for a few seconds. Sync clients and virus scanners hold a file open briefly after
// each change, which blocks it.
func retryWhileBusy(rename func() error) error {
	err := rename()
	for wait := 10 * time.Millisecond; wait < 2*time.Second; wait *= 2 {
		if !errors.Is(err, windows.ERROR_SHARING_VIOLATION) && !errors.Is(err, windows.ERROR_ACCESS_DENIED) {
			break
		}
		time.Sleep(wait)
		err = rename()
	}
	return err
}

func copyPermissions(*os.File, fs.FileInfo) error { return nil }

// syncFolder has no counterpart on Windows.
func syncFolder(string) error { return nil }

// IsOurs always returns true on Windows, where the folder's access list controls who may write.
func IsOurs(fs.FileInfo) bool { return true }
