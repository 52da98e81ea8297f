package tick

import (
	"slices"
	"time"

	"keeptime/adapters"
)

const (
	keptRuns = 20
	// keptFailures stay in the history even when they are older than the last keptRuns.
	keptFailures = 5
)

// history is what one job's ticks remember.
type history struct {
	// LastSlot is the newest slot that was run, skipped or missed.
	LastSlot    time.Time `json:"last_slot,omitzero"`
	LastSuccess time.Time `json:"last_success,omitzero"`
	// Failures counts the failed runs since the last good one, of which Runs may no longer hold all.
	Failures int `json:"failures,omitempty"`
	// Lost are the missed slots since the last good run that count as failures.
	Lost adapters.LostSlots `json:"lost,omitzero"`
	Runs []entry            `json:"runs,omitempty"` // newest first
	// Unrecorded is when the history last had to go to a spare folder. The next change that the workspace takes clears it.
	Unrecorded time.Time `json:"unrecorded,omitzero"`
	// Offered is this job's latest success, for the jobs that follow it. Used are the successes that last started this job.
	Offered success `json:"offered,omitzero"`
	Used    use     `json:"used,omitzero"`
}

type entry struct {
	adapters.Run
	Slot time.Time `json:"slot,omitzero"` // zero for a run by hand
	// Claimed is set if the run has waited for a lock since then. Started is then the end of that wait.
	Claimed time.Time `json:"claimed,omitzero"`
	// Logged is true once the run is in the job's log, which outlasts the history.
	Logged bool `json:"logged,omitempty"`
}

// add puts a new entry first, and drops old ones. It keeps the newest failures, and the last real run however many
// slots have been skipped or missed since.
func (h *history) add(e entry) {
	if !e.Slot.IsZero() {
		h.LastSlot = e.Slot
	}
	var kept []entry
	failures, runs := 0, 0
	for i, old := range slices.Insert(h.Runs, 0, e) {
		if old.Outcome.Bad() {
			failures++
		}
		if old.ran() {
			runs++
		}
		if i < keptRuns || old.Outcome.Bad() && failures <= keptFailures || old.ran() && runs == 1 {
			kept = append(kept, old)
		}
	}
	h.Runs = kept
}

// begin adds a slot that starts or is skipped. A run can start only if the one before has ended, so an unfinished one
// was interrupted.
func (h *history) begin(e entry) {
	if e.Outcome == adapters.Running {
		h.interrupt()
	}
	h.add(e)
}

// ran is false of a slot in which the command was not started.
func (e entry) ran() bool { return e.Outcome != adapters.Skipped && e.Outcome != adapters.Missed }

// unfinished returns the run that has a start but no end, if there is one.
func (h *history) unfinished() *entry {
	if i := slices.IndexFunc(h.Runs, func(e entry) bool { return e.Outcome == adapters.Running }); i >= 0 {
		return &h.Runs[i]
	}
	return nil
}

// finish records how the unfinished run ended.
func (h *history) finish(run adapters.Run) {
	before := h.state().Failures
	h.unfinished().Run = run
	if run.Outcome == adapters.OK {
		h.LastSuccess, h.Failures, h.Lost = run.Started, 0, adapters.LostSlots{}
	} else {
		h.Failures, h.Offered = before+1, success{}
	}
}

// interrupt ends the unfinished run, if there is one, whose tick is gone.
func (h *history) interrupt() {
	if e := h.unfinished(); e != nil {
		h.finish(adapters.Run{Started: e.Started, Outcome: adapters.Interrupted, ExitCode: -1, Error: "the run was killed, or the machine went down"})
	}
}

// firstSuccessAfter returns when the first good run ended that started after a time, and that no failure has withdrawn.
// With no such run, it is the time of the offered success.
func (h *history) firstSuccessAfter(since time.Time) time.Time {
	first := h.Offered.At
	for _, e := range h.Runs {
		if e.Outcome.Bad() || !e.Started.After(since) {
			break
		}
		if ended := e.Started.Add(time.Duration(e.DurationMS) * time.Millisecond); e.Outcome == adapters.OK && ended.Before(first) {
			first = ended
		}
	}
	return first
}

func (h *history) latest(limit int) []adapters.Run {
	runs := make([]adapters.Run, min(limit, len(h.Runs)))
	for i := range runs {
		runs[i] = h.Runs[i].Run
	}
	return runs
}

// state sums the history up. It also counts through the runs, since an earlier release kept no totals.
func (h *history) state() adapters.State {
	state := adapters.State{LastSuccess: h.LastSuccess, Lost: h.Lost, Unrecorded: h.Unrecorded}
	if i := slices.IndexFunc(h.Runs, entry.ran); i >= 0 {
		state.Last = new(h.Runs[i].Run)
		// A run that is still going has no monitor error yet, so it shows that of the run before it.
		earlier := h.Runs[i+1:]
		if j := slices.IndexFunc(earlier, entry.ran); j >= 0 && state.Last.Outcome == adapters.Running {
			state.Last.MonitorError = earlier[j].MonitorError
		}
	}
	for _, e := range h.Runs {
		if e.Outcome == adapters.OK {
			state.LastSuccess = e.Started
			break
		}
		if e.Outcome.Bad() {
			state.Failures++
		}
	}
	for _, e := range h.Runs {
		if e.Outcome == adapters.OK {
			state.LongestSuccess = max(state.LongestSuccess, time.Duration(e.DurationMS)*time.Millisecond)
		}
	}
	if !h.LastSuccess.IsZero() || h.Failures > 0 {
		state.Failures = h.Failures
	}
	return state
}
