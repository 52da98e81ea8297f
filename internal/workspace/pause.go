package workspace

import (
	"cmp"
	"fmt"
	"time"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
)

// longPause is how long a pause with no end goes unmentioned.
const longPause = 7 * text.Day

// Pause is a job's latest pause. It stays on record after it ends, because its slots must not count as missed. The zero
// value means that the job has never been paused.
type Pause struct {
	Since   time.Time `json:"since"`
	Until   time.Time `json:"until,omitzero"`   // zero if it has no end
	Resumed time.Time `json:"resumed,omitzero"` // when it was ended by hand
	// Released is true once the host no longer has the job disabled for this pause.
	Released bool `json:"released,omitempty"`
}

// Holds reports whether the job is paused at a time, which is now or later.
func (p Pause) Holds(at time.Time) bool {
	return !p.Since.IsZero() && p.Resumed.IsZero() && (p.Until.IsZero() || at.Before(p.Until))
}

// End is when the pause ended or will end, or the zero time.
func (p Pause) End() time.Time { return cmp.Or(p.Resumed, p.Until) }

// NeedsRelease reports whether a host that disables paused jobs may still have this one disabled.
func (p Pause) NeedsRelease() bool { return !p.Since.IsZero() && !p.Released }

// Forgotten returns a warning about a pause that has no end and has lasted a week, or else "".
func (p Pause) Forgotten(name string, now time.Time) string {
	if !p.Holds(now) || !p.Until.IsZero() || now.Sub(p.Since) < longPause {
		return ""
	}
	return fmt.Sprintf("%s has been paused since %s, with no end; run `reconcile resume %[1]s`", name, p.Since.Format(time.DateOnly))
}

// pauseFile is one for each job, so that damage to it cannot stop the others.
func (d Dir) pauseFile(key string) safefile.Store[Pause] {
	return safefile.Store[Pause]{Path: d.State("pauses", fileStem(key)+".json")}
}

// HasPauses reports whether the folder of pauses exists. If it does not, no job is paused.
func (d Dir) HasPauses() bool { return safefile.Exists(d.State("pauses")) }

// Pause returns a job's latest pause. After an error, nobody can tell whether the job should run.
func (d Dir) Pause(key string) (Pause, error) {
	if !d.HasPauses() {
		return Pause{}, nil
	}
	file := d.pauseFile(key)
	pause, err := file.Load()
	if err == nil && pause.Since.IsZero() && safefile.Exists(file.Path) {
		err = fmt.Errorf("%s is damaged: it has no start time", file.Path)
	}
	if err != nil {
		return Pause{}, fmt.Errorf("its pause cannot be read; run `reconcile pause` or `reconcile resume` on it to replace the file: %w", err)
	}
	return pause, nil
}

// SetPause replaces a job's pause. The zero Pause removes it. The caller holds the lock of `reconcile apply`.
func (d Dir) SetPause(key string, pause Pause) error {
	file := d.pauseFile(key)
	switch {
	case !pause.Since.IsZero():
		return file.Save(pause)
	case safefile.Exists(file.Path):
		return safefile.Remove(file.Path)
	}
	return nil
}
