package workspace

import (
	"crypto/rand"
	"path/filepath"
	"slices"
	"strings"

	"keeptime/internal/base/safefile"
)

// The names of a job's files in agent-state/runs start with its stem. That is its key, unless the file KEY.stem names
// another. A renamed job takes the stem of its former name, and no file moves. So a run that is still going under that
// name keeps its lock, and records its result where the renamed job finds it.

const stemExtension = ".stem"

type stemRecord struct {
	Stem string `json:"stem"`
}

func fileStem(key string) string { return strings.ReplaceAll(key, ":", ".") }

func (d Dir) stemFile(key string) safefile.Store[stemRecord] {
	return safefile.Store[stemRecord]{Path: d.State("runs", fileStem(key)+stemExtension)}
}

func (d Dir) stem(key string) string {
	record, _ := d.stemFile(key).Load() // a job whose record is damaged starts a new history
	if record.Stem == "" || filepath.Base(record.Stem) != record.Stem {
		return fileStem(key)
	}
	return record.Stem
}

// JobState is the path of one of the files that Keeptime keeps about a job.
func (d Dir) JobState(key, extension string) string {
	return d.State("runs", d.stem(key)+extension)
}

// SharesJobState reports whether two keys lead to the same files.
func (d Dir) SharesJobState(a, b string) bool { return d.stem(a) == d.stem(b) }

// WasRenamed reports whether a job has the files of another key.
func (d Dir) WasRenamed(key string) bool {
	first, _, _ := strings.Cut(d.stem(key), "+")
	return first != fileStem(key)
}

// PassJobState gives the pause, history, locks and alert state of one key to another. It can be repeated.
func (d Dir) PassJobState(from, to string) error {
	pause, err := d.loadPauseRecord(from)
	if err != nil {
		return err
	}
	if err := d.savePauseRecord(to, pause); err != nil {
		return err
	}
	// The former key gets a record too, which tells ResetJobState that its stem is taken even if it has no files yet.
	record := stemRecord{d.stem(from)}
	if err := d.stemFile(from).Save(record); err != nil {
		return err
	}
	return d.stemFile(to).Save(record)
}

// ResetJobState parts a key from what an earlier job left under it. Those files stay, as a renamed job may use them.
func (d Dir) ResetJobState(key string) error {
	if err := d.SetPauses(key, Pauses{}); err != nil {
		return err
	}
	spare, spareErr := d.Spare(false)
	isLeft := func(extension string) bool {
		name := fileStem(key) + extension
		return safefile.Exists(d.State("runs", name)) || spareErr == nil && safefile.Exists(filepath.Join(spare, name))
	}
	if !slices.ContainsFunc([]string{stemExtension, ".json", ".failing", ".recovered"}, isLeft) {
		return nil
	}
	// No name has a plus sign, so this is no other job's stem.
	return d.stemFile(key).Save(stemRecord{fileStem(key) + "+" + rand.Text()[:8]})
}

// CaseClashes has, for each job that would share its files with an earlier one, that one's name. It happens where the
// file system ignores letter case, as is usual on Windows and macOS.
func (c *Config) CaseClashes() map[string]string {
	first := map[string]string{ReminderName: ReminderName}
	clashes := map[string]string{}
	for i := range c.Jobs {
		name := c.Jobs[i].Name
		if other, taken := first[strings.ToLower(name)]; taken {
			clashes[name] = other
		} else {
			first[strings.ToLower(name)] = name
		}
	}
	if len(clashes) == 0 {
		return nil
	}
	folder, file := filepath.Split(c.Dir.ConfigFile())
	if !safefile.Same(folder+file, folder+strings.ToUpper(file)) {
		return nil
	}
	return clashes
}
