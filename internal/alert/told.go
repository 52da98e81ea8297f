package alert

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/clock"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/health"
	"keeptime/internal/state"
)

// told is the record of what is wrong with a job, and of what its reader knows. The zero value means that there has
// been no alert.
type told struct {
	Failing bool      `json:"failing,omitempty"` // as far as the reader knows
	At      time.Time `json:"at"`                // up to when the job's state was known at the last alert
	Sent    time.Time `json:"sent,omitzero"`     // when an alert or a digest last named the job
	// Destination is a digest of where the alert went, or "" if that is not known.
	Destination string `json:"destination,omitempty"`
	// Problems are the ids of those that have been named since the job began to fail. It is empty if they are not known.
	Problems []string `json:"problems,omitempty"`
	// Untold is the time of a failure whose alert an earlier release could neither keep nor send.
	Untold time.Time `json:"-"`

	Open openFailure `json:"open,omitzero"`
	// Good is the start of the first good run after a failure that was told. It is zero once the job fails again.
	Good     time.Time `json:"good,omitzero"`
	Flapping bool      `json:"flapping,omitempty"`
	// LongestLull is the longest that the job has worked between two failures, while it has been flapping.
	LongestLull time.Duration `json:"longest_lull,omitempty"`
	Ack         *ack          `json:"ack,omitempty"`
}

// openFailure is all that a digest needs to know of a failure that lasts. The zero value means that there is none.
type openFailure struct {
	Since   time.Time           `json:"since"`
	Summary string              `json:"summary"` // completes a sentence that starts with the job's name
	To      []adapters.Delivery `json:"to,omitempty"`
}

func (t told) isOpen() bool { return t.Open.Summary != "" }

// wasMuted reports whether a failure has lasted through a mute, with no word of it since.
func (t told) wasMuted(mute state.Mute) bool { return t.isOpen() && mute.Until.After(t.Sent) }

// withoutFuture forgets the times that were written while the clock was ahead.
func (t told) withoutFuture(now time.Time) told {
	for _, stamp := range []*time.Time{&t.At, &t.Sent, &t.Good, &t.Open.Since} {
		if clock.InFuture(*stamp, now) {
			*stamp = time.Time{}
		}
	}
	return t
}

// covers reports whether a problem is no news.
func (t told) covers(problem health.Problem) bool {
	isNew := func(id string) bool { return !slices.Contains(t.Problems, id) }
	return len(t.Problems) == 0 || !slices.ContainsFunc(problem.IDs(), isNew) || !isNew(oldID(problem))
}

// load returns a job's record. One that cannot be read counts as empty: an alert sent twice is better than none.
func load(files state.JobFiles) (t told, exists bool) {
	t, found, err := state.Record[told]{File: files.Alert()}.Find()
	if err != nil {
		return told{}, true
	}
	t.Sent = cmp.Or(t.Sent, t.At) // an earlier release kept only that
	return t, found
}

// loadToChange is load for a caller that may save the record, which then takes over the marks of an earlier release.
// Marks hold nothing that a digest or a Standing needs.
func loadToChange(files state.JobFiles) told {
	t, exists := load(files)
	if !exists {
		t = fromOldMarks(files)
		t.Sent = t.At
	}
	return t
}

// lock is held while a job's record changes. Without it the work goes on: an alert sent twice is better than none.
func lock(ctx context.Context, file state.File) (unlock func()) {
	unlock, err := file.Lock(ctx, safefile.LockWait)
	if err != nil {
		return func() {}
	}
	return unlock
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
