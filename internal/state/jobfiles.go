package state

import (
	"crypto/rand"
	"path/filepath"
	"slices"
	"strings"

	"keeptime/internal/base/safefile"
	"keeptime/internal/workspace"
)

// The files of a job in agent-state/runs share one base name. That is the job's key, unless the file KEY.stem gives
// another. A renamed job takes the base name of its former key, and no file moves. So a run that is still going under
// the old key keeps its lock, and records its result where the renamed job finds it.

const aliasExtension = ".stem"

// alias gives a job a base name other than its key.
type alias struct {
	BaseName string `json:"stem"`
}

// keyAsFileName replaces the colons, which Windows does not allow.
func keyAsFileName(key string) string { return strings.ReplaceAll(key, ":", ".") }

func aliasFile(d workspace.Dir, key string) safefile.Store[alias] {
	return safefile.Store[alias]{Path: d.State("runs", keyAsFileName(key)+aliasExtension)}
}

func baseName(d workspace.Dir, key string) string {
	a, _ := aliasFile(d, key).Load() // a job whose alias is damaged starts a new history
	if a.BaseName == "" || filepath.Base(a.BaseName) != a.BaseName {
		return keyAsFileName(key)
	}
	return a.BaseName
}

// JobFiles are the files that Keeptime keeps about one job.
type JobFiles struct {
	dir  workspace.Dir
	base string
}

// FilesOf returns the files of the job with this key.
func FilesOf(d workspace.Dir, key string) JobFiles { return JobFiles{d, baseName(d, key)} }

func (j JobFiles) file(extension string) File { return FileAt(j.dir, "runs", j.base+extension) }

// History holds the job's runs.
func (j JobFiles) History() File { return j.file(".json") }

// Log is the folder that holds the time and result of the job's runs for longer than the History does.
func (j JobFiles) Log() File { return j.file(".log") }

// HistoryLock is held while the History changes.
func (j JobFiles) HistoryLock() File { return j.file(".lock") }

// RunLock is held for the whole of a run.
func (j JobFiles) RunLock() File { return j.file(".running") }

// Processes is the lock that every process of a run inherits.
func (j JobFiles) Processes() File { return j.file(".processes") }

// Request says how `reconcile run` wants the job to be run. It counts only while that command holds the RequestLock.
func (j JobFiles) Request() File { return j.file(".request") }

// RequestLock is held while `reconcile run` waits for the job.
func (j JobFiles) RequestLock() File { return j.file(".request.lock") }

// Stop asks the run that is going to end.
func (j JobFiles) Stop() File { return j.file(".stop") }

// Live is the folder in which the latest run shows its progress.
func (j JobFiles) Live() File { return FileAt(j.dir, "live", j.base) }

// Alert holds what the last alert about the job said.
func (j JobFiles) Alert() File { return j.file(".alert") }

// AlertLock is held while an alert is queued and recorded.
func (j JobFiles) AlertLock() File { return j.file(".alerting") }

// SharesJobFiles reports whether two keys lead to the same files.
func SharesJobFiles(d workspace.Dir, a, b string) bool { return baseName(d, a) == baseName(d, b) }

// WasRenamed reports whether a job has the files of another key.
func WasRenamed(d workspace.Dir, key string) bool {
	first, _, _ := strings.Cut(baseName(d, key), "+")
	return first != keyAsFileName(key)
}

// PassJobFiles gives the pause, history, locks and alert state of one key to another. It can be repeated.
func PassJobFiles(d workspace.Dir, from, to string) error {
	pause, err := loadPauseRecord(d, from)
	if err != nil {
		return err
	}
	if err := savePauseRecord(d, to, pause); err != nil {
		return err
	}
	// The former key gets an alias too, which tells ResetJob that its base name is taken even if it has no files yet.
	a := alias{baseName(d, from)}
	if err := aliasFile(d, from).Save(a); err != nil {
		return err
	}
	return aliasFile(d, to).Save(a)
}

// ResetJob lets a new job start without the pause, history and alerts of an earlier job that had its key. It gives the
// key a new base name, and deletes none of the old files, because a renamed job may be using them.
func ResetJob(d workspace.Dir, key string) error {
	if err := SetPauses(d, key, Pauses{}); err != nil {
		return err
	}
	old := JobFiles{d, keyAsFileName(key)}
	if !slices.ContainsFunc([]File{old.file(aliasExtension), old.History(), old.Alert(), old.file(".mute"), old.file(string(FailingMark))}, File.Exists) {
		return nil
	}
	// No job's name has a plus sign, so no other job has this base name.
	return aliasFile(d, key).Save(alias{old.base + "+" + rand.Text()[:8]})
}
