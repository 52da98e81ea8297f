package control

import (
	"testing"

	"keeptime/adapters"
	"keeptime/internal/reconcile/reconciletest"
)

func TestARunThatIsOutOfReachDoesNotPassForNone(t *testing.T) {
	for outcome, isRefused := range map[adapters.Outcome]bool{adapters.Running: true, adapters.OK: false} {
		gateway := &reconciletest.Gateway{Reports: map[string][]adapters.Report{"a": {{Run: adapters.Run{Outcome: outcome}}}}}
		job := find(t, applied(t, gateway, jobs), "a")
		if wasRunning, err := job.Stop(t.Context(), false); wasRunning || (err != nil) != isRefused {
			t.Errorf("%s: stopping gave %t, %v", outcome, wasRunning, err)
		}
		if wasRunning, err := job.Follow(t.Context(), func(string) {}); wasRunning || (err != nil) != isRefused {
			t.Errorf("%s: following gave %t, %v", outcome, wasRunning, err)
		}
	}
}
