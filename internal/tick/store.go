package tick

import (
	"context"
	"errors"
	"fmt"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/child"
	"keeptime/internal/base/safefile"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// This file is the one place that deals with a history that cannot be read or written. A job still runs then, because
// it may be the very job that frees a full disk. To keep it from running twice, its slot is noted in an empty file.

func historyFile(job adapters.Job) safefile.Store[history] {
	return safefile.Store[history]{Path: state.JobFile(workspace.Dir(job.Workspace), job.Key, ".json")}
}

func emptyFile(job adapters.Job, extension string) state.EmptyFile {
	return state.EmptyFileOf(workspace.Dir(job.Workspace), job.Key, extension)
}

// unrecordedSlot holds the last slot that was served, while the history does not.
func unrecordedSlot(job adapters.Job) state.EmptyFile { return emptyFile(job, ".unrecorded") }

// runLock is held by the tick that runs the job.
func runLock(job adapters.Job) state.EmptyFile { return emptyFile(job, ".running") }

// tracker finds the processes that a run of the job has started. They can outlive a tick that is killed.
func tracker(job adapters.Job) child.Tracker {
	return child.Tracker(state.JobFile(workspace.Dir(job.Workspace), job.Key, ".processes"))
}

// loadHistory returns a history by which it is safe to decide whether to run, even together with an error. If the file
// cannot be read, any slot before this minute may have run, and so counts as served.
func loadHistory(job adapters.Job, now time.Time) (history, error) {
	h, err := historyFile(job).Load()
	if err != nil {
		h = history{LastSlot: now.Add(-time.Minute)}
	}
	if slot := unrecordedSlot(job).Time(); slot.After(h.LastSlot) {
		h.LastSlot, h.unrecorded = slot, slot
	}
	return h, err
}

// errForgotten means that nothing could be written anywhere, so that later ticks cannot know that a slot was served.
var errForgotten = errors.New("nor could its slot be noted")

// updateHistory changes a job's history under its lock, and returns the result. It calls change unless another process
// keeps that lock. Beside an error, the history is changed but not saved.
func updateHistory(ctx context.Context, job adapters.Job, now time.Time, change func(*history)) (h history, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s: cannot keep its history: %w", job.Key, err)
		}
	}()
	unlock, err := emptyFile(job, ".lock").Lock(ctx, safefile.LockWait)
	if err != nil {
		return history{}, err
	}
	defer unlock()
	h, err = loadHistory(job, now)
	change(&h)
	if err == nil {
		err = historyFile(job).Save(h)
	}
	switch {
	case err == nil && !h.unrecorded.IsZero():
		unrecordedSlot(job).Remove()
		h.unrecorded = time.Time{}
	case err != nil && !h.served.IsZero() && unrecordedSlot(job).SetTime(h.served) != nil:
		err = fmt.Errorf("%w; %w", err, errForgotten)
	}
	return h, err
}
