package safefile

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// renameExclusive renames without overwriting. It relies on the caller's lock, because MoveFileEx, which could do it
// in one step, does not handle long paths.
func renameExclusive(from, to string) error {
	return retryWhileBusy(func() error { return renameIfAbsent(from, to) })
}

// retryWhileBusy retries a step for a few seconds. Windows cannot rename or remove a file that is open, nor open one
// that is being renamed. Sync clients, virus scanners and our own readers all hold files open briefly.
func retryWhileBusy(step func() error) error {
	err := step()
	for wait := 10 * time.Millisecond; wait < 2*time.Second; wait *= 2 {
		if !errors.Is(err, windows.ERROR_SHARING_VIOLATION) && !errors.Is(err, windows.ERROR_ACCESS_DENIED) {
			break
		}
		time.Sleep(wait)
		err = step()
	}
	return err
}

func copyPermissions(*os.File, fs.FileInfo) error { return nil }

// syncFolder has no counterpart on Windows.
func syncFolder(string) error { return nil }

// isOurs always returns true on Windows, where the folder's access list controls who may write.
func isOurs(fs.FileInfo) bool { return true }
