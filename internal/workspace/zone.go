package workspace

import (
	"cmp"
	"os"
	"strings"

	"keeptime/internal/base/safefile"
	"keeptime/internal/schedule"
)

// LocalZone is the IANA name of this machine's zone, or "" if it does not say, as on Windows.
func LocalZone() string {
	if name := zoneName(strings.TrimPrefix(os.Getenv("TZ"), ":")); name != "" {
		return name
	}
	return SystemZone()
}

// SystemZone is LocalZone for a daemon, which does not have the caller's TZ.
func SystemZone() string {
	link, _ := os.Readlink("/etc/localtime")
	debian, _ := safefile.Read("/etc/timezone", 1<<10)
	return cmp.Or(zoneName(link), zoneName(string(debian)))
}

// zoneName is the zone that a name or a file's path stands for, or "".
func zoneName(name string) string {
	if _, after, ok := strings.Cut(name, "zoneinfo/"); ok {
		name = after
	}
	zone, err := schedule.LoadZone(name)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(strings.Replace(zone.String(), "Etc/UTC", "UTC", 1), "posix/")
}
