package records_test

import (
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/reconcile/reconciletest"
	"keeptime/internal/reconcile/status"
)

func TestRunsOutlastTheGatewaysRecords(t *testing.T) {
	reports := map[string][]adapters.Report{}
	runs := func(from, to time.Duration) {
		reports["plain"] = nil // the gateway has forgotten the earlier ones
		for ago := from; ago > to; ago-- {
			reports["plain"] = append(reports["plain"], report(ago, adapters.OK, "", false))
		}
	}
	r := reconciletest.Applied(t, &reconciletest.Gateway{Reports: reports}, "jobs: {plain: {prompt: Hi, every: 1h, alert: none}}")
	r.Clock.Fixed, r.Queue.Clock.Fixed = time.Time{}, time.Time{}
	runs(100, 50)
	reports["plain"][0].Outcome = adapters.Failed
	if err := r.Records().Collect(t.Context()); err != nil {
		t.Fatal(err)
	}
	runs(40, 0) // these have not been collected
	read, _ := status.Read(t.Context(), r)
	past, err := status.ReadPast(t.Context(), r, read)
	if job := past.Jobs[len(past.Jobs)-1]; err != nil || job.Runs != 90 || job.Failed != 1 || job.LastFailure == nil {
		t.Errorf("got %+v, %v", job, err)
	}
}
