package state

import (
	"os"
	"path/filepath"
	"strings"
	"time"
)

// OldMark is a file in which an earlier release kept one fact about a job, with its time as the modification time.
// The record that replaces a mark takes it over when that record is first saved, and removes it.
type OldMark string

// The marks, by the extension of their file.
const (
	FailingMark    OldMark = ".failing"    // a failure has been told; it holds the digest of the destination
	RecoveredMark  OldMark = ".recovered"  // a recovery has been told
	UntoldMark     OldMark = ".untold"     // the alert about a failure could be neither kept nor sent
	UnrecordedMark OldMark = ".unrecorded" // a slot ran, and the history could not be saved
)

// markPaths are the places of a mark. In a spare folder it lay at the top.
func (j JobFiles) markPaths(mark OldMark) []string {
	paths := []string{j.file(string(mark)).Path()}
	for spare := range Spares(j.dir, false) {
		paths = append(paths, filepath.Join(spare, j.base+string(mark)))
	}
	return paths
}

// ReadMark returns the time and the words of a mark. The time is zero if there is no such mark.
func (j JobFiles) ReadMark(mark OldMark) (at time.Time, words []string) {
	for _, path := range j.markPaths(mark) {
		if info, err := os.Stat(path); err == nil && info.ModTime().After(at) {
			content, _ := os.ReadFile(path) // the words are optional
			at, words = info.ModTime(), strings.Fields(string(content))
		}
	}
	return at, words
}

// RemoveMarks deletes marks, as far as it can. One that stays is older than the record, and is ignored.
func (j JobFiles) RemoveMarks(marks ...OldMark) {
	for _, mark := range marks {
		_ = remove(j.markPaths(mark))
	}
}
