package records_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/clock"
	"keeptime/internal/delivery"
	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/reconciletest"
	"keeptime/internal/reconcile/status"
)

const jobs = `jobs:
  news: {prompt: Hi, every: 1h, deliver: {channel: chat, to: "1"}, alert: none}
  quiet: {prompt: Hi, every: 1h, alert: {channel: chat, to: "2"}, alert_after: 2}`

func report(minutesAgo time.Duration, outcome adapters.Outcome, message string, delivered bool) adapters.Report {
	run := adapters.Run{Started: time.Now().Add(-minutesAgo * time.Minute).Truncate(time.Second), Outcome: outcome}
	if message != "" && !delivered {
		run.DeliveryError = "502"
	}
	return adapters.Report{Run: run, Message: message, Delivered: delivered}
}

func open(t *testing.T, reports map[string][]adapters.Report) *reconcile.Reconciler {
	r := reconciletest.Applied(t, &reconciletest.Gateway{Reports: reports}, jobs)
	r.Queue.Clock = clock.Clock{} // a gateway's records go by the real time
	return r
}

func waiting(r *reconcile.Reconciler) (texts []string) {
	messages, _ := delivery.Waiting(r.Config.Dir)
	for _, m := range messages {
		first, _, _ := strings.Cut(m.Text, " ")
		texts = append(texts, m.To+":"+first)
	}
	slices.Sort(texts)
	return texts
}

func TestCollect(t *testing.T) {
	type reports = map[string][]adapters.Report
	for name, c := range map[string]struct {
		reports reports
		want    []string
	}{
		"output that arrived":       {reports{"news": {report(5, adapters.OK, "one", true)}}, nil},
		"output that did not":       {reports{"news": {report(9, adapters.OK, "one", false), report(5, adapters.OK, "two", true)}}, []string{"1:one"}},
		"from before the job":       {reports{"news": {report(2000, adapters.OK, "one", false)}}, nil},
		"output of a failed run":    {reports{"news": {report(5, adapters.Failed, "one", true)}}, []string{"1:✗"}},
		"a job with no destination": {reports{"quiet": {report(5, adapters.OK, "one", false)}}, nil},
		"one failure of two":        {reports{"quiet": {report(9, adapters.Failed, "", false), report(7, adapters.OK, "", false), report(5, adapters.Failed, "", false)}}, nil},
		"two failures in a row":     {reports{"quiet": {report(9, adapters.Failed, "", false), report(5, adapters.Failed, "", false)}}, []string{"2:✗"}},
	} {
		r := open(t, c.reports)
		for range 2 { // the second call finds nothing new
			if err := r.Records().CollectIfAny(t.Context()); err != nil || !slices.Equal(waiting(r), c.want) {
				t.Errorf("%s: %q waits, %v", name, waiting(r), err)
			}
		}
	}
}

func TestRemovingAJobKeepsItsUndeliveredOutput(t *testing.T) {
	r := open(t, map[string][]adapters.Report{"news": {report(5, adapters.OK, "one", false)}})
	if read, err := status.Read(t.Context(), r, "news"); err != nil || read.Jobs[0].Uncollected != 1 {
		t.Errorf("status does not count it: %v", err)
	}
	if _, err := r.Apply(t.Context(), reconcile.Scope{RemoveAll: true}); err != nil || !slices.Equal(waiting(r), []string{"1:one"}) {
		t.Errorf("%q waits, %v", waiting(r), err)
	}
}
