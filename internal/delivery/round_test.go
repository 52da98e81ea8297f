package delivery

import (
	"testing"
	"testing/synctest"
	"time"

	"keeptime/internal/delivery/sender"
	"keeptime/internal/state"
)

func TestARetiredWorkspaceSendsNothing(t *testing.T) {
	f := newFixture(t)
	f.post(KindOutput, "one")
	f.must(state.RetirementFile(f.Dir).Save(state.Retirement{ID: "moved"}))
	f.flushAt(0)
	f.expect("", "one")
}

func TestOnlyAShortRateLimitIsWaitedOut(t *testing.T) {
	for wait, want := range map[time.Duration]int{longestPause: 1, longestPause + time.Second: 0} {
		synctest.Test(t, func(t *testing.T) { // the clock is simulated
			f := newFixture(t)
			f.post(KindOutput, "one")
			f.host.answer = func(string) error {
				f.host.answer = nil
				return sender.RateLimitError{Wait: wait}
			}
			if sent := f.flushAt(0).Sent; sent != want {
				t.Errorf("asked to wait for %s, it sent %d", wait, sent)
			}
		})
	}
}

func TestNobodyWaitsInLineForADestinationThatIsLeftAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // the clock is simulated
		f := newFixture(t)
		f.post(KindOutput, "one")
		f.saveOutage(toTeam, outage{NewestID: 1, RetryAt: noon.Add(time.Minute)})
		unlock, err := f.file(Digest(toTeam)+".lock").Lock(t.Context(), 0)
		f.must(err)
		defer unlock()
		start := time.Now()
		if f.flushAt(0); time.Since(start) != 0 {
			t.Errorf("it waited for %s", time.Since(start))
		}
	})
}

func TestThePauseStartsAfreshOnceAMessageGetsThrough(t *testing.T) {
	f := newFixture(t)
	f.post(KindOutput, "one", "two")
	f.saveOutage(toTeam, outage{NewestID: 2, Failures: 9})
	f.host.answer = failOn("two", errDown)
	f.flushAt(0)
	f.host.answer = nil
	f.flushAt(0)
	f.expect("one|two", "")
}

func TestAMessageThatWasRefusedBeforeIsNotTakenForAnOutage(t *testing.T) {
	f := newFixture(t)
	f.post(KindOutput, "bad")
	f.host.answer = failOn("bad", errRefused)
	f.flushAt(0)
	f.post(KindOutput, "one")
	f.host.answer = failOn("bad", errDown)
	f.flushAt(0)
	f.expect("one", "bad")
}
