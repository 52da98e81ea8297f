package config

import (
	"os"
	"strings"

	"keeptime/internal/schedule"
)

// LocalZone is the IANA name of this machine's zone, or "" if it does not say.
func LocalZone() string {
	if name := zoneName(strings.TrimPrefix(os.Getenv("TZ"), ":")); name != "" {
		return name
	}
	return SystemZone()
}

// zoneName is the zone that a name or a file's path stands for, or "".
func zoneName(name string) string {
	if name == "" {
		return ""
	}
	if _, after, ok := strings.Cut(name, "zoneinfo/"); ok {
		name = after
	}
	zone, err := schedule.LoadZone(name)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(strings.Replace(zone.String(), "Etc/UTC", "UTC", 1), "posix/")
}
