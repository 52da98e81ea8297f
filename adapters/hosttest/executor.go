package hosttest

import (
	"strings"
	"testing"

	"keeptime/adapters"
)

// succeedThenFail succeeds the first time that it runs in a folder, and fails after that. One job thus gives both
// outcomes, which saves a write to the host.
const succeedThenFail = "if test -e ran; then echo broken; exit 3; fi; : >ran; echo fine"

var (
	goodRun   = adapters.Run{Outcome: adapters.OK, Output: "fine"}
	failedRun = adapters.Run{Outcome: adapters.Failed, ExitCode: 3, Output: "broken"}
)

// executor returns the executor to test, or nil if the subject has none.
func (s *suite) executor() adapters.Executor {
	if s.Executor != nil {
		return s.Executor
	}
	executor, _ := s.Host.(adapters.Executor)
	return executor
}

// runsJobs installs a job, runs it twice, checks what the executor remembers, and removes the job.
func (s *suite) runsJobs(t *testing.T, executor adapters.Executor) {
	job := s.job("runs")
	job.Workspace = t.TempDir()
	job.Dir = job.Workspace
	job.Cron = "0 3 1 1 *" // yearly, so that the scheduler adds no run of its own
	job.Command = []string{"/bin/sh", "-c", succeedThenFail}
	s.apply(t, s.create(t, job))

	installed := s.find(t, job.Key)
	if state, _, err := executor.Runs(t.Context(), installed, adapters.Want{}); err != nil || state.Last != nil {
		t.Errorf("before the first run, State gave %+v, %v", state, err)
	}
	expectHistory(t, executor, installed, 10)

	for _, want := range []adapters.Run{goodRun, failedRun} {
		run, err := executor.Run(t.Context(), installed)
		if err != nil || !matches(run, want) {
			t.Fatalf("Run gave %+v, %v; want %+v and no error", run, err, want)
		}
	}
	expectHistory(t, executor, installed, 10, failedRun, goodRun)
	expectHistory(t, executor, installed, 1, failedRun)

	installed = s.find(t, job.Key) // State may answer from the latest listing
	state, _, err := executor.Runs(t.Context(), installed, adapters.Want{})
	wantLast := failedRun
	wantLast.Output = "" // State need not have it
	if err != nil || state.Last == nil || !matches(*state.Last, wantLast) {
		t.Errorf("State gave the last run %+v, %v; want %+v", state.Last, err, wantLast)
	}
	s.apply(t, remove(installed))
}

// find lists the host and returns the job with this key.
func (s *suite) find(t *testing.T, key string) adapters.Installed {
	t.Helper()
	for _, job := range s.list(t, s.prefix) {
		if job.Key == key {
			return job
		}
	}
	t.Fatalf("the host does not list %s", key)
	return adapters.Installed{}
}

func expectHistory(t *testing.T, executor adapters.Executor, job adapters.Installed, limit int, want ...adapters.Run) {
	t.Helper()
	_, history, err := executor.Runs(t.Context(), job, adapters.Want{Runs: limit, Output: true})
	if err != nil || len(history) != len(want) {
		t.Fatalf("History with limit %d gave %+v, %v; want %d runs", limit, history, err, len(want))
	}
	for i, run := range history {
		if !matches(run, want[i]) {
			t.Errorf("run %d of the history is %+v, want %+v", i, run, want[i])
		}
	}
}

// matches reports whether a run has a start time, and the wanted outcome, exit code and output.
func matches(run, want adapters.Run) bool {
	return !run.Started.IsZero() && run.Outcome == want.Outcome && run.ExitCode == want.ExitCode &&
		strings.Contains(run.Output, want.Output)
}
