package single_test

import (
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/reconciletest"
	"keeptime/internal/reconcile/single"
	"keeptime/internal/reconcile/status"
)

func TestTheFateOfARunThatIsGone(t *testing.T) {
	recently := time.Now().Add(-time.Hour).Truncate(time.Minute)
	for name, c := range map[string]struct {
		at, ran time.Time
		want    single.Fate
	}{
		"it ran":                       {recently, recently, single.Done},
		"it never ran":                 {recently, time.Time{}, single.Missed},
		"it only ran before its time":  {recently, recently.Add(-time.Minute), single.Missed},
		"its host will have forgotten": {recently.AddDate(0, 0, -8), time.Time{}, single.Unknown},
	} {
		gateway := &reconciletest.Gateway{}
		r := reconciletest.Open(t, gateway, "jobs: {once: {prompt: Hi, at: "+c.at.Format(time.RFC3339)+"}}")
		r.Clock.Fixed = c.at.Add(-time.Hour)
		plan, err := r.Apply(t.Context(), reconcile.Scope{})
		if err == nil {
			_, err = gateway.Apply(t.Context(), reconcile.Diff(nil, plan.Installed))
		}
		if err != nil {
			t.Fatal(err)
		}
		if !c.ran.IsZero() {
			gateway.Reports = map[string][]adapters.Report{"once": {{Run: adapters.Run{Started: c.ran, Outcome: adapters.OK}}}}
		}
		r.Clock.Fixed = c.at.Add(time.Hour)
		read, err := status.Read(t.Context(), r)
		if err != nil || read.Jobs[0].Single != c.want || (len(read.Jobs[0].Problems) > 0) != (c.want == single.Missed) || read.Plan.Pending() > 0 {
			t.Errorf("%s: got %+v, %v", name, read.Jobs, err)
		}
	}
}
