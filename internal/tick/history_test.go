package tick

import (
	"testing"
	"time"

	"keeptime/adapters"
)

var nine = time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC)

func TestTheHistoryKeepsItsLastFailuresAndItsTotals(t *testing.T) {
	var h history
	run := func(outcome adapters.Outcome, times int) {
		for range times {
			h.begin(entry{Run: adapters.Run{Outcome: adapters.Running}})
			h.finish(adapters.Run{Started: time.Unix(1, 0), Outcome: outcome})
		}
	}
	if run(adapters.Failed, 30); h.state().Failures != 30 || len(h.Runs) != keptRuns {
		t.Errorf("%d failures in %d runs", h.state().Failures, len(h.Runs))
	}
	h.Lost.Count = 1
	if run(adapters.OK, 30); h.state().Failures != 0 || h.Lost.Count != 0 || len(h.Runs) != keptRuns+keptFailures {
		t.Errorf("%+v in %d runs", h.state(), len(h.Runs))
	}
	for range 30 {
		h.begin(entry{Run: adapters.Run{Outcome: adapters.Skipped}})
	}
	if last := h.state().Last; last == nil || last.Outcome != adapters.OK {
		t.Errorf("the last run is %+v", last)
	}
}

func TestAHistoryWithNoTotalsCountsItsRuns(t *testing.T) {
	failed := entry{Run: adapters.Run{Outcome: adapters.Failed}}
	h := history{Runs: []entry{failed, failed, {Run: adapters.Run{Started: nine, Outcome: adapters.OK}}, failed}}
	if got := h.state(); got.Failures != 2 || !got.LastSuccess.Equal(nine) {
		t.Errorf("got %+v", got)
	}
}
