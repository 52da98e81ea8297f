package control

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"keeptime/adapters"
	"keeptime/adapters/crontab"
	"keeptime/internal/reconcile"
	"keeptime/internal/state"
	"keeptime/internal/tick"
)

func TestAChainHasEachJobOnceAndAfterThoseThatItFollows(t *testing.T) {
	r := applied(t, waking(), "defaults: {command: date}\njobs: {a: {every: 1h}, b: {after: [c, d]}, c: {after: a}, d: {after: a}, other: {every: 1h}}")
	var names []string
	for _, step := range find(t, r, "a").Chain() {
		names = append(names, step.Name)
	}
	if got := strings.Join(names, " "); got != "c d b" {
		t.Errorf("got %q", got)
	}
}

// afterASuccess returns the chain of a job that has just run: b, which is ready, and then c.
func afterASuccess(t *testing.T) (*reconcile.Reconciler, []Step) {
	r := applied(t, waking(), "defaults: {command: [/bin/echo]}\njobs: {a: {every: 1h}, b: {after: a}, c: {after: b}}")
	first := find(t, r, "a")
	if run, err := first.Run(t.Context(), tick.Request{}, false); err != nil || run.Outcome != adapters.OK {
		t.Fatalf("a gave %v, %v", run, err)
	}
	return r, first.Chain()
}

// skipping is an executor that skips every run.
type skipping struct{ adapters.Executor }

func (skipping) Run(context.Context, adapters.Installed) (adapters.Run, error) {
	return adapters.Run{Outcome: adapters.Skipped}, nil
}

func TestWhatBecomesOfEachStepOfAChain(t *testing.T) {
	for name, c := range map[string]struct {
		setUp func(r *reconcile.Reconciler, steps []Step)
		want  string
	}{
		"each runs in turn":  {func(*reconcile.Reconciler, []Step) {}, "b ran; c ran"},
		"its host skips one": {func(_ *reconcile.Reconciler, steps []Step) { steps[0].executor = skipping{} }, "b; c waits for [b]"},
		"one is disabled":    {func(_ *reconcile.Reconciler, steps []Step) { steps[0].Disabled = true }, "b is held; c waits for [b]"},
		"one that is running waits for nothing": {func(r *reconcile.Reconciler, steps []Step) {
			steps[0].Disabled = true
			pretendRunning(t, r, steps[1].Key)
		}, "b is held; c"},
	} {
		r, steps := afterASuccess(t)
		c.setUp(r, steps)
		err := RunChain(t.Context(), steps)
		var told []string
		for _, step := range steps {
			words := step.Name
			switch {
			case step.Ran != nil:
				words += " ran"
			case step.Held:
				words += " is held"
			case len(step.WaitingFor) > 0:
				words += fmt.Sprint(" waits for ", step.WaitingFor)
			}
			told = append(told, words)
		}
		if got := strings.Join(told, "; "); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

// pretendRunning leaves what a run that is going has: an open entry in the job's history, and its lock.
func pretendRunning(t *testing.T, r *reconcile.Reconciler, key string) {
	type history struct {
		Runs []adapters.Run `json:"runs"`
	}
	files := state.FilesOf(r.Config.Dir, key)
	going := history{[]adapters.Run{{Started: r.Clock.Now(), Outcome: adapters.Running}}}
	if err := (state.Record[history]{File: files.History()}).SaveInWorkspace(going); err != nil {
		t.Fatal(err)
	}
	unlock, err := files.RunLock().Lock(t.Context(), 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(unlock)
}

func TestOnWhichHostFollowersAreWoken(t *testing.T) {
	// Each crontab is a folder, so the error tells which one was read.
	crontabAt := func(byFlag bool) state.Place {
		return state.Place{Host: "crontab", Settings: map[string]string{crontab.FileSetting: t.TempDir()}, ByFlag: byFlag}
	}
	declared, trial := crontabAt(false), crontabAt(true)
	for name, c := range map[string]struct {
		places []state.Place
		want   state.Place
	}{
		"the declared one, and no trial": {[]state.Place{declared, trial}, declared},
		"a trial, if there is no other":  {[]state.Place{trial}, trial},
		"none before the first apply":    {},
		"none that cannot wake a job":    {places: []state.Place{{Host: "future"}}},
	} {
		r := open(t, waking(), jobs)
		if err := state.InstalledFile(r.Config.Dir).Save(state.Installed{Places: c.places}); err != nil {
			t.Fatal(err)
		}
		err := WakeFollowers(t.Context(), &tick.Ticker{Clock: r.Clock}, r.Config.Jobs[0].Job)
		if file := c.want.Settings[crontab.FileSetting]; (err == nil) != (file == "") || err != nil && !strings.Contains(err.Error(), file) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// deaf counts the requests to wake a job, and starts none.
type deaf struct{ requests int }

func (d *deaf) Wake(context.Context, adapters.Installed) error {
	d.requests++
	return nil
}

func TestOnlyAReadyJobIsWokenAndAtMostThreeTimes(t *testing.T) {
	_, steps := afterASuccess(t)
	synctest.Test(t, func(t *testing.T) {
		for i, want := range []int{3, 0} {
			host := &deaf{}
			if err := wake(t.Context(), host, steps[i].local, steps[i].Installed); err != nil || host.requests != want {
				t.Errorf("%s was woken %d times, %v", steps[i].Name, host.requests, err)
			}
		}
	})
}
