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
