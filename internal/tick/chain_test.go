//go:build unix

package tick

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/schedule"
	"keeptime/internal/state"
	"keeptime/internal/testhost"
)

// follower returns a job that follows the fixture's, in the same workspace.
func (f *fixture) follower(line string) *fixture {
	next := *f
	next.job.Key, next.job.Cron, next.job.After, next.job.Dir = "k:a:next", schedule.AfterJobs, []string{"job"}, f.t.TempDir()
	next.job.Command = []string{"/bin/sh", "-c", "echo >>ran; " + line}
	f.job.Followed = true
	return &next
}

func (f *fixture) tickWell(minutes ...time.Duration) Ticked {
	f.t.Helper()
	ticked, _ := f.tick(minutes...) // its channel does not exist
	return ticked
}

func TestWhichSuccessesCount(t *testing.T) {
	fresh := success{ID: "new", At: nine}
	for name, c := range map[string]struct {
		offered   success
		applied   time.Time
		history   history
		isWaiting bool
	}{
		"a new one":                  {offered: fresh, applied: nine, history: history{Used: use{IDs: map[string]string{"a": "old"}}}},
		"none":                       {isWaiting: true},
		"one that is used":           {offered: fresh, history: history{Used: use{IDs: map[string]string{"former-name": "new"}}}, isWaiting: true},
		"one from before the apply":  {offered: fresh, applied: nine.Add(time.Second), isWaiting: true},
		"applied by a wrong clock":   {offered: fresh, applied: nine.AddDate(1, 0, 0)},
		"one from before the damage": {offered: fresh, history: history{LastSlot: nine.Add(time.Minute)}, isWaiting: true},
	} {
		j := task{Job: adapters.Job{Supervision: adapters.Supervision{After: []string{"a"}}}, applied: c.applied, now: nine.Add(time.Hour)}
		if got, _ := j.waitingFor(&c.history, []input{{name: "a", offered: c.offered}}); len(got) > 0 != c.isWaiting {
			t.Errorf("%s: waiting for %q", name, got)
		}
	}
}

// step returns a job with this name that follows others in the fixture's workspace.
func (f *fixture) step(name, line string, after ...string) *fixture {
	next := f.follower(line)
	next.job.Key, next.job.After = "k:a:"+name, after
	f.applyInputs(next.job.Key, after...)
	return next
}

// applyInputs records which jobs one follows, as an apply does.
func (f *fixture) applyInputs(key string, after ...string) {
	record := state.LastApply(f.dir)
	if record.Inputs == nil {
		record.Inputs = map[string][]string{}
	}
	record.Inputs[key] = after
	f.must(state.InstalledFile(f.dir).Save(record))
}

func TestAStepWaitsOnlyForAnInputThatWillRunAgain(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile func(pack *fixture)
		starts    int
	}{
		"it is ready":           {func(*fixture) {}, 0},
		"it has a schedule now": {func(pack *fixture) { pack.applyInputs(pack.job.Key) }, 1},
		"it has another input":  {func(pack *fixture) { pack.applyInputs(pack.job.Key, "job", "monthly") }, 1},
		"it is paused": {func(pack *fixture) {
			pack.must(state.SetPauses(pack.dir, pack.job.Key, state.Pauses{Own: state.Pause{Since: nine}}))
		}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			dump := newFixture(t, "")
			pack, sums := dump.step("pack", "", "job"), dump.step("sums", "", "job")
			upload := dump.step("upload", "", "pack", "sums")
			dump.tickWell(0)
			pack.tickWell(0)
			c.meanwhile(pack)
			dump.tickWell(60)
			sums.tickWell(60)
			upload.tickWell(61)
			upload.expect(c.starts, strings.Repeat("ok", c.starts))
		})
	}
}

