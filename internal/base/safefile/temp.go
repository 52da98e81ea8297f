package safefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// PrivateTemp returns a folder for temporary files that only this user can write to, and makes it if create is set.
// On Unix it is the same for every process of the user, whatever its HOME or TMPDIR.
func PrivateTemp(create bool) (string, error) {
	folder := fmt.Sprintf("/tmp/keeptime-%d", os.Getuid())
	if runtime.GOOS == "windows" {
		folder = filepath.Join(os.TempDir(), "keeptime")
	}
	if create {
		if err := os.Mkdir(folder, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
	info, err := os.Lstat(folder)
	if err == nil && (!info.IsDir() || !IsOurs(info)) {
		err = fmt.Errorf("%s must be a folder that only this user can write to; remove it", folder)
	}
	return folder, err
}
