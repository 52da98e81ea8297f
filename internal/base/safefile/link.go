package safefile

import "path/filepath"

// PreferLink returns old if it leads through a symlink to the same file as path, and otherwise path. A link outlasts
// its target, so a path that has one is not given up for another spelling.
func PreferLink(old, path string) string {
	if old == path || !filepath.IsAbs(old) || !Same(old, path) {
		return path
	}
	if target, err := filepath.EvalSymlinks(old); err == nil && target != old {
		return old
	}
	return path
}
