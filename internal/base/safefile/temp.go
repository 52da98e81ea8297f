package safefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// TempFolders are this user's folders for temporary files, which need not exist yet. On Unix they are the same for
// every process of the user, whatever its HOME or TMPDIR. Linux has a second one in memory, for when the disk is full.
func TempFolders() []string {
	name := fmt.Sprintf("keeptime-%d", os.Getuid())
	switch runtime.GOOS {
	case "windows":
		return []string{filepath.Join(os.TempDir(), "keeptime")}
	case "linux":
		return []string{"/tmp/" + name, "/dev/shm/" + name}
	}
	return []string{"/tmp/" + name}
}

// PrivateTemp returns the first of the TempFolders, and makes it if create is set.
func PrivateTemp(create bool) (string, error) {
	folder := TempFolders()[0]
	return folder, CheckPrivate(folder, create)
}

// CheckPrivate fails unless the folder exists and only this user can write to it. It makes the folder if create is set.
func CheckPrivate(folder string, create bool) error {
	if create {
		if err := os.Mkdir(folder, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	info, err := os.Lstat(folder)
	if err == nil && (!info.IsDir() || !isOurs(info)) {
		err = fmt.Errorf("%s must be a folder that only this user can write to; remove it", folder)
	}
	return err
}
