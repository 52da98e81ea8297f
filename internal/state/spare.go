package state

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"

	"keeptime/internal/base/safefile"
	"keeptime/internal/workspace"
)

// Spare returns a private folder outside the workspace, for what must not be lost while the workspace cannot be
// written. Unless create is set, it fails if the folder does not exist.
func Spare(d workspace.Dir, create bool) (string, error) {
	root, err := safefile.PrivateTemp(create)
	if err != nil {
		return "", err
	}
	// A workspace behind a link has one spare folder, under whichever name it is given.
	resolved, _ := filepath.EvalSymlinks(string(d))
	sum := sha256.Sum256([]byte(cmp.Or(resolved, string(d))))
	path := filepath.Join(root, hex.EncodeToString(sum[:8]))
	if create {
		return path, os.MkdirAll(path, 0o700)
	}
	_, err = os.Stat(path)
	return path, err
}
