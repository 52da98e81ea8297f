//go:build unix

package safefile

import (
	"io/fs"
	"syscall"
)

// Owner returns the ids of a file's user and group.
func Owner(info fs.FileInfo) (uid, gid int) {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return int(stat.Uid), int(stat.Gid)
	}
	return 0, 0
}
