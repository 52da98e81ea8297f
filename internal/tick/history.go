package tick

import (
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/workspace"
)

const keptRuns = 20

// A clock that is further behind the last slot than this has been corrected, and the schedule starts afresh.
// Cron draws the same line.
const clockCorrection = 3 * time.Hour

// history is what one job's ticks remember.
type history struct {
	LastSlot time.Time `json:"last_slot,omitzero"`
	Runs     []record  `json:"runs,omitempty"` // newest first
}

type record struct {
	adapters.Run
	Slot time.Time `json:"slot,omitzero"` // zero for a run by hand
}

func statePath(job adapters.Job, extension string) string {
	return workspace.Dir(job.Workspace).State("runs", strings.ReplaceAll(job.Key, ":", ".")+extension)
}

func historyOf(job adapters.Job) safefile.Store[history] {
	return safefile.Store[history]{Path: statePath(job, ".json")}
}

// runLock is held for as long as the job runs.
func runLock(job adapters.Job) string { return statePath(job, ".running") }

func (h *history) served(slot time.Time) bool {
	if behind := h.LastSlot.Sub(slot); behind >= 0 && behind <= clockCorrection {
		return true
	}
	return slices.ContainsFunc(h.Runs, func(r record) bool { return r.Slot.Equal(slot) })
}

// add never drops a run that is still going, however many ticks are skipped meanwhile.
func (h *history) add(r record) {
	h.Runs = slices.Insert(h.Runs, 0, r)
	for i := len(h.Runs) - 1; len(h.Runs) > keptRuns && i >= 0; i-- {
		if h.Runs[i].Outcome != adapters.Running {
			h.Runs = slices.Delete(h.Runs, i, i+1)
		}
	}
}

// unfinished returns the run that has a start but no end, if there is one.
func (h *history) unfinished() *record {
	if i := slices.IndexFunc(h.Runs, func(r record) bool { return r.Outcome == adapters.Running }); i >= 0 {
		return &h.Runs[i]
	}
	return nil
}

func (r *record) markInterrupted() {
	r.Outcome, r.ExitCode, r.Error = adapters.Interrupted, -1, "the run was killed, or the machine went down"
}
