//go:build unix

package tick

import (
	"testing"
	"testing/synctest"

	"keeptime/internal/state"
)

func TestTwoWakeUpsAtOnceSkipASlotOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, "")
		j, _ := f.begin()
		unlock, err := j.files.HistoryLock().Lock(t.Context(), 0)
		f.must(err)
		results := make(chan error, 2)
		for range 2 {
			go func() { results <- at(60).gather(f.job).skipSlot(t.Context(), start{slot: nine}) }()
		}
		synctest.Wait() // both have found the slot due
		unlock()
		f.must(<-results)
		f.must(<-results)
		f.expect(0, "running skipped")
	})
}

func TestNoSlotIsSkippedThatTheHostKeepsOrAPauseCovers(t *testing.T) {
	f := newFixture(t, "")
	f.must(at(60).gather(f.job).skipSlot(t.Context(), start{}))
	f.must(state.SetPauses(f.dir, f.job.Key, state.Pauses{Own: state.Pause{Since: nine}}))
	f.must(at(60).gather(f.job).skipSlot(t.Context(), start{slot: nine}))
	f.expect(0, "")
}

func TestASlotThatCameDuringARunIsSkippedBeforeTheHostStartsTheNextTick(t *testing.T) {
	f := newFixture(t, "")
	f.begin()
	stop := at(60).gather(f.job).keepWaking(t.Context(), start{slot: nine, wakesItself: true})
	f.must(stop())
	f.expect(0, "running skipped")
}
