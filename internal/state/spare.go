package state

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"os"
	"path/filepath"
	"sync"

	"keeptime/internal/base/safefile"
	"keeptime/internal/workspace"
)

// Spares yields the workspace's spare folders, best first. They are private folders elsewhere, which stand in for
// agent-state while that is full or read-only, and they may not survive a restart. With create, each is made just
// before it is yielded. Without it, only those that exist are.
func Spares(d workspace.Dir, create bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		if os.Getenv(workspace.EnvVolume) != "" { // what a container keeps elsewhere is lost when it ends
			return
		}
		for _, spare := range spareNames(d) {
			if !create && !safefile.Exists(spare) || safefile.CheckPrivate(filepath.Dir(spare), create) != nil {
				continue
			}
			if create && os.MkdirAll(spare, 0o700) != nil {
				continue
			}
			if !yield(spare) {
				return
			}
		}
	}
}

// knownSpareNames holds the result of spareNames for each workspace, because every use of a File asks for it.
var knownSpareNames sync.Map

// spareNames returns where the workspace's spare folders belong. A workspace behind a link has the same ones under each
// of its names.
func spareNames(d workspace.Dir) (names []string) {
	if known, ok := knownSpareNames.Load(d); ok {
		return known.([]string)
	}
	resolved, err := filepath.EvalSymlinks(string(d))
	sum := sha256.Sum256([]byte(cmp.Or(resolved, string(d))))
	for _, temp := range safefile.TempFolders() {
		names = append(names, filepath.Join(temp, hex.EncodeToString(sum[:8])))
	}
	if err == nil { // a workspace that has yet to be made may turn out to be a link
		knownSpareNames.Store(d, names)
	}
	return names
}
