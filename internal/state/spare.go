package state

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"os"
	"path/filepath"

	"keeptime/internal/base/safefile"
	"keeptime/internal/workspace"
)

// Spares yields the workspace's spare folders, best first. They are private folders elsewhere, which stand in for
// agent-state while that is full or read-only, and they may not survive a restart. With create, each is made just
// before it is yielded. Without it, only those that exist are.
func Spares(d workspace.Dir, create bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, temp := range safefile.TempFolders() {
			if safefile.CheckPrivate(temp, create) != nil {
				continue
			}
			// A workspace behind a link has the same spare folders under each of its names.
			resolved, _ := filepath.EvalSymlinks(string(d))
			sum := sha256.Sum256([]byte(cmp.Or(resolved, string(d))))
			spare := filepath.Join(temp, hex.EncodeToString(sum[:8]))
			if create && os.MkdirAll(spare, 0o700) != nil {
				continue
			}
			if safefile.Exists(spare) && !yield(spare) {
				return
			}
		}
	}
}
