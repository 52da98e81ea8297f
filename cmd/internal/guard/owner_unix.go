//go:build unix

package guard

import (
	"io/fs"
	"syscall"
)

func fileOwner(info fs.FileInfo) int {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return int(stat.Uid)
	}
	return 0
}
