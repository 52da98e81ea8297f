package alert

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/health"
	"keeptime/internal/state"
)

// told is the record of the last alert about a job. The zero value means that there has been none.
type told struct {
	Failing bool      `json:"failing,omitempty"`
	At      time.Time `json:"at"` // up to when the job's state was known
	// Destination is the digest of where the alert went, or "" if that is not known.
	Destination string `json:"destination,omitempty"`
	// Problems are the ids of those that have been named since the job began to fail, or since its last daily alert.
	// It is empty if they are not known.
	Problems []string `json:"problems,omitempty"`
	// Untold is the time of a failure whose alert an earlier release could neither keep nor send.
	Untold time.Time `json:"-"`
}

// covers reports whether a problem is no news.
func (t told) covers(problem health.Problem) bool {
	isNew := func(id string) bool { return !slices.Contains(t.Problems, id) }
	return len(t.Problems) == 0 || !slices.ContainsFunc(problem.IDs(), isNew) || !isNew(oldID(problem))
}

func load(files state.JobFiles) told {
	record := state.Record[told]{File: files.Alert()}
	if !record.Exists() {
		return fromOldMarks(files)
	}
	t, err := record.Load()
	if err != nil { // an alert sent twice is better than none
		return told{}
	}
	return t
}

func save(files state.JobFiles, t told) error {
	_, err := state.Record[told]{File: files.Alert()}.Save(t)
	if err == nil {
		files.RemoveMarks(state.FailingMark, state.RecoveredMark, state.UntoldMark)
	}
	return err
}

// fromOldMarks returns what an earlier release had told.
func fromOldMarks(files state.JobFiles) (t told) {
	failedAt, words := files.ReadMark(state.FailingMark)
	t.At, _ = files.ReadMark(state.RecoveredMark)
	if !failedAt.IsZero() && !failedAt.Before(t.At) {
		t.Failing, t.At = true, failedAt
		if len(words) > 0 {
			t.Destination, t.Problems = words[0], words[1:]
		}
	} else if untold, _ := files.ReadMark(state.UntoldMark); !untold.IsZero() {
		t.Failing, t.Untold = true, untold
	}
	return t
}

var digits = text.Pattern(`\d+`)

// oldID is the id that a mark has for a problem of the heartbeat. It is made from the wording, so a problem that is
// worded differently today is told once more.
func oldID(problem health.Problem) string {
	first, rest, _ := strings.Cut(problem.Reason, " ")
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(first+digits().ReplaceAllString(rest, ""))))
}
