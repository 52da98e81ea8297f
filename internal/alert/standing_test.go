package alert

import (
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

func TestAnAckLastsADayIfNoRunWillEndIt(t *testing.T) {
	disabled := ranAt(0, adapters.Failed)
	disabled.AutoDisabled = true
	for name, c := range map[string]struct {
		current adapters.State
		lasts   bool
	}{"failed": {ranAt(0, adapters.Failed), true}, "hung": {ranAt(0, adapters.Running), false}, "disabled": {disabled, false}} {
		dir, job := workspace.Dir(t.TempDir()), adapters.Job{Key: "k:a:job"}
		err := Acknowledge(t.Context(), dir, job.Key, c.current, nine)
		holdsAfter := func(d time.Duration) bool { return StandingOf(dir, job, c.current, nine.Add(d)).Acknowledged }
		if err != nil || !holdsAfter(23*time.Hour) || holdsAfter(24*time.Hour) != c.lasts {
			t.Errorf("%s: %t, then %t, %v", name, holdsAfter(23*time.Hour), holdsAfter(24*time.Hour), err)
		}
	}
}

func TestAnAckOfARunCoversItsEnd(t *testing.T) {
	dir, job := workspace.Dir(t.TempDir()), adapters.Job{Key: "k:a:job"}
	running, ended, next := ranAt(0, adapters.Running), ranAt(0, adapters.Failed), ranAt(72, adapters.Failed)
	running.Failures, ended.Failures, next.Failures = 0, 1, 2
	err := Acknowledge(t.Context(), dir, job.Key, running, nine)
	if later := nine.Add(73 * time.Hour); err != nil || !StandingOf(dir, job, ended, later).Acknowledged || StandingOf(dir, job, next, later).Acknowledged {
		t.Errorf("it does not last until the next run: %v", err)
	}
}

func TestAnAckOfARunThatIsOverCoversNoMore(t *testing.T) {
	lostSlot := ranAt(0, adapters.Failed)
	lostSlot.Lost.Count = 1
	dir, job := workspace.Dir(t.TempDir()), adapters.Job{Key: "k:a:job"}
	must(t, Acknowledge(t.Context(), dir, job.Key, ranAt(0, adapters.Failed), nine))
	if StandingOf(dir, job, lostSlot, nine.Add(time.Hour)).Acknowledged {
		t.Error("it covers a slot that was lost afterwards")
	}
}

func TestAMuteSilencesAJobOnlyWhileItHolds(t *testing.T) {
	dir, job := workspace.Dir(t.TempDir()), adapters.Job{Key: "k:a:job"}
	must(t, state.MuteRecord(dir, job.Key).SaveInWorkspace(state.Mute{Since: nine, Until: nine.Add(time.Hour)}))
	for later, want := range map[time.Duration]bool{time.Minute: true, time.Hour: false} {
		if got := StandingOf(dir, job, adapters.State{}, nine.Add(later)); got.IsSilenced() != want {
			t.Errorf("after %s: got %+v", later, got)
		}
	}
}
