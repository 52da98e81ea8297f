package tick

import (
	"context"
	"testing"
	"time"

	"keeptime/internal/base/child"
)

// killTick leaves what a tick does that is killed at nine: an unfinished run, and a process that lives on.
func (f *fixture) killTick() *task {
	f.t.Helper()
	j, end := f.begin()
	end()
	ctx, cancel := context.WithCancel(f.t.Context())
	started, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		_, _ = child.Run(ctx, child.Command{Argv: []string{"sleep", "600"}, Unlimited: true, Tracker: j.processes(), Started: func(int) { close(started) }})
	}()
	f.t.Cleanup(func() { cancel(); <-ended })
	select {
	case <-started:
	case <-ended:
		f.t.Fatal("the process did not start")
	}
	return j
}

func TestTheTimeLimitEndsWhatAKilledTickLeftAndNoOtherRun(t *testing.T) {
	f := newFixture(t, "")
	f.job.Unlimited, f.job.Timeout = false, 10*time.Minute
	j := f.killTick()
	f.must(at(5).gather(f.job).tidyRuns(t.Context()))
	if !j.files.Processes().IsLocked() {
		t.Fatal("it was ended within its limit")
	}

	unlock, err := j.files.RunLock().Lock(t.Context(), 0)
	f.must(err)
	f.must(at(15).gather(f.job).tidyRuns(t.Context()))
	if unlock(); !j.files.Processes().IsLocked() {
		t.Fatal("it was ended while another run held the lock")
	}

	f.must(at(15).gather(f.job).tidyRuns(t.Context()))
	if j.files.Processes().IsLocked() {
		t.Error("it has outlived its limit")
	}
}

func TestAStopEndsWhatAKilledTickLeft(t *testing.T) {
	f := newFixture(t, "")
	j := f.killTick()
	if wasRunning, err := at(1).Stop(t.Context(), f.job, false); !wasRunning || err != nil || j.files.Processes().IsLocked() {
		t.Errorf("got %t, %v, or it lives on", wasRunning, err)
	}
}
