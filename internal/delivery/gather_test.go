package delivery

import (
	"testing"
	"time"

	"keeptime/adapters"
)

func (f *fixture) alertOf(job string) {
	f.t.Helper()
	f.must(f.Add(f.t.Context(), Message{Kind: KindAlert, Job: job, Delivery: toTeam, Text: job + " in full", Brief: job, Queued: f.now()}))
}

func TestAlertsThatFollowAnotherJobsWaitForTheEndOfTheMinute(t *testing.T) {
	f := newFixture(t)
	for _, job := range []string{"a", "a", "b", "c", "d", "e", "f"} {
		f.alertOf(job)
		f.flushAt(59 * time.Second)
	}
	var heldUntil time.Time
	f.Gather(t.Context(), "f", func(until time.Time) { heldUntil = until })
	if !heldUntil.Equal(noon.Add(time.Minute)) {
		t.Errorf("held until %v", heldUntil)
	}
	f.flushAt(time.Minute)
	f.alertOf("g")
	f.flushAt(time.Minute)
	f.expect("a in full|a in full|5 alerts:\nb\nc\nd\ne\nf|g in full", "")
}

func TestOnlyAlertsWaitWhileOneProcessGathers(t *testing.T) {
	f := newFixture(t)
	f.Gather(t.Context(), "a", func(time.Time) { t.Error("a job with no alert waits") })
	f.alertOf("a")
	f.Gather(t.Context(), "a", func(time.Time) {
		f.alertOf("b")
		f.post(KindOutput, "output")
		f.Gather(t.Context(), "b", func(time.Time) { t.Error("two gather at once") })
		f.flushAt(0)
	})
	f.flushAt(0)
	f.expect("output|a in full\n\nb in full", "")
}

func TestJustQueuedAreThoseOfTheLastMinute(t *testing.T) {
	f := newFixture(t)
	f.alertOf("old")
	f.Clock.Fixed = noon.Add(2 * time.Minute)
	f.alertOf("a")
	f.alertOf("damaged")
	f.alertOf("b")
	f.write("queue/waiting/"+f.justQueued()[1].entry.name, "{")
	if got := f.justQueued(); len(got) != 2 || got[0].Job != "a" || got[1].Job != "b" {
		t.Errorf("got %+v", got)
	}
}

func TestAnAlertGathersOthersOnlyIfItCouldGoNowAndNoPersonWaits(t *testing.T) {
	for name, c := range map[string]struct {
		later              time.Duration
		impatient, gathers bool
	}{
		"by day":        {gathers: true},
		"at night":      {later: 11 * time.Hour},
		"at a terminal": {impatient: true},
	} {
		f := newFixture(t).withOwner()
		f.Clock.Fixed, f.Impatient = noon.Add(c.later), c.impatient
		f.must(f.Add(t.Context(), Message{Kind: KindAlert, Job: "a", Delivery: adapters.Delivery{Owner: true}, Queued: f.now()}))
		var gathered bool
		var heldUntil time.Time
		f.Gather(t.Context(), "a", func(until time.Time) { gathered, heldUntil = true, until })
		if gathered != c.gathers || !heldUntil.IsZero() {
			t.Errorf("%s: gathered: %t, held until %v", name, gathered, heldUntil)
		}
	}
}
