package state

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/workspace"
)

// longPause is how long a pause with no end goes unmentioned.
const longPause = 7 * text.Day

// Pause is a time in which a job does not run. It stays on record after it ends, because its slots must not count as
// missed. The zero value is no pause.
type Pause struct {
	Since   time.Time `json:"since,omitzero"`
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

// PauseOfAll is the latest `pause --all`. It covers every job, whenever that was added.
type PauseOfAll struct {
	// ID is new at each `pause --all`, which so takes back in any job that was resumed from the one before.
	ID string `json:"id,omitempty"`
	Pause
}

// Pauses are the two that a job can be in. Neither shortens the other.
type Pauses struct {
	Own Pause
	// Shared is the job's part in the PauseOfAll. It differs from that once this one job is resumed or released.
	Shared Pause

	all PauseOfAll
}

// Effective joins the two. It ends with the later one, and needs a release as long as either does.
func (p Pauses) Effective() Pause {
	first, last := p.Own, p.Shared
	if first.Since.IsZero() || last.Since.IsZero() {
		return cmp.Or(first, last)
	}
	if first.End().IsZero() || !last.End().IsZero() && first.End().After(last.End()) {
		first, last = last, first
	}
	if overlaps := first.End().IsZero() || !first.End().Before(last.Since); overlaps && first.Since.Before(last.Since) {
		last.Since = first.Since
	}
	last.Released = first.Released && last.Released
	return last
}

// pauseRecord is a job's file, which holds its part in the PauseOfAll only if that differs from the whole.
type pauseRecord struct {
	Pause
	Shared PauseOfAll `json:"of_all,omitzero"`
}

// pauseFile is one for each job, so that damage to it cannot stop the others.
func pauseFile(d workspace.Dir, key string) safefile.Store[pauseRecord] {
	return safefile.Store[pauseRecord]{Path: d.State("pauses", keyAsFileName(key)+".json")}
}

func pauseOfAllFile(d workspace.Dir) safefile.Store[PauseOfAll] {
	return safefile.Store[PauseOfAll]{Path: d.State("pauses", "all.json")}
}

// HasPauses reports whether the folder of pauses exists. If it does not, no job is paused.
func HasPauses(d workspace.Dir) bool { return safefile.Exists(d.State("pauses")) }

// PauseOf returns the pause that decides whether a job runs. After an error, nobody can tell whether it should.
func PauseOf(d workspace.Dir, key string) (Pause, error) {
	// The jobs that Keeptime adds start with an underscore. They end pauses and send what waits, and so are never paused.
	if !HasPauses(d) || strings.Contains(key, ":_") {
		return Pause{}, nil
	}
	all, err := LoadPauseOfAll(d)
	if err != nil {
		return Pause{}, err
	}
	pauses, err := LoadPauses(d, key, all)
	if err != nil {
		return Pause{}, err
	}
	return pauses.Effective(), nil
}

// LoadPauseOfAll returns the zero value if there has never been one.
func LoadPauseOfAll(d workspace.Dir) (PauseOfAll, error) {
	all, err := loadPause(pauseOfAllFile(d), func(all PauseOfAll) bool { return !all.Since.IsZero() && all.ID != "" })
	if err != nil {
		return PauseOfAll{}, fmt.Errorf("the pause of all jobs cannot be read; run `reconcile pause --all` or `reconcile resume --all` to replace the file: %w", err)
	}
	return all, nil
}

// LoadPauses returns a job's pauses under a PauseOfAll. Beside an error, it returns those of a job that has no file.
func LoadPauses(d workspace.Dir, key string, all PauseOfAll) (Pauses, error) {
	pauses := Pauses{Shared: all.Pause, all: all}
	record, err := loadPauseRecord(d, key)
	if err != nil {
		return pauses, err
	}
	pauses.Own = record.Pause
	if record.Shared.ID == all.ID {
		pauses.Shared = record.Shared.Pause
	}
	return pauses, nil
}

func loadPauseRecord(d workspace.Dir, key string) (pauseRecord, error) {
	record, err := loadPause(pauseFile(d, key), func(r pauseRecord) bool { return !r.Since.IsZero() || r.Shared.ID != "" })
	if err != nil {
		return record, fmt.Errorf("its pause cannot be read; run `reconcile pause` or `reconcile resume` on it to replace the file: %w", err)
	}
	return record, nil
}

func loadPause[T any](file safefile.Store[T], isWhole func(T) bool) (T, error) {
	value, err := file.Load()
	if err == nil && !isWhole(value) && safefile.Exists(file.Path) {
		err = fmt.Errorf("%s is damaged: it holds no pause", file.Path)
	}
	return value, err
}

// SetPauseOfAll replaces it. The caller holds the lock of `reconcile apply`.
func SetPauseOfAll(d workspace.Dir, all PauseOfAll) error { return pauseOfAllFile(d).Save(all) }

// SetPauses replaces a job's pauses. The zero value removes its file. The caller holds the lock of `reconcile apply`.
func SetPauses(d workspace.Dir, key string, pauses Pauses) error {
	record := pauseRecord{Pause: pauses.Own}
	if pauses.Shared != pauses.all.Pause {
		record.Shared = PauseOfAll{pauses.all.ID, pauses.Shared}
	}
	return savePauseRecord(d, key, record)
}

func savePauseRecord(d workspace.Dir, key string, record pauseRecord) error {
	file := pauseFile(d, key)
	switch {
	case record != pauseRecord{}:
		return file.Save(record)
	case safefile.Exists(file.Path):
		return safefile.Remove(file.Path)
	}
	return nil
}

// ReleasePauses records that the host no longer has a job disabled for its pauses.
func ReleasePauses(d workspace.Dir, key string) error {
	all, allErr := LoadPauseOfAll(d)
	pauses, err := LoadPauses(d, key, all)
	if err := cmp.Or(allErr, err); err != nil {
		return err
	}
	pauses.Own.Released, pauses.Shared.Released = !pauses.Own.Since.IsZero(), !pauses.Shared.Since.IsZero()
	return SetPauses(d, key, pauses)
}

// ReleasePauseOfAll is called once every job has been released that could be. If the pause of all jobs is over, it
// records that no job is disabled for it, so that none that is added later needs a release.
func ReleasePauseOfAll(d workspace.Dir, now time.Time) error {
	all, _ := LoadPauseOfAll(d) // one that cannot be read blocks the jobs
	if !all.NeedsRelease() || all.Holds(now) {
		return nil
	}
	all.Released = true
	return SetPauseOfAll(d, all)
}
