//go:build unix

package tick

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/delivery"
	"keeptime/internal/state"
)

func TestAWorkspaceThatIsGoneIsNotMadeAgain(t *testing.T) {
	f := newFixture(t, "")
	f.job.Workspace = filepath.Join(f.job.Dir, "moved")
	_, tickErr := f.tick(0)
	_, runErr := at(0).Run(t.Context(), adapters.Installed{Job: f.job})
	for _, err := range []error{tickErr, runErr} {
		if err == nil || !strings.Contains(err.Error(), "is gone") {
			t.Errorf("got %v", err)
		}
	}
	if f.expect(0, ""); safefile.Exists(f.job.Workspace) {
		t.Error("it is back")
	}
}

func TestAStepThatHasOnlyMovedStillUsesASuccessFromBefore(t *testing.T) {
	f := newFixture(t, "")
	next, moved := f.follower(""), nine.Add(time.Minute)
	f.tickWell(0)
	for until, want := range map[time.Time]bool{moved: true, {}: false} {
		record := state.Installed{Since: map[string]time.Time{next.job.Key: moved}, Handovers: map[string]state.Handover{next.job.Key: {Until: until}}}
		f.must(state.InstalledFile(f.dir).Save(record))
		if at(2).IsReady(next.job) != want {
			t.Errorf("handed over until %s: want ready to be %t", until, want)
		}
	}
}

func TestAJobThatNeitherDeliversNorAlertsSendsNothing(t *testing.T) {
	f := newFixture(t, "")
	j := at(0).gather(f.job)
	j.NoAlert, j.queue.Senders = true, func() delivery.Senders { return delivery.Senders{Host: acceptsAll{}} }
	f.must(j.queue.Add(t.Context(), delivery.Message{Kind: delivery.KindOutput, Job: "k:a:other", Delivery: f.job.Alert, Text: "report"}))
	f.must(j.flush(t.Context(), &Ticked{}))
	f.expectWaiting("report")
}

func TestAHandoverFromAClockThatWasAheadHoldsNoSlotBack(t *testing.T) {
	f := newFixture(t, "")
	f.must(state.InstalledFile(f.dir).Save(state.Installed{Handovers: map[string]state.Handover{f.job.Key: {Until: nine.AddDate(1, 0, 0)}}}))
	f.tickWell(0)
	f.expect(1, "ok")
}