func TestAfterAFailureTheBranchesOfAChainFallBackIntoStep(t *testing.T) {
	dump := newFixture(t, "")
	sums, pack := dump.step("sums", "test ! -e fail", "job"), dump.step("pack", "", "job")
	seal := dump.step("seal", "", "pack")
	upload := dump.step("upload", "", "sums", "seal")
	fail := filepath.Join(sums.job.Dir, "fail")
	round := func(minute time.Duration, jobs ...*fixture) {
		for _, job := range jobs {
			job.tickWell(minute)
			upload.tickWell(minute)
		}
	}
	round(0, dump, sums, pack, seal)
	dump.must(os.WriteFile(fail, nil, 0o600))
	round(60, dump, sums, pack, seal) // that leaves a success of seal over
	dump.must(os.Remove(fail))
	round(120, dump, sums, pack)
	upload.expect(1, "ok")
	round(120, seal)
	upload.expect(2, "ok ok")
	round(180, dump, sums, pack)
	upload.expect(2, "ok ok")
}

func TestABusyInputHoldsAStepUpForOneRunAtMost(t *testing.T) {
	j := task{now: nine.Add(time.Hour)}
	busy := func(name string, cameIn, latest time.Duration) input {
		return input{name: name, offered: success{ID: name, At: nine.Add(latest)}, cameIn: nine.Add(cameIn), runsAgain: true}
	}
	if got, _ := j.waitingFor(&history{}, []input{busy("a", 1, 1), busy("b", 2, 2)}); !slices.Equal(got, []string{"a"}) {
		t.Errorf("at first it waits for %q", got)
	}
	if got, since := j.waitingFor(&history{}, []input{busy("a", 1, 3), busy("b", 2, 2)}); got != nil || !since.Equal(nine.Add(2)) {
		t.Errorf("then it waits for %q, and is ready since %s", got, since)
	}
}

func TestAStepIsDueSinceItFirstBecameReady(t *testing.T) {
	f := newFixture(t, "")
	next := f.follower("")
	f.tickWell(0)
	next.tickWell(1)
	f.tickWell(60, 120, 180)
	current, _, err := at(181).Runs(t.Context(), adapters.Installed{Job: next.job}, adapters.Want{})
	if err != nil || !current.Due.Truncate(time.Minute).Equal(nine.Add(time.Hour)) {
		t.Errorf("due since %s, %v", current.Due, err)
	}
}

func TestAWakeUpRunsAStepThatNobodyStartedOnce(t *testing.T) {
	f := newFixture(t, "test ! -e fail")
	next := f.follower("")
	if !f.tickWell(0).WakeFollowers { // and then it is killed
		t.Error("a success wakes nobody")
	}
	next.tickWell(2, 7)
	next.expect(1, "ok")

	f.tickWell(60)
	f.must(os.WriteFile(filepath.Join(f.job.Dir, "fail"), nil, 0o600))
	if f.tickWell(120).WakeFollowers {
		t.Error("a failure wakes the followers")
	}
	next.tickWell(122)
	next.expect(1, "ok") // the failure has withdrawn the success
}

func TestAKilledRunWithdrawsTheSuccessBeforeIt(t *testing.T) {
	f := newFixture(t, "")
	next := f.follower("")
	f.tickWell(0)
	_, unlock, err := at(1).gather(f.job).claim(t.Context(), start{})
	f.must(err)
	whileRunning := at(1).IsReady(next.job)
	unlock()
	if afterKill := at(1).IsReady(next.job); !whileRunning || afterKill {
		t.Errorf("ready during the run: %t; after its kill: %t", whileRunning, afterKill)
	}
}

func TestAStepThatWaitsForItsLock(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile func(f, next *fixture, shutDown func())
		starts    int
		outcomes  string
	}{
		"runs afterwards":           {func(_, _ *fixture, _ func()) {}, 1, "ok"},
		"is not lost in a shutdown": {func(_, _ *fixture, shutDown func()) { shutDown() }, 1, "interrupted ok"},
		"stays stopped":             {func(_, next *fixture, _ func()) { _, _ = at(1).Stop(t.Context(), next.job, false) }, 0, "interrupted"},
		"is called off by a pause": {func(f, next *fixture, _ func()) {
			f.must(state.SetPauses(f.dir, next.job.Key, state.Pauses{Own: state.Pause{Since: nine}}))
		}, 0, ""},
		"gives way to a new failure": {func(f, _ *fixture, _ func()) { f.job.Command = []string{"false"}; f.tickWell(60) }, 0, ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "")
			next := f.follower("")
			next.job.Lock = "disk"
			f.tickWell(0)
			release, _ := at(0).gather(next.job).tryLock(t.Context())
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			var ticking sync.WaitGroup
			ticking.Go(func() { _, _ = at(1).Tick(ctx, next.job, false) })
			testhost.Eventually(t, "it waits", func() bool { return at(1).gather(next.job).live.progress().WaitsForLock == "disk" })
			bystander, stop := context.WithTimeout(ctx, 10*time.Second) // if it queued up too, the test would hang
			defer stop()
			_, _ = at(2).Tick(bystander, next.job, false) // which is no skipped run
			c.meanwhile(f, next, func() { cancel(); ticking.Wait() })
			release()
			ticking.Wait()
			next.tickWell(62)
			next.expect(c.starts, c.outcomes)
		})
	}
}

