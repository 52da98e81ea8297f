//go:build unix

package tick

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/clock"
	"keeptime/internal/base/safefile"
	"keeptime/internal/delivery"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// fixture is an hourly job that runs a line of shell. Its channel does not exist, so its messages stay in the queue.
type fixture struct {
	t   *testing.T
	job adapters.Job
	dir workspace.Dir
}

func newFixture(t *testing.T, line string) *fixture {
	dir := t.TempDir()
	job := adapters.Job{Key: "k:a:job", Workspace: dir, Dir: dir, Cron: "0 * * * *", Zone: "UTC", Unlimited: true}
	job.Command, job.KeepBackground = []string{"/bin/sh", "-c", "echo >>ran; " + line}, true
	job.Alert = adapters.Delivery{Channel: "team"}
	f := &fixture{t, job, workspace.Dir(dir)}
	f.must(state.InstalledFile(f.dir).Save(state.Installed{Since: map[string]time.Time{job.Key: nine.Add(-time.Minute)}}))
	t.Cleanup(func() {
		for spare := range state.Spares(f.dir, false) {
			_ = os.RemoveAll(spare)
		}
	})
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// at returns a Ticker whose clock stands at some minutes after nine.
func at(minutes time.Duration) *Ticker {
	return &Ticker{Clock: clock.Clock{Fixed: nine.Add(minutes * time.Minute)}}
}

func (f *fixture) tick(minutes ...time.Duration) (last Ticked, err error) {
	for _, m := range minutes {
		last, err = at(m).Tick(f.t.Context(), f.job, false)
	}
	return last, err
}

// expect checks how often the command has started, and the outcomes in the history, oldest first.
func (f *fixture) expect(starts int, outcomes string) {
	f.t.Helper()
	ran, _ := os.ReadFile(filepath.Join(f.job.Dir, "ran"))
	h, _ := at(0).gather(f.job).loadHistory()
	var got []string
	for _, e := range slices.Backward(h.Runs) {
		got = append(got, string(e.Outcome))
	}
	if len(ran) != starts || strings.Join(got, " ") != outcomes {
		f.t.Errorf("%d starts and %q, want %d and %q", len(ran), got, starts, outcomes)
	}
}

func (f *fixture) expectWaiting(patterns ...string) {
	f.t.Helper()
	waiting, _ := delivery.Waiting(f.dir)
	if !slices.EqualFunc(waiting, patterns, func(m delivery.Message, p string) bool { return regexp.MustCompile(p).MatchString(m.Text) }) {
		f.t.Errorf("want %q, and these wait: %+v", patterns, waiting)
	}
}

func TestEachSlotRunsOnceAndOnlyAsLateAsItMay(t *testing.T) {
	f := newFixture(t, "")
	if ticked, err := at(0).Tick(t.Context(), f.job, true); ticked.Decision != Due || err != nil {
		t.Errorf("a dry run gave %+v, %v", ticked, err)
	}
	f.expect(0, "")
	_, err := f.tick(0, 0, 4, 64, 126)
	f.must(err)
	f.expect(2, "ok ok missed")
	f.job.CatchUp = time.Hour
	_, err = f.tick(200)
	f.must(err)
	f.expect(3, "ok ok missed ok")
}

func TestASecondClaimOfOneSlotGetsNothing(t *testing.T) {
	f := newFixture(t, "")
	for _, want := range []adapters.Outcome{adapters.Running, ""} {
		run, unlock, err := at(0).gather(f.job).claim(t.Context(), start{slot: nine})
		if unlock(); run.Outcome != want || err != nil {
			t.Errorf("got %q, %v; want %q", run.Outcome, err, want)
		}
	}
}

func TestRunsNeverOverlapAndAKilledOneIsAFailure(t *testing.T) {
	f := newFixture(t, "")
	_, unlock, err := at(0).gather(f.job).claim(t.Context(), start{slot: nine})
	f.must(err)
	_, _ = f.tick(60) // the error is that the channel does not exist
	f.expect(0, "running skipped")
	f.expectWaiting("has been running since")

	unlock()
	current, _, err := at(70).Runs(t.Context(), adapters.Installed{Job: f.job}, adapters.Want{})
	if err != nil || current.Last.Outcome != adapters.Interrupted || !current.Due.Equal(nine.Add(2*time.Hour)) {
		t.Errorf("its state is %+v, %v", current, err)
	}
	_, _ = f.tick(75)
	f.expect(0, "interrupted skipped")
}

func TestProcessesOfAKilledRunKeepTheNextFromStarting(t *testing.T) {
	f := newFixture(t, "")
	unlock, err := state.FilesOf(f.dir, f.job.Key).Processes().Lock(t.Context(), 0)
	f.must(err)
	defer unlock()
	_, err = f.tick(0)
	f.must(err)
	f.expect(0, "skipped")
}

func TestARunThatWakesItselfSkipsSlotsAndAlertsWhenStuck(t *testing.T) {
	f := newFixture(t, "")
	_, unlock, err := at(0).gather(f.job).claim(t.Context(), start{slot: nine})
	f.must(err)
	defer unlock()
	for halfHours := range time.Duration(7) {
		_ = at(halfHours*30).gather(f.job).wakeDuringRun(t.Context(), start{slot: nine})
	}
	f.expect(0, "running skipped skipped skipped")
	f.expectWaiting("has been running since")
}

func TestAPausedJobNeitherRunsNorMissesSlots(t *testing.T) {
	f := newFixture(t, "")
	f.must(state.SetPauses(f.dir, f.job.Key, state.Pauses{Own: state.Pause{Since: nine, Until: nine.Add(150 * time.Minute)}}))
	if ticked, err := f.tick(0, 120); ticked.Decision != Paused || err != nil {
		t.Errorf("got %+v, %v", ticked, err)
	}
	_, err := f.tick(180)
	f.must(err)
	f.must(os.WriteFile(f.dir.State("pauses", "k.a.job.json"), nil, 0o600))
	if _, err := f.tick(240); err == nil {
		t.Error("a pause that cannot be read has kept the job from running in silence")
	}
	f.expect(1, "ok")
}

type postponeAll struct{}

func (postponeAll) Postpones(adapters.Job, time.Time) bool { return true }

func TestAPolicyPostponesOnlyALateSlot(t *testing.T) {
	f := newFixture(t, "")
	for minutes, want := range map[time.Duration]Decision{0: Due, 2: NotDue} {
		ticker := at(minutes)
		ticker.Policy = postponeAll{}
		if ticked, _ := ticker.Tick(t.Context(), f.job, true); ticked.Decision != want {
			t.Errorf("after %d minutes: %+v", minutes, ticked)
		}
	}
}

func TestAFailedRunIsRetriedDeliveredAndAlerted(t *testing.T) {
	f := newFixture(t, "echo half; exit 3")
	f.job.Delivery, f.job.Retries, f.job.RetryWait = f.job.Alert, 1, time.Nanosecond
	if ticked, err := f.tick(0); err == nil || ticked.Unsent == "" {
		t.Errorf("the missing channel went unreported: %+v", ticked)
	}
	f.job.OKExit = []int{3}
	_, _ = f.tick(60)
	f.expect(3, "failed ok")
	f.expectWaiting(`^half\n\n✗ job failed .*\(exit 3, 2 attempts\)$`, `its last output was "half"`, "^half$", "recovered")
}

func TestAHostsReaderHearsOfAFailureOnce(t *testing.T) {
	for _, c := range []struct {
		line, message string
		alerts        []string
		sameReader    bool
	}{
		{"echo half; exit 3", "^half\n\n✗", nil, true},
		{"exit 3", "^$", []string{"printed nothing"}, true},
		{"exit 3", "^✗", []string{"printed nothing"}, false},
		{"echo NO_REPLY; exit 3", "^$", []string{"✗"}, false},
	} {
		f := newFixture(t, c.line)
		f.job.Delivery = adapters.Delivery{Channel: "other"}
		if c.sameReader {
			f.job.Delivery = f.job.Alert
		}
		t.Setenv(workspace.EnvDeliversTo, delivery.Digest(f.job.Delivery))
		if ticked, _ := at(0).Exec(t.Context(), f.job); !regexp.MustCompile(c.message).MatchString(ticked.Message) {
			t.Errorf("%+v: the message is %q", c, ticked.Message)
		}
		f.expectWaiting(c.alerts...)
	}
}

func TestAHistoryThatTheWorkspaceCannotTake(t *testing.T) {
	f := newFixture(t, "exit 1")
	f.job.CatchUp, f.job.AlertAfter = time.Hour, 5
	f.must(os.WriteFile(f.dir.State("runs"), nil, 0o600))
	_, _ = f.tick(0, 15)
	f.expect(1, "failed")
	f.expectWaiting("✗")

	f.must(os.Remove(f.dir.State("runs")))
	_, _ = f.tick(30)
	if state.FilesOf(f.dir, f.job.Key).History().IsSpare() {
		t.Error("the history has not moved back")
	}
	f.expect(1, "failed")
}

func TestWithNowhereToWriteASlotRunsOnlyInItsMinute(t *testing.T) {
	f := newFixture(t, "")
	f.must(os.WriteFile(f.dir.State("runs"), nil, 0o600))
	for spare := range state.Spares(f.dir, true) {
		f.must(os.WriteFile(filepath.Join(spare, "runs"), nil, 0o600))
	}
	if _, err := f.tick(0, 1, 2); err == nil {
		t.Error("no error")
	}
	f.expect(1, "")
}

func TestADamagedHistoryIsKeptAndRepeatsNoSlot(t *testing.T) {
	f := newFixture(t, "")
	path := state.FilesOf(f.dir, f.job.Key).History().Path()
	f.must(safefile.Write(path, []byte("{")))
	if _, err := f.tick(2); err == nil {
		t.Error("a slot was held back in silence")
	}
	_, err := f.tick(60, 61)
	f.must(err)
	f.expect(1, "ok")
	if content, _ := os.ReadFile(path); string(content) != "{" {
		t.Errorf("the file holds %q", content)
	}
}

func TestASlotThatAnEarlierReleaseCouldNotRecordIsNotRepeated(t *testing.T) {
	f := newFixture(t, "")
	path := f.dir.State("runs", "k.a.job"+string(state.UnrecordedMark))
	f.must(errors.Join(safefile.Write(path, nil), os.Chtimes(path, nine, nine)))
	_, err := f.tick(2, 60)
	if f.expect(1, "ok"); err != nil || safefile.Exists(path) {
		t.Errorf("%v, or the mark is left", err)
	}
}

func TestAJobsVariablesAndItsSecrets(t *testing.T) {
	f := newFixture(t, `echo $TOKEN $PORT $OWN $KEEPTIME_JOB`)
	f.job.EnvFiles, f.job.Env = []string{filepath.Join(f.job.Dir, "job.env")}, map[string]string{"OWN": "declared"}
	if ticked, _ := f.tick(0); ticked.Run.Outcome != adapters.NotStarted {
		t.Errorf("without its env_file: %+v", ticked.Run)
	}
	f.must(os.WriteFile(f.job.EnvFiles[0], []byte("TOKEN=s3cret\nPORT=5432\nOWN=x\n"), 0o600))
	if ticked, _ := f.tick(60); ticked.Run.Output != "[hidden] 5432 declared k:a:job\n" {
		t.Errorf("it printed %q", ticked.Run.Output)
	}
}

func TestATickByHandRunsUnlessItIsDry(t *testing.T) {
	f := newFixture(t, "")
	if ticked, err := at(30).TickByHand(t.Context(), f.job, true); ticked.Decision != Due || err != nil {
		t.Errorf("a dry run gave %+v, %v", ticked, err)
	}
	f.expect(0, "")
	_, err := at(30).TickByHand(t.Context(), f.job, false)
	f.must(err)
	f.expect(1, "ok")
}
