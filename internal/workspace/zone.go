package workspace

import (
	"os"
	"strings"

	"keeptime/internal/base/safefile"
	"keeptime/internal/schedule"
)

// LocalZone is the IANA name of this machine's zone, or "" if it does not say, as on Windows.
func LocalZone() string {
	link, _ := os.Readlink("/etc/localtime")
	debian, _ := safefile.Read("/etc/timezone", 1<<10)
	for _, name := range []string{strings.TrimPrefix(os.Getenv("TZ"), ":"), link, string(debian)} {
		if _, after, ok := strings.Cut(name, "zoneinfo/"); ok {
			name = after
		}
		if zone, err := schedule.LoadZone(name); err == nil {
			return strings.TrimPrefix(strings.Replace(zone.String(), "Etc/UTC", "UTC", 1), "posix/")
		}
	}
	return ""
}
