// Package runlog keeps the time, duration and result of each of a job's runs for 90 days, and sums them up.
//
// A log is a folder with a file for each week, and a line in that for each run. Adding a run reads no file, so it costs
// the same however long the log is.
package runlog

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

const (
	// Kept is how far back a log reaches.
	Kept = 90 * text.Day
	week = 7 * text.Day
	// keptWeeks are the 14 weeks that Kept can touch, and one that a wrong clock may have made. Files are dropped by
	// their number and not by their age, so that such a clock cannot empty the log.
	keptWeeks = 15
	// weekLimit is the most bytes in a file. Half of it holds a run a minute, and the rest is kept for failures.
	weekLimit = 1 << 20
)

// Entry is a run without its output and its error.
type Entry struct {
	Started    time.Time        `json:"started"`
	DurationMS int64            `json:"duration_ms"`
	Outcome    adapters.Outcome `json:"outcome"`
	ExitCode   int              `json:"exit_code,omitempty"`
}

func entryOf(run adapters.Run) Entry {
	return Entry{run.Started.Truncate(time.Millisecond), run.DurationMS, run.Outcome, run.ExitCode}
}

// Run is the entry as a run.
func (e Entry) Run() adapters.Run {
	return adapters.Run{Started: e.Started, DurationMS: e.DurationMS, Outcome: e.Outcome, ExitCode: e.ExitCode}
}

func (e Entry) ended() time.Time {
	return e.Started.Add(time.Duration(e.DurationMS) * time.Millisecond)
}

// Log is the log of one job.
type Log struct{ folder string }

// Of returns the log of the job with this key.
func Of(dir workspace.Dir, key string) Log { return Log{state.FilesOf(dir, key).Log().Path()} }

// fileName is the date of the Monday that starts the week of t, in UTC.
func fileName(t time.Time) string { return t.UTC().Truncate(week).Format(time.DateOnly) }

// Add records a run that is over. Adding it twice does no harm. The caller holds the job's history lock.
func (l Log) Add(run adapters.Run) error {
	if err := os.MkdirAll(l.folder, 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(l.folder, fileName(run.Started)), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	// The line break comes first and a full stop last, so a line that was cut short spoils no other, and is not misread.
	line := fmt.Sprintf("\n%d %d %s %d.", run.Started.UnixMilli(), run.DurationMS, run.Outcome, run.ExitCode)
	room := weekLimit / 2
	if run.Outcome.Bad() {
		room = weekLimit
	}
	info, err := file.Stat()
	if err == nil && info.Size() <= int64(room-len(line)) {
		_, err = file.WriteString(line)
	}
	if err := errors.Join(err, file.Close()); err != nil || info.Size() > 0 {
		return err
	}
	return l.dropOldWeeks()
}

func (l Log) dropOldWeeks() error {
	weeks, err := l.weeks()
	for _, name := range weeks[:max(0, len(weeks)-keptWeeks)] {
		err = errors.Join(err, safefile.Remove(filepath.Join(l.folder, name)))
	}
	return err
}

// weeks returns the names of the log's files, oldest first.
func (l Log) weeks() (names []string, err error) {
	files, err := os.ReadDir(l.folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, file := range files {
		if _, err := time.Parse(time.DateOnly, file.Name()); err == nil {
			names = append(names, file.Name())
		}
	}
	return names, err
}

// Read returns the runs that started at a time or later, oldest first. With an error, it still returns the rest.
func (l Log) Read(since time.Time) ([]Entry, error) {
	weeks, err := l.weeks()
	var contents []string
	lines := 0
	for _, name := range weeks {
		if name >= fileName(since) {
			content, readErr := safefile.ReadOptional(filepath.Join(l.folder, name), weekLimit)
			contents, lines, err = append(contents, string(content)), lines+bytes.Count(content, []byte("\n")), cmp.Or(err, readErr)
		}
	}
	entries := make([]Entry, 0, lines)
	for _, content := range contents {
		for line := range strings.Lines(content) {
			if entry, ok := parse(line); ok && !entry.Started.Before(since) {
				entries = append(entries, entry)
			}
		}
	}
	slices.SortStableFunc(entries, byStart)
	return slices.Compact(entries), err
}

func byStart(a, b Entry) int { return a.Started.Compare(b.Started) }

func parse(line string) (Entry, bool) {
	line, isWhole := strings.CutSuffix(strings.TrimRight(line, "\r\n\x00"), ".")
	started, line, _ := strings.Cut(line, " ")
	duration, line, _ := strings.Cut(line, " ")
	outcome, exit, _ := strings.Cut(line, " ")
	startedMS, startedErr := strconv.ParseInt(started, 10, 64)
	durationMS, durationErr := strconv.ParseInt(duration, 10, 64)
	exitCode, exitErr := strconv.Atoi(exit)
	entry := Entry{time.UnixMilli(startedMS).UTC(), durationMS, adapters.Outcome(outcome), exitCode}
	return entry, isWhole && startedErr == nil && durationErr == nil && exitErr == nil
}

// Without removes from the entries, which are oldest first, those that record one of the runs. A gateway starts its clock
// a little before Keeptime does, so the first entry that began during a run is that run, unless only one of the two
// is a slot in which nothing was started.
func Without(entries []Entry, runs []adapters.Run) []Entry {
	const startUp = 10 * time.Second // which a run's duration may leave out
	isKnown := make([]bool, len(entries))
	for _, run := range runs {
		known := entryOf(run)
		i, _ := slices.BinarySearchFunc(entries, known, byStart)
		for ; i < len(entries) && !entries[i].Started.After(known.ended().Add(startUp)); i++ {
			if !isKnown[i] && ran(entries[i].Outcome) == ran(run.Outcome) {
				isKnown[i] = true
				break
			}
		}
	}
	others := entries[:0]
	for i, entry := range entries {
		if !isKnown[i] {
			others = append(others, entry)
		}
	}
	return others
}

// Merge returns the entries together with the runs that a host knows of, each once and oldest first.
func Merge(entries []Entry, runs []adapters.Run) []Entry {
	entries = Without(entries, runs)
	for _, run := range slices.Backward(runs) {
		entries = append(entries, entryOf(run))
	}
	slices.SortStableFunc(entries, byStart)
	return entries
}

func ran(o adapters.Outcome) bool { return o != adapters.Skipped && o != adapters.Missed }
