package systemd

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"keeptime/internal/base/safefile"
)

const sizeLimit = 1 << 20

// fileKind says what has a unit's name in the user's folder.
type fileKind int

const (
	absent  fileKind = iota
	ours             // though it may have been edited
	masked           // an empty file, or a link to /dev/null
	foreign          // anything else, including any other link
)

// unit is one service or timer, as it is on disk and in the manager.
type unit struct {
	name string
	path string
	// link is the one that `systemctl enable` makes. While it exists, the unit starts with the manager.
	link    string
	enabled bool
	kind    fileKind
	content string // only of a file that is ours
	written time.Time
	lacks   string // a unit that it requires, and that cannot be loaded
	state
}

// readUnit reads one of a job's units from disk. target is the unit that wants it once it is enabled.
func readUnit(folder, key, suffix, target string) (unit, error) {
	name := unitName(key) + suffix
	u := unit{name: name, path: filepath.Join(folder, name), link: filepath.Join(folder, target+".wants", name)}
	_, err := os.Readlink(u.link)
	u.enabled = err == nil && !safefile.Same(u.link, os.DevNull) // the manager skips a link to /dev/null

	info, err := os.Lstat(u.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return u, nil
	case err != nil:
		return u, err
	case safefile.Same(u.path, os.DevNull), info.Mode().IsRegular() && info.Size() == 0:
		u.kind = masked
		return u, nil
	case !info.Mode().IsRegular() || info.Size() > sizeLimit:
		u.kind = foreign
		return u, nil
	}
	data, err := safefile.Read(u.path, sizeLimit)
	u.kind = foreign
	if slices.Contains(valuesOf(string(data), keySetting), key) {
		u.kind, u.content, u.written = ours, string(data), info.ModTime()
	}
	return u, err
}

// foreignFile returns someone else's file that has this unit's name, in any of the manager's folders, or "".
func (u unit) foreignFile() string {
	switch {
	case u.kind == foreign:
		return u.path
	case u.source != "" && u.source != u.path && u.source != os.DevNull && safefile.Exists(u.source) && !safefile.Same(u.source, u.path):
		return u.source
	}
	return ""
}

// write gives the unit's file this content, or deletes it if that is "".
func (u unit) write(content string) error {
	if u.kind == masked || content == "" { // a write would follow the link to /dev/null
		if err := safefile.RemoveOptional(u.path); err != nil {
			return err
		}
	}
	if content == "" || content == u.content {
		return nil
	}
	if u.kind == ours {
		return safefile.Write(u.path, []byte(content))
	}
	return safefile.Create(u.path, []byte(content))
}

// enable makes the unit's link. `systemctl enable` and `disable` would do, but they refuse a unit whose file is missing
// or masked, and leave its link behind.
func (u unit) enable() error {
	if err := os.MkdirAll(filepath.Dir(u.link), 0o755); err != nil {
		return err
	}
	if safefile.Same(u.link, os.DevNull) {
		if err := safefile.RemoveOptional(u.link); err != nil {
			return err
		}
	}
	if _, err := os.Readlink(u.link); err == nil {
		return nil
	}
	return os.Symlink(u.path, u.link)
}

func (u unit) disable() error {
	if !u.enabled {
		return nil
	}
	return safefile.RemoveOptional(u.link)
}
