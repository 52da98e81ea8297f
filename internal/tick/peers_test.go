//go:build unix

package tick

import (
	"testing"
	"testing/synctest"
	"time"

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
