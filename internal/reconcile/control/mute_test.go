package control

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/alert"
	"keeptime/internal/health"
	"keeptime/internal/reconcile/reconciletest"
)

func TestUnmutingOneJobTellsThatAllAreStillMuted(t *testing.T) {
	r := open(t, waking(), jobs)
	end := reconciletest.Noon.Add(time.Hour)
	if result, err := SetMute(r, MuteRequest{For: time.Hour}); err != nil || !result.All || len(result.Jobs) > 0 || !result.Until.Equal(end) {
		t.Fatalf("muting all gave %+v, %v", result, err)
	}
	for now, want := range map[time.Time]time.Time{reconciletest.Noon: end, end: {}} {
		r.Clock.Fixed = now
		if result, err := SetMute(r, MuteRequest{Names: []string{"a"}}); err != nil || !result.AllUntil.Equal(want) || !result.Until.IsZero() {
			t.Errorf("at %s: got %+v, %v", now, result, err)
		}
	}
}

func TestOnlyAFailureIsAcknowledged(t *testing.T) {
	for name, c := range map[string]struct {
		last           adapters.Run
		dryRun         bool
		want           string
		isAcknowledged bool
	}{
		"a failure":      {adapters.Run{Outcome: adapters.Failed}, false, "{Failing:[a] Working:[]}", true},
		"a degraded run": {adapters.Run{Outcome: adapters.OK, Output: health.DegradedWord + " no disk"}, false, "{Failing:[a] Working:[]}", true},
		"a good run":     {adapters.Run{Outcome: adapters.OK}, false, "{Failing:[] Working:[a]}", false},
		"a dry run":      {adapters.Run{Outcome: adapters.Failed}, true, "{Failing:[a] Working:[]}", false},
	} {
		c.last.Started = reconciletest.Noon
		r := applied(t, &reconciletest.Gateway{Reports: map[string][]adapters.Report{"a": {{Run: c.last}}}}, jobs)
		result, err := Acknowledge(t.Context(), r, []string{"a"}, c.dryRun)
		standing := alert.StandingOf(r.Config.Dir, r.Config.Jobs[0].Job, adapters.State{Last: &c.last}, r.Clock.Now())
		if err != nil || fmt.Sprintf("%+v", result) != c.want || standing.Acknowledged != c.isAcknowledged {
			t.Errorf("%s: got %+v and %+v, %v", name, result, standing, err)
		}
	}
}

func TestAJobThatIsNotInstalledCannotBeAcknowledged(t *testing.T) {
	if _, err := Acknowledge(t.Context(), open(t, &reconciletest.Gateway{}, jobs), []string{"a"}, false); err == nil || !strings.Contains(err.Error(), "a is not installed") {
		t.Errorf("got %v", err)
	}
}
