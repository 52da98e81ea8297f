package monitor

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestPings(t *testing.T) {
	for path, want := range map[string][]string{
		"/check?create=1":       {"GET /check/start?create=1", "GET /check?create=1", "POST /check/fail?create=1exit 3"},
		"":                      {"GET /start", "GET /", "POST /failexit 3"},
		"/api/push/abc":         {"GET /api/push/abc?msg=OK&status=up", "GET /api/push/abc?msg=exit+3&status=down"},
		"/p/key/job?env=a":      {"GET /p/key/job?env=a&state=run", "GET /p/key/job?env=a&state=complete", "GET /p/key/job?env=a&message=exit+3&state=fail"},
		"/proxy?state=complete": {"GET /proxy?state=run", "GET /proxy?state=complete", "GET /proxy?message=exit+3&state=fail"},
		"/api/push/abc?status=up&msg=OK&ping=": {
			"GET /api/push/abc?msg=OK&status=up", "GET /api/push/abc?msg=exit+3&status=down",
		},
	} {
		var got []string
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			got = append(got, r.Method+" "+r.RequestURI+string(body))
			_, _ = io.WriteString(w, `{"ok":true}`)
		}))
		m := Monitor{URLFile: filepath.Join(t.TempDir(), "url")}
		err := os.WriteFile(m.URLFile, []byte(server.URL+path+"\n"), 0o600)
		err = errors.Join(err, m.Start(t.Context()), m.Finish(t.Context(), true, ""), m.Finish(t.Context(), false, "exit 3"))
		server.Close()
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", path, err, diff)
		}
	}
}

func TestCronitorsOlderURLHasTheStateInItsPath(t *testing.T) {
	for _, pasted := range []string{"https://cronitor.link/d3x0c1", "https://cronitor.link/d3x0c1/complete"} {
		address, _ := Monitor{URL: pasted}.address()
		if got := withCronitorState(address, "fail", "exit 3").String(); !isCronitor(address) || got != "https://cronitor.link/d3x0c1/fail?msg=exit+3" {
			t.Errorf("%s: got %s", pasted, got)
		}
	}
}

func TestAnswers(t *testing.T) {
	for _, c := range []struct {
		code       int
		body, want string
	}{
		{200, "OK", ""},
		{201, "Created", ""},
		{200, `{"ok":true}`, ""},
		{200, "OK (not found)", "OK (not found)"},
		{200, "OK (rate limited)", "OK (rate limited)"},
		{200, `{"ok":false,"msg":"Monitor not found"}`, "Monitor not found"},
		{404, "Cannot GET /ping/s3cret-token", "404 Not Found: Cannot GET [hidden]"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(c.code)
			_, _ = io.WriteString(w, c.body)
		}))
		err := Monitor{URL: server.URL + "/ping/s3cret-token"}.Finish(t.Context(), true, "")
		server.Close()
		if (err == nil) != (c.want == "") || err != nil && !strings.HasSuffix(err.Error(), c.want) {
			t.Errorf("%d %s: got %v, want %q", c.code, c.body, err, c.want)
		}
	}
}

func TestUptimeKumaMustSayOK(t *testing.T) {
	for _, body := range []string{"", "OK", "{}", "<html>Sign in</html>", `{"ok":false}`} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }))
		for _, path := range []string{"/api/push/abc", "/proxy?status=up"} {
			if err := (Monitor{URL: server.URL + path}).Finish(t.Context(), false, ""); err == nil {
				t.Errorf("%s: 200 with %q counted", path, body)
			}
		}
		server.Close()
	}
}

func TestAFailureThatMayPassIsRetried(t *testing.T) {
	firstWait = time.Millisecond
	const hangUp = 0
	for name, c := range map[string]struct {
		answers []int
		arrives bool
	}{
		"one 503":           {[]int{503, 200}, true},
		"a lost connection": {[]int{hangUp, 429, 200}, true},
		"an outage":         {[]int{502, 503, 500}, false},
		"a wrong address":   {[]int{404}, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var asked atomic.Int32
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				code := c.answers[min(int(asked.Add(1)), len(c.answers))-1]
				if code == hangUp {
					panic(http.ErrAbortHandler)
				}
				w.WriteHeader(code)
			}))
			defer server.Close()
			err := Monitor{URL: server.URL}.Finish(t.Context(), true, "")
			if (err == nil) != c.arrives || int(asked.Load()) != len(c.answers) {
				t.Errorf("after %d requests: %v", asked.Load(), err)
			}
		})
	}
}

func TestNoMonitor(t *testing.T) {
	if err := errors.Join(Monitor{}.Start(t.Context()), Monitor{}.Finish(t.Context(), false, "")); err != nil {
		t.Error(err)
	}
}
