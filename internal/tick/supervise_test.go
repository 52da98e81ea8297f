//go:build unix

package tick

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/child"
	"keeptime/internal/health"
)

func TestTheMonitorHearsOnceHowARunEnded(t *testing.T) {
	for name, c := range map[string]struct {
		line    string
		answer  int
		outcome adapters.Outcome
		pings   string
	}{
		"a good run":             {"true", http.StatusOK, adapters.OK, "/job/start /job"},
		"every attempt fails":    {"false", http.StatusOK, adapters.Failed, "/job/start /job/fail"},
		"a retry succeeds":       {"test -e tried || { : >tried; false; }", http.StatusOK, adapters.OK, "/job/start /job"},
		"a degraded heartbeat":   {"echo " + health.DegradedWord + " why", http.StatusOK, adapters.Degraded, "/job/start /job/fail"},
		"a monitor that refuses": {"true", http.StatusNotFound, adapters.OK, "/job/start /job"},
	} {
		var pings []string
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			pings = append(pings, r.URL.Path)
			w.WriteHeader(c.answer)
		}))
		f := newFixture(t, c.line)
		f.job.PingURL, f.job.Retries, f.job.RetryWait = server.URL+"/job", 1, time.Nanosecond
		run, _ := at(0).gather(f.job).supervise(t.Context(), start{}, nine)
		server.Close()
		if got := strings.Join(pings, " "); got != c.pings || run.Outcome != c.outcome || (run.MonitorError == "") != (c.answer == http.StatusOK) {
			t.Errorf("%s: the monitor heard %q of %+v", name, got, run)
		}
	}
}

func TestARunThatASignalEndsSaysSo(t *testing.T) {
	f := newFixture(t, "echo working >&2; kill -KILL $$")
	if run, _ := at(0).gather(f.job).attempt(t.Context(), start{}); run.Outcome != adapters.Failed || !strings.Contains(run.Error, "killed") {
		t.Errorf("got %+v", run)
	}
}

func TestASingleAttemptIsNotCounted(t *testing.T) {
	if run, _ := at(0).gather(newFixture(t, "").job).supervise(t.Context(), start{}, nine); run.Attempts != 0 {
		t.Errorf("got %+v", run)
	}
}

func TestOutputThatWasCutSaysSo(t *testing.T) {
	if got := stdoutOf(child.Result{Stdout: []byte("half"), Cut: true}); !strings.HasPrefix(got, "half\n(cut at ") {
		t.Errorf("got %q", got)
	}
}

func TestTheAdviceOnAProcessThatWasLeftBehindFitsTheCommand(t *testing.T) {
	for line, want := range map[string]string{"sync &>log": "write `>>FILE 2>&1`", "sync &": "wait for it"} {
		if got := leftBehind(adapters.Job{Command: child.Shell(line)}, []string{"sync"}); !strings.Contains(got, want) {
			t.Errorf("%s: got %q", line, got)
		}
	}
}
