package alert

import (
	"errors"
	"os"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/delivery"
	"keeptime/internal/health"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

func TestAnOldMarkCoversOnlyWhatItNames(t *testing.T) {
	dir := workspace.Dir(t.TempDir())
	path := dir.State("runs", "k.a.sync"+string(state.FailingMark))
	if err := errors.Join(safefile.Write(path, []byte("d99d0f5f90140d7f failed 79981972")), os.Chtimes(path, nine, nine)); err != nil {
		t.Fatal(err)
	}
	before := loadToChange(state.FilesOf(dir, "k:a:sync"))
	for _, c := range []struct {
		problem health.Problem
		want    bool
	}{
		{health.Problem{ID: string(health.RunFailed)}, true},
		{health.Problem{ID: string(health.RunHangs)}, false},
		{health.Problem{ID: "scheduler/warned/a", Reason: "a is overdue since 09:00"}, true},
		{health.Problem{ID: "scheduler/warned/b", Reason: "b is overdue since 09:00"}, false},
	} {
		if before.covers(c.problem) != c.want {
			t.Errorf("%+v: want %v", c.problem, c.want)
		}
	}
}

func TestAProblemIsToldAgainOnlyWhenItGainsAPart(t *testing.T) {
	var before told
	for i, c := range []struct {
		parts []string
		want  kind
	}{{[]string{"a", "b"}, failing}, {[]string{"b"}, none}, {[]string{"c"}, failing}, {[]string{"a", "c"}, none}} {
		a := decide(before, facts{
			state: ranAt(0, adapters.Degraded), failure: health.Failure{Kind: health.RunFailed, Since: nine}, now: nine,
			problems: []health.Problem{{ID: "blocked", Parts: c.parts}},
		})
		if a.kind != c.want {
			t.Errorf("step %d: got %v", i, a.kind)
		}
		if a.kind != none {
			before = a.told
		}
	}
}

func TestAGoodCheckByHandRaisesNoAlert(t *testing.T) {
	for later, want := range map[time.Duration]int{-time.Minute: 1, 0: 1, time.Minute: 0} {
		job := newJob(t)
		dir := workspace.Dir(job.Workspace)
		snapshot := health.Snapshot{Version: safefile.Version, CheckedAt: nine.Add(later), Overall: health.OK}
		snapshot.Add(health.Check{Name: "drift", Status: health.OK})
		if err := snapshot.Save(dir); err != nil {
			t.Fatal(err)
		}
		_, err := Update(t.Context(), queueAt(job, 1), job, ranAt(0, adapters.Degraded))
		if waiting, _ := delivery.Waiting(dir); len(waiting) != want || err != nil {
			t.Errorf("with a good snapshot %v after the degraded run: %d alerts, %v", later, len(waiting), err)
		}
	}
}
