//go:build unix

package tick

import (
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"keeptime/adapters"
	"keeptime/internal/state"
)

func TestARunWaitsForTheSecondsOfItsOffset(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // the clock is simulated
		f := newFixture(t, "")
		f.job.Offset, f.job.Command = 30*time.Second, []string{filepath.Join(f.job.Dir, "missing")}
		began := time.Now()
		ticked, _ := f.tick(0)
		if waited := time.Since(began); ticked.Run == nil || waited != f.job.Offset {
			t.Errorf("after %s: %+v", waited, ticked)
		}
	})
}

func TestARunWhoseStartWasNotSavedFreesNoLaterSlot(t *testing.T) {
	f := newFixture(t, "")
	j, how := at(60).gather(f.job), start{slot: nine}
	f.must(j.skipSlot(t.Context(), how))
	_, err := j.record(t.Context(), adapters.Run{Started: nine, Outcome: adapters.OK}, how)
	f.must(err)
	f.tickWell(120)
	f.expect(1, "skipped ok ok") // and the slot at ten is not missed as well
}

func TestAStepThatCannotNoteItsStartDoesNotRun(t *testing.T) {
	f := newFixture(t, "")
	next := f.follower("")
	f.tickWell(0)
	next.block(state.FilesOf(f.dir, next.job.Key).History().Path())
	if _, err := next.tick(0); err == nil {
		t.Error("it was held back in silence")
	}
	next.expect(0, "")
}

func TestARunWhoseStartWasNotSavedGoesAheadAndUsesUpItsSlot(t *testing.T) {
	f := newFixture(t, "")
	f.job.Lock = "disk"
	j, how := at(1).gather(f.job), start{slot: nine}
	if started, mayRun, err := j.confirmClaim(t.Context(), how, nine); !started.Equal(nine) || !mayRun || err != nil {
		t.Errorf("got %s, %t, %v", started, mayRun, err)
	}
	_, err := j.record(t.Context(), adapters.Run{Started: nine, Outcome: adapters.OK}, how)
	f.must(err)
	f.tickWell(2)
	f.expect(0, "ok")
}

func TestAFailureThatCannotBeRecordedStillCounts(t *testing.T) {
	f := newFixture(t, "")
	j := at(0).gather(f.job)
	unlock, err := j.files.HistoryLock().Lock(t.Context(), 0)
	f.must(err)
	defer unlock()
	current, err := j.record(cancelled(t), adapters.Run{Started: nine, Outcome: adapters.Failed}, start{})
	if err == nil || current.Last == nil || current.Failures != 1 {
		t.Errorf("got %+v, %v", current, err)
	}
}

func TestARunThatIsCalledOffIsNoRun(t *testing.T) {
	f := newFixture(t, "")
	f.job.Lock = "disk"
	j := at(0).gather(f.job)
	f.must(state.SetPauses(f.dir, f.job.Key, state.Pauses{Own: state.Pause{Since: nine}}))
	if ticked, err := j.run(t.Context(), start{slot: nine}); ticked.Run != nil || err != nil {
		t.Errorf("got %+v, %v", ticked.Run, err)
	}
}

func TestWakingAStepThatIsNotReadyWritesNoHistory(t *testing.T) {
	next := newFixture(t, "").follower("")
	ticked, err := at(0).Exec(t.Context(), next.job)
	if ticked.Run != nil || err != nil || state.FilesOf(next.dir, next.job.Key).History().Exists() {
		t.Errorf("got %+v, %v, or it has a history", ticked.Run, err)
	}
}

func TestAJobForTheBootRunsWheneverItIsWoken(t *testing.T) {
	f := newFixture(t, "")
	f.job.Cron = "@reboot"
	f.tickWell(7, 7)
	f.expect(2, "ok ok")
	if h, _ := at(7).gather(f.job).loadHistory(); !h.LastSlot.Equal(at(7).Clock.Now()) {
		t.Errorf("its slot is %s", h.LastSlot)
	}
}

func TestASlotThatRanWhileTheClockWasAheadRunsAgainInItsTime(t *testing.T) {
	f := newFixture(t, "")
	f.job.Cron = "0 19 * * *"
	f.tickWell(600, 30, 600)
	f.expect(2, "ok ok")
}
