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

func TestANewRunEndsAnUnfinishedOneAsInterrupted(t *testing.T) {
	var h history
	for range 2 {
		h.begin(entry{Run: adapters.Run{Outcome: adapters.Running}})
	}
	if h.Runs[0].Outcome != adapters.Running || h.Runs[1].Outcome != adapters.Interrupted {
		t.Errorf("got %+v", h.Runs)
	}
}

func TestOnlyAGoodRunShowsHowLongAJobMayTake(t *testing.T) {
	h := history{Runs: []entry{{Run: adapters.Run{Outcome: adapters.TimedOut, DurationMS: 9000}}, {Run: adapters.Run{Outcome: adapters.OK, DurationMS: 1000}}}}
	if got := h.state().LongestSuccess; got != time.Second {
		t.Errorf("got %s", got)
	}
}

func TestARunThatIsGoingShowsTheMonitorErrorOfTheOneBefore(t *testing.T) {
	for outcome, want := range map[adapters.Outcome]string{adapters.Running: "refused", adapters.OK: ""} {
		h := history{Runs: []entry{{Run: adapters.Run{Outcome: outcome}}, {Run: adapters.Run{Outcome: adapters.OK, MonitorError: "refused"}}}}
		if got := h.state().Last.MonitorError; got != want {
			t.Errorf("%s: got %q", outcome, got)
		}
	}
}
