package state

import (
	"time"

	"keeptime/internal/base/clock"
	"keeptime/internal/workspace"
)

// Mute is a time in which a job runs, and raises no alert. It always has an end, and stays on record after that, so that
// what it held back can be told. The zero value is no mute.
type Mute struct {
	Since time.Time `json:"since"`
	Until time.Time `json:"until"`
}

// Holds reports whether alerts are muted now.
func (m Mute) Holds(now time.Time) bool { return now.Before(m.Until) }

// MuteRecord holds the mute of the job with this key, or with "" that of all jobs.
func MuteRecord(d workspace.Dir, key string) Record[Mute] {
	if key == "" {
		return Record[Mute]{FileAt(d, "mute.json")}
	}
	return Record[Mute]{FilesOf(d, key).file(".mute")}
}

// MuteOf returns a job's own mute or that of all jobs, whichever ends later. One that cannot be read, or that was set
// while the clock was ahead, mutes nothing.
func MuteOf(d workspace.Dir, key string, now time.Time) (latest Mute) {
	for _, key := range []string{"", key} {
		if m, _ := MuteRecord(d, key).Load(); m.Until.After(latest.Until) && !clock.InFuture(m.Since, now) {
			latest = m
		}
	}
	return latest
}
