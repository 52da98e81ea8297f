//go:build unix

package tick

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"keeptime/adapters"
	"keeptime/internal/delivery"
	"keeptime/internal/state"
)

func TestAnAlertLooksForOtherRunsOnlyIfThereAreOtherJobs(t *testing.T) {
	for other, want := range map[string]time.Duration{"k:a:job": 0, "k:a:other": firstLook} {
		f := newFixture(t, "false")
		f.must(state.InstalledFile(f.dir).Save(state.Installed{Since: map[string]time.Time{f.job.Key: nine, other: nine}}))
		synctest.Test(t, func(t *testing.T) { // the clock is simulated
			start := time.Now()
			at(0).gather(f.job).awaitPeers(t.Context())
			if waited := time.Since(start); waited != want {
				t.Errorf("beside %s it waited %s", other, waited)
			}
		})
	}
}

func TestAnAlertWaitsOnlyForARunThatIsStillGoing(t *testing.T) {
	f := newFixture(t, "")
	_, end := f.begin()
	bystander := at(0).gather(f.follower("").job)
	whileGoing := bystander.runsAlongside(f.job.Key)
	end()
	if afterwards := bystander.runsAlongside(f.job.Key); !whileGoing || afterwards {
		t.Errorf("during the run: %t; afterwards: %t", whileGoing, afterwards)
	}
}

// acceptsAll is a host that says yes to every message.
type acceptsAll struct{ adapters.Gateway }

func (acceptsAll) Send(context.Context, adapters.Delivery, string) error { return nil }

func TestATickStaysForAnAlertThatIsHeldUnlessItsHostNeedsTheRoom(t *testing.T) {
	for mustNotLinger, want := range map[bool]time.Duration{false: time.Minute, true: 0} {
		synctest.Test(t, func(t *testing.T) { // the clock is simulated, and starts on a whole minute
			f := newFixture(t, "")
			j := new(Ticker).gather(f.job)
			j.mustNotLinger, j.queue.Senders = mustNotLinger, func() delivery.Senders { return delivery.Senders{Host: acceptsAll{}} }
			for _, key := range []string{"k:a:other", j.Key} {
				_, err := j.queue.Post(t.Context(), delivery.Message{Kind: delivery.KindAlert, Job: key, Delivery: j.Alert, Text: "it failed"})
				f.must(err)
				_, err = j.queue.Flush(t.Context())
				f.must(err)
			}
			start := time.Now()
			f.must(j.gatherAlerts(t.Context()))
			if waited := time.Since(start); waited != want {
				t.Errorf("it waited %s, want %s", waited, want)
			}
		})
	}
}
