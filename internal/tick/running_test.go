//go:build unix

package tick

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"keeptime/internal/workspace"
)

// begin claims the slot at nine, as a tick does that is about to start the command. end frees the run's lock.
func (f *fixture) begin() (j *task, end func()) {
	f.t.Helper()
	j = at(0).gather(f.job)
	_, end, err := j.claim(f.t.Context(), start{slot: nine})
	f.must(err)
	f.t.Cleanup(end)
	return j, end
}

func TestWithNoRunThereIsNothingToFollowOrStop(t *testing.T) {
	f := newFixture(t, "")
	followed, err := at(0).Follow(t.Context(), f.job, func(string) {})
	f.must(err)
	stopped, err := at(0).Stop(t.Context(), f.job, false)
	if followed || stopped || err != nil {
		t.Errorf("followed %t, stopped %t, %v", followed, stopped, err)
	}
}

func TestFollowShowsWholeCharactersUntilTheRunIsOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // the clock is simulated
		const output = "costs 5€"
		f := newFixture(t, "")
		j, end := f.begin()
		_, _ = j.live.Write([]byte(output[:len(output)-1]))
		var shown []string
		wasRunning, err := at(0).Follow(t.Context(), f.job, func(more string) {
			if shown = append(shown, more); len(shown) == 1 {
				_, _ = j.live.Write([]byte(output[len(output)-1:]))
				end()
			}
		})
		if !wasRunning || err != nil || !slices.Equal(shown, []string{"costs 5", "€"}) {
			t.Errorf("showed %q; %t, %v", shown, wasRunning, err)
		}
	})
}

func TestADryStopAsksNothingOfTheRun(t *testing.T) {
	f := newFixture(t, "")
	j, _ := f.begin()
	if wasRunning, err := at(0).Stop(cancelled(t), f.job, true); !wasRunning || err != nil || j.files.Stop().Exists() {
		t.Errorf("got %t, %v, or it has asked", wasRunning, err)
	}
}

func TestAStopIsNoSuccessWhileTheRunGoesOn(t *testing.T) {
	f := newFixture(t, "")
	j, _ := f.begin()
	if _, err := at(0).Stop(cancelled(t), f.job, false); err == nil || !strings.Contains(err.Error(), "still running") || !j.files.Stop().Exists() {
		t.Errorf("got %v, or it has not asked", err)
	}
}

func TestAStopThatCannotBeAskedForSaysWhy(t *testing.T) {
	f := newFixture(t, "")
	j, _ := f.begin()
	f.block(j.files.Stop().Path())
	if _, err := at(0).Stop(cancelled(t), f.job, false); err == nil || !strings.Contains(err.Error(), j.files.Stop().Path()) {
		t.Errorf("got %v", err)
	}
}

func TestAStopReportsProcessesThatItCouldNotEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // the clock is simulated
		f := newFixture(t, "")
		unlock, err := at(0).gather(f.job).files.Processes().Lock(t.Context(), 0) // as another user's process would hold it
		f.must(err)
		defer unlock()
		if wasRunning, err := at(0).Stop(t.Context(), f.job, false); !wasRunning || err == nil || !strings.Contains(err.Error(), "could not be ended") {
			t.Errorf("got %t, %v", wasRunning, err)
		}
	})
}

// cancelled returns a context in which nothing waits.
func cancelled(t *testing.T) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	return ctx
}

// block puts a folder where a file belongs, and takes the spare folders away, so that the file cannot be saved.
func (f *fixture) block(path string) {
	f.t.Setenv(workspace.EnvVolume, f.job.Workspace)
	f.must(os.MkdirAll(path, 0o700))
}
