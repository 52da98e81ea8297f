package health

import (
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
)

func TestAStepHangsOnceItHoldsUpItsNextRun(t *testing.T) {
	job := adapters.Job{Cron: "@after", Zone: "UTC", Supervision: adapters.Supervision{After: []string{"dump"}}}
	started := time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		age, longest time.Duration
		due          time.Time
		want         Kind
	}{
		{9 * time.Hour, 0, time.Time{}, ""},
		{time.Minute, 0, started, ""},
		{time.Hour, 0, started, RunHangs},
		{3 * time.Hour, 2 * time.Hour, started, ""},
	} {
		state := adapters.State{Last: &adapters.Run{Started: started, Outcome: adapters.Running}, Due: c.due, LongestSuccess: c.longest}
		if got := FailureOf(job, state, started.Add(c.age)).Kind; got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestAHangSaysWhichLockItWaitsFor(t *testing.T) {
	state := adapters.State{Last: &adapters.Run{Outcome: adapters.Running, WaitsForLock: "disk"}}
	if got := (Failure{Kind: RunHangs}).Describe(adapters.Job{}, state, time.UTC); !strings.HasPrefix(got, "has been waiting for the lock disk") {
		t.Error(got)
	}
}
