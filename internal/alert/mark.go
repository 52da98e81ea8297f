package alert

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/clock"
	"keeptime/internal/delivery"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// mark remembers the last alert about a job as a file, KEY.failing or KEY.recovered, whose modification time is that of
// the run. If there is room, it holds a digest of the alert's destination and the causes that were told. An empty file
// needs no room, so a full disk does not turn one alert into one for every run.
type mark struct {
	dir workspace.Dir
	key string
	to  adapters.Delivery // where the job's alerts go now
}

// told is the content of a mark. The zero value means that nothing has been told.
type told struct {
	failing bool
	at      time.Time // up to when the job's state was known
	causes  []string
	// elsewhere is true if the job's alerts went to another destination then.
	elsewhere bool
}

func toldOfFailure(at time.Time, causes []string) told {
	return told{failing: true, at: at, causes: causes}
}

func markOf(job adapters.Job) mark { return mark{workspace.Dir(job.Workspace), job.Key, job.Alert} }

// path is that of one of the mark's two files, in the workspace or, while that is read-only, in its spare folder.
func (m mark) path(failing bool, spare string) string {
	path := state.JobFile(m.dir, m.key, ".recovered")
	if failing {
		path = state.JobFile(m.dir, m.key, ".failing")
	}
	if spare != "" {
		return filepath.Join(spare, filepath.Base(path))
	}
	return path
}

// read prefers the spare folder, which holds a mark only if the last write to the workspace failed.
func (m mark) read(now time.Time) told {
	places := []string{""}
	if spare, err := state.Spare(m.dir, false); err == nil {
		places = []string{spare, ""}
	}
	for _, place := range places {
		for _, failing := range []bool{true, false} {
			info, err := os.Stat(m.path(failing, place))
			if err != nil {
				continue
			}
			found := told{failing: failing, at: info.ModTime()}
			if clock.InFuture(found.at, now) {
				found.at = time.Time{}
			}
			content, _ := os.ReadFile(m.path(failing, place)) // without it, the destination and the causes count as the same
			if words := strings.Fields(string(content)); failing && len(words) > 0 {
				found.elsewhere, found.causes = words[0] != delivery.Digest(m.to), words[1:]
			}
			return found
		}
	}
	return told{}
}

func (m mark) write(t told) error {
	err := m.writeIn("", t)
	spare, spareErr := state.Spare(m.dir, err != nil)
	switch {
	case spareErr != nil:
	case err != nil:
		_ = m.writeIn(spare, t) // the first error says what is wrong
	default:
		_, _ = os.Remove(m.path(true, spare)), os.Remove(m.path(false, spare)) // they are seldom there
	}
	return err
}

func (m mark) writeIn(spare string, t told) error {
	path := m.path(t.failing, spare)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	_ = os.Rename(m.path(!t.failing, spare), path) // the first mark has no file to take over
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return err
	}
	_ = os.WriteFile(path, []byte(delivery.Digest(m.to)+" "+strings.Join(t.causes, " ")), 0o600) // on a full disk it stays empty
	return os.Chtimes(path, t.at, t.at)
}

// awaitsRecovery reports whether a failure has been told, or should have been.
func (m mark) awaitsRecovery(now time.Time) bool {
	return m.read(now).failing || !m.untold().Time().IsZero()
}

// untold holds the time of a failure whose alert could be neither kept nor sent, as at night on a full disk.
func (m mark) untold() state.EmptyFile { return state.EmptyFileOf(m.dir, m.key, ".untold") }

// noteUntold keeps the time of the first such failure. If even that is impossible, the run's error is all that is left.
func (m mark) noteUntold(at time.Time) {
	if m.untold().Time().IsZero() {
		_ = m.untold().SetTime(at)
	}
}
