package alert

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/clock"
	"keeptime/internal/base/safefile"
	"keeptime/internal/delivery"
	"keeptime/internal/owner"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

func newJob(t *testing.T) adapters.Job {
	job := adapters.Job{Key: "k:a:sync", Workspace: t.TempDir()}
	job.Alert = adapters.Delivery{Channel: "phone"}
	return job
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func queueAt(job adapters.Job, hour time.Duration) delivery.Queue {
	return delivery.Queue{Dir: workspace.Dir(job.Workspace), Clock: clock.Clock{Fixed: nine.Add(hour * time.Hour)}}
}

func ranAt(hour time.Duration, outcome adapters.Outcome) adapters.State {
	return adapters.State{Last: &adapters.Run{Started: nine.Add(hour * time.Hour), Outcome: outcome}, Failures: 1}
}

// marksAfter calls Update after one run an hour, and returns the first character of each line that then waits.
func marksAfter(t *testing.T, job adapters.Job, outcomes ...adapters.Outcome) (marks string) {
	t.Helper()
	for i, outcome := range outcomes {
		hour := time.Duration(i + 1)
		if _, err := Update(t.Context(), queueAt(job, hour), job, ranAt(hour, outcome)); err != nil {
			t.Fatal(err)
		}
	}
	waiting, _ := delivery.Waiting(workspace.Dir(job.Workspace))
	for _, m := range waiting {
		marks += strings.Join(regexp.MustCompile("[✗✓]").FindAllString(m.Text, -1), "")
	}
	return marks
}

func TestAFailureAndItsRecoveryAreEachToldOnce(t *testing.T) {
	job := newJob(t)
	if got := marksAfter(t, job, adapters.OK, adapters.Failed, adapters.Failed, adapters.OK, adapters.OK); got != "✗✓" {
		t.Errorf("got %q", got)
	}
	job = newJob(t)
	job.NoAlert = true
	if got := marksAfter(t, job, adapters.Failed); got != "" {
		t.Errorf("with alert: none, got %q", got)
	}
}

func TestAFailureThatWasToldInAnotherMessageStillRecovers(t *testing.T) {
	job := newJob(t)
	err := MarkAsTold(t.Context(), queueAt(job, 0), job, ranAt(0, adapters.Failed))
	if got := marksAfter(t, job, adapters.Failed, adapters.OK); got != "✓" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAnAlertThatWasNeitherKeptNorSentStaysDue(t *testing.T) {
	job := newJob(t)
	_ = update(t.Context(), queueAt(job, 0), job, ranAt(0, adapters.Failed), func(facts, alert) (bool, error) { return false, nil })
	if got := marksAfter(t, job, adapters.Failed); got != "✗" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyWhatTheHostWouldNotMailIsReturned(t *testing.T) {
	for outcome, want := range map[adapters.Outcome]bool{adapters.Failed: false, adapters.Degraded: true} {
		job := adapters.Job{Key: "k:a:sync", Workspace: t.TempDir()}
		if forMail, err := Update(t.Context(), queueAt(job, 0), job, ranAt(0, outcome)); (forMail != "") != want || err != nil {
			t.Errorf("%s: got %q, %v", outcome, forMail, err)
		}
	}
}

func TestOnlyTheMailRemindsAnOwnerWhoHasNoChannel(t *testing.T) {
	job := newJob(t)
	job.Alert = adapters.Delivery{Owner: true}
	marksAfter(t, job, adapters.Degraded)
	forMail, err := Update(t.Context(), queueAt(job, 25), job, ranAt(25, adapters.Degraded))
	if marks := marksAfter(t, job); !strings.Contains(forMail, "still failing") || marks != "✗" || err != nil {
		t.Errorf("mailed %q, and %q wait: %v", forMail, marks, err)
	}
}

func TestTheOwnerIsOneReaderByNameAndByAddress(t *testing.T) {
	byName, phone := adapters.Delivery{Owner: true}, adapters.Delivery{Channel: "phone"}
	for other, want := range map[adapters.Delivery]string{phone: "✗", {Channel: "team"}: "✗✗"} {
		job := newJob(t)
		must(t, owner.SetAlertRoute(workspace.Dir(job.Workspace), state.Route{Delivery: phone}))
		if job.Alert = byName; ReaderDigest(job) != delivery.Digest(phone) {
			t.Error("the owner's alerts do not count as arriving at their address")
		}
		job.AlertOthers = []adapters.Delivery{other}
		if got := marksAfter(t, job, adapters.Failed); got != want {
			t.Errorf("to the owner and %s: got %q", other.Channel, got)
		}
	}
}

func TestAJobMayAlertTheOwnersAddressAlone(t *testing.T) {
	job := newJob(t)
	must(t, owner.SetAlertRoute(workspace.Dir(job.Workspace), state.Route{Delivery: job.Alert}))
	if got := marksAfter(t, job, adapters.Failed); got != "✗" {
		t.Errorf("got %q", got)
	}
}

func TestAJobThatIsWellWritesNothing(t *testing.T) {
	job := newJob(t)
	marksAfter(t, job, adapters.OK)
	must(t, Digest(t.Context(), queueAt(job, 1), job.Key))
	if files, err := os.ReadDir(job.Workspace); len(files) > 0 || err != nil {
		t.Errorf("found %v, %v", files, err)
	}
}

func TestTheMarksOfAnEarlierReleaseAreTakenOver(t *testing.T) {
	for _, c := range []struct {
		mark     state.OldMark
		outcomes []adapters.Outcome
		want     string
	}{
		{state.FailingMark, []adapters.Outcome{adapters.Failed, adapters.OK, adapters.OK}, "✓"},
		{state.RecoveredMark, []adapters.Outcome{adapters.OK, adapters.Failed}, "✗"},
		{state.UntoldMark, []adapters.Outcome{adapters.OK, adapters.OK}, "✗✓"},
		{state.UntoldMark, []adapters.Outcome{adapters.Failed, adapters.OK}, "✗✓"},
	} {
		job := newJob(t)
		path := workspace.Dir(job.Workspace).State("runs", "k.a.sync"+string(c.mark))
		if err := errors.Join(safefile.Write(path, nil), os.Chtimes(path, nine, nine)); err != nil {
			t.Fatal(err)
		}
		if got := marksAfter(t, job, c.outcomes...); got != c.want || safefile.Exists(path) {
			t.Errorf("%+v: got %q, or the mark is left", c, got)
		}
	}
}
