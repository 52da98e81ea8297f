package heartbeat

import (
	"testing"

	"keeptime/internal/reconcile/reconciletest"
)

func TestTheSnapshotOfADailyHeartbeatStaysFreshForLonger(t *testing.T) {
	r := reconciletest.Open(t, &reconciletest.Gateway{}, "timezone: UTC\njobs: {heartbeat: {run: heartbeat, cron: '0 0 * * *'}}")
	if snapshot, err := heartbeatOf(r).Beat(t.Context()); err != nil || snapshot.StaleAfter != "37h" {
		t.Errorf("got %+v, %v", snapshot, err)
	}
}