// waitInLine starts the fixture's tick, and returns when that waits for a lock. letIn frees the lock, and waits
// for the tick to end.
func (f *fixture) waitInLine(ticker *Ticker) (letIn func()) {
	f.job.Lock = "disk"
	release, _ := at(0).gather(f.job).tryLock(f.t.Context())
	var ticking sync.WaitGroup
	ticking.Go(func() { _, _ = ticker.Tick(f.t.Context(), f.job, false) })
	testhost.Eventually(f.t, "it waits", func() bool { return at(0).gather(f.job).live.progress().WaitsForLock == "disk" })
	return func() { release(); ticking.Wait() }
}

func TestAJobThatIsRemovedWhileItWaitsDoesNotStart(t *testing.T) {
	f := newFixture(t, "")
	letIn := f.waitInLine(at(0))
	f.must(state.InstalledFile(f.dir).Save(state.Installed{Removed: []string{f.job.Key}}))
	letIn()
	f.expect(0, "")
}

func TestARunStartsWhenItsWaitIsOver(t *testing.T) {
	f := newFixture(t, "")
	f.job.Cron = "* * * * *"
	f.must(state.InstalledFile(f.dir).Save(state.Installed{Since: map[string]time.Time{f.job.Key: time.Now().Add(-time.Minute)}}))
	letIn := f.waitInLine(new(Ticker))
	freed := time.Now()
	letIn()
	if h, _ := at(0).gather(f.job).loadHistory(); h.Runs[0].Outcome != adapters.OK || h.Runs[0].Started.Before(freed) {
		t.Errorf("the lock was freed at %s: %+v", freed, h.Runs)
	}
}

func TestALockIsHeldByWhatAKilledHolderLeft(t *testing.T) {
	f := newFixture(t, "")
	f.job.Lock = "disk"
	first, second := at(0).gather(f.job), at(0).gather(f.follower("").job)
	release, _ := first.tryLock(t.Context())
	end, err := safefile.Lock(t.Context(), string(first.processes()), 0)
	f.must(err)
	release()
	if _, taken := second.tryLock(t.Context()); taken {
		t.Fatal("the lock was taken")
	}
	end()
	if _, taken := second.tryLock(t.Context()); !taken {
		t.Error("the lock was not freed")
	}
}

func TestLiveOutputIsBoundedAndReadInOrder(t *testing.T) {
	l := &live{folder: t.TempDir()}
	_, _ = l.Write([]byte("start"))
	first, offset := l.readFrom(0)
	_, _ = l.Write([]byte(strings.Repeat("x", partSize)))
	second, offset := l.readFrom(offset)
	_, _ = l.Write([]byte(strings.Repeat("y", 3*partSize)))
	third, offset := l.readFrom(offset)
	nothing, _ := l.readFrom(offset)
	note, rest, _ := strings.Cut(string(third), "\n")
	if string(first) != "start" || len(second) != partSize || !strings.Contains(note, "left out") || len(rest) != partSize+5 || len(nothing) > 0 {
		t.Errorf("got %q, %d bytes, %.40q and %d bytes, %d bytes", first, len(second), note, len(rest), len(nothing))
	}
}
func TestACycleOfStepsIsWaitedForByNobody(t *testing.T) {
	f := newFixture(t, "")
	f.step("a", "", "b")
	f.step("b", "", "a")
	if at(0).gather(f.job).runsAgain("a", &history{}, map[string]bool{}) {
		t.Error("it counts as about to run")
	}
}
