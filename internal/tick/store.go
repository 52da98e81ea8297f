package tick

import (
	"context"
	"fmt"
	"time"

	"keeptime/internal/base/safefile"
	"keeptime/internal/state"
)

// A job runs even if its history cannot be read or written, because it may be the very job that frees a full disk. The
// history then goes on in a spare folder.

func (j *task) historyRecord() state.Record[history] {
	return state.Record[history]{File: j.files.History()}
}

// loadHistory returns a history by which it is safe to decide whether to run, even together with an error.
func (j *task) loadHistory() (history, error) {
	h, err := j.historyRecord().Load()
	if err != nil && len(h.Runs) == 0 { // any slot before this minute may have run
		h.LastSlot = j.now.Add(-time.Minute)
	}
	if slot, _ := j.files.ReadMark(state.UnrecordedMark); slot.After(h.LastSlot) {
		h.LastSlot, h.Unrecorded = slot, slot
	}
	return h, err
}

// updateHistory changes the history under its lock, and returns the result. kept reports whether later ticks will see
// the change, and err why it is not in the workspace. A damaged file there is never overwritten.
func (j *task) updateHistory(ctx context.Context, change func(*history)) (h history, kept bool, err error) {
	unlock, err := j.files.HistoryLock().Lock(ctx, safefile.LockWait)
	if err != nil {
		return h, false, fmt.Errorf("%s: cannot keep its history: %w", j.Key, err)
	}
	defer unlock()
	h, err = j.loadHistory()
	change(&h)
	h.Unrecorded = time.Time{}
	logErr := j.logRuns(&h)
	if err == nil {
		err = j.historyRecord().SaveInWorkspace(h)
	}
	if err != nil {
		h.Unrecorded = j.now
		return h, j.historyRecord().SaveSpare(h) == nil, fmt.Errorf("%s: cannot keep its history: %w", j.Key, err)
	}
	j.files.RemoveMarks(state.UnrecordedMark)
	if logErr != nil {
		return h, true, fmt.Errorf("%s: cannot keep its log: %w", j.Key, logErr)
	}
	return h, true, nil
}

// moveHistoryHome takes the history out of a spare folder as soon as the workspace has room, before a restart loses it.
func (j *task) moveHistoryHome(ctx context.Context) {
	record := j.historyRecord()
	if !record.IsSpare() {
		return
	}
	if unlock, err := j.files.HistoryLock().Lock(ctx, safefile.LockWait); err == nil {
		defer unlock()
		if h, err := record.Load(); err == nil {
			_ = record.SaveInWorkspace(h) // the run that met the fault has reported it
		}
	}
}
