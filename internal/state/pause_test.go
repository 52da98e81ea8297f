package state

import (
	"testing"
	"time"

	"keeptime/internal/workspace"

	"pgregory.net/rapid"
)

func TestAJobIsPausedWhileEitherPauseHolds(t *testing.T) {
	const now = 10
	hour := func(n int) time.Time { return time.Date(2027, 1, 4, n, 0, 0, 0, time.UTC) }
	anyPause := rapid.Custom(func(t *rapid.T) Pause {
		since := rapid.IntRange(0, now).Draw(t, "since")
		pause := Pause{Since: hour(since), Released: rapid.Bool().Draw(t, "released")}
		switch rapid.SampledFrom([]string{"none", "open", "until", "resumed"}).Draw(t, "kind") {
		case "none":
			return Pause{}
		case "until":
			pause.Until = hour(rapid.IntRange(since+1, 2*now).Draw(t, "until"))
		case "resumed":
			pause.Resumed = hour(rapid.IntRange(since, now).Draw(t, "resumed"))
		}
		return pause
	})
	rapid.Check(t, func(t *rapid.T) {
		own, shared := anyPause.Draw(t, "own"), anyPause.Draw(t, "shared")
		both := Pauses{Own: own, Shared: shared}.Effective()
		for n := now; n <= 2*now; n++ {
			if both.Holds(hour(n)) != (own.Holds(hour(n)) || shared.Holds(hour(n))) {
				t.Fatalf("wrong at hour %d: %+v", n, both)
			}
		}
		if both.NeedsRelease() != (own.NeedsRelease() || shared.NeedsRelease()) {
			t.Fatalf("wrong about its release: %+v", both)
		}
		if !both.End().IsZero() && (both.End().Before(own.End()) || both.End().Before(shared.End())) {
			t.Fatalf("it ends too early: %+v", both)
		}
	})
}

func TestThePauseOfAllSparesKeeptimesOwnJobs(t *testing.T) {
	dir, now := workspace.Dir(t.TempDir()), time.Now()
	if err := SetPauseOfAll(dir, PauseOfAll{"id", Pause{Since: now}}); err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]bool{"keeptime:main:backup": true, "keeptime:main:_deliver": false} {
		if pause, err := PauseOf(dir, key); err != nil || pause.Holds(now) != want {
			t.Errorf("%s: %+v, %v", key, pause, err)
		}
	}
}

func TestTwoPausesCountFromTheFirstOnlyIfTheyOverlap(t *testing.T) {
	hour := func(n int) time.Time { return time.Date(2027, 1, 4, n, 0, 0, 0, time.UTC) }
	for second, want := range map[int]int{0: 0, 2: 1, 4: 4} {
		both := Pauses{Own: Pause{Since: hour(1), Until: hour(3)}, Shared: Pause{Since: hour(second)}}.Effective()
		if !both.Since.Equal(hour(want)) {
			t.Errorf("with a second from hour %d: %+v", second, both)
		}
	}
}

func TestThePauseOfAllIsReleasedOnceItIsOverForEveryJobThatSharesIt(t *testing.T) {
	const key = "k:a:job"
	dir, now := workspace.Dir(t.TempDir()), time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)
	all := PauseOfAll{"id", Pause{Since: now, Until: now.Add(time.Hour)}}
	must(t, SetPauseOfAll(dir, all))
	pauses, err := LoadPauses(dir, key, all)
	must(t, err)
	must(t, SetPauses(dir, key, pauses)) // saving them unchanged does not part the job from the others
	for _, at := range []time.Time{now, all.Until} {
		must(t, ReleasePauseOfAll(dir, at))
		if pause, err := PauseOf(dir, key); pause.NeedsRelease() != all.Holds(at) || err != nil {
			t.Errorf("at %s: %+v, %v", at, pause, err)
		}
	}
}
