package safefile

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

func replace(from, to string) error { return whileBusy(func() error { return os.Rename(from, to) }) }

// os.Rename handles long paths, and MoveFileEx does not; the caller's lock stands in for exclusiveness.
func renameExclusive(from, to string) error {
	return whileBusy(func() error { return renameIfAbsent(from, to) })
}

// Sync clients and virus scanners hold a file open for a moment after each change, and that blocks a rename.
func whileBusy(rename func() error) error {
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

func inherit(*os.File, fs.FileInfo) error { return nil }

// syncFolder has no counterpart on Windows.
func syncFolder(string) error { return nil }

// IsOurs leaves the question to the folder's access list.
func IsOurs(fs.FileInfo) bool { return true }
