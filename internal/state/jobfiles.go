package state

import (
	"crypto/rand"
	"path/filepath"
	"slices"
	"strings"

	"keeptime/internal/base/safefile"
	"keeptime/internal/workspace"
)

// The names of a job's files in agent-state/runs start with its stem. That is its key, unless the file KEY.stem names
// another. A renamed job takes the stem of its former name, and no file moves. So a run that is still going under that
// name keeps its lock, and records its result where the renamed job finds it.

const stemExtension = ".stem"

type stemRecord struct {
	Stem string `json:"stem"`
}

func fileStem(key string) string { return strings.ReplaceAll(key, ":", ".") }

func stemFile(d workspace.Dir, key string) safefile.Store[stemRecord] {
	return safefile.Store[stemRecord]{Path: d.State("runs", fileStem(key)+stemExtension)}
}

func stem(d workspace.Dir, key string) string {
	record, _ := stemFile(d, key).Load() // a job whose record is damaged starts a new history
	if record.Stem == "" || filepath.Base(record.Stem) != record.Stem {
		return fileStem(key)
	}
	return record.Stem
}

// JobFile is the path of one of the files that Keeptime keeps about a job.
func JobFile(d workspace.Dir, key, extension string) string {
	return d.State("runs", stem(d, key)+extension)
}

// SharesJobFiles reports whether two keys lead to the same files.
func SharesJobFiles(d workspace.Dir, a, b string) bool { return stem(d, a) == stem(d, b) }

// WasRenamed reports whether a job has the files of another key.
func WasRenamed(d workspace.Dir, key string) bool {
	first, _, _ := strings.Cut(stem(d, key), "+")
	return first != fileStem(key)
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
	// The former key gets a record too, which tells ResetJobState that its stem is taken even if it has no files yet.
	record := stemRecord{stem(d, from)}
	if err := stemFile(d, from).Save(record); err != nil {
		return err
	}
	return stemFile(d, to).Save(record)
}

// ResetJob parts a key from what an earlier job left under it. Those files stay, as a renamed job may use them.
func ResetJob(d workspace.Dir, key string) error {
	if err := SetPauses(d, key, Pauses{}); err != nil {
		return err
	}
	spare, spareErr := Spare(d, false)
	isLeft := func(extension string) bool {
		name := fileStem(key) + extension
		return safefile.Exists(d.State("runs", name)) || spareErr == nil && safefile.Exists(filepath.Join(spare, name))
	}
	if !slices.ContainsFunc([]string{stemExtension, ".json", ".failing", ".recovered"}, isLeft) {
		return nil
	}
	// No name has a plus sign, so this is no other job's stem.
	return stemFile(d, key).Save(stemRecord{fileStem(key) + "+" + rand.Text()[:8]})
}
