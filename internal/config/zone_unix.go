//go:build unix

package config

import (
	"cmp"
	"os"

	"keeptime/internal/base/safefile"
)

// SystemZone is LocalZone for a daemon, which does not have the caller's TZ.
func SystemZone() string {
	link, _ := os.Readlink("/etc/localtime")
	debian, _ := safefile.Read("/etc/timezone", 1<<10)
	return cmp.Or(zoneName(link), zoneName(string(debian)))
}
