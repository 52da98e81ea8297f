package jira

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func TestFaultsAreNeverResults(t *testing.T) {
	const onePage = `{"issues": [{"key": "A-1"}], "isLast": true, "total": 1}`
	type reply struct {
		code         int
		header, body string
	}
	for name, c := range map[string]struct {
		email   string
		replies []reply // the last repeats
		want    string
	}{
		"429, then an answer":  {"me", []reply{{429, "Retry-After: 0", ""}, {200, "", onePage}}, "1 issue"},
		"429 for ever":         {"me", []reply{{429, "Retry-After: 3600", ""}}, "429"},
		"anonymous":            {"me", []reply{{200, "X-Seraph-LoginReason: AUTHENTICATED_FAILED", onePage}}, "did not accept the token"},
		"repeated cloud page":  {"me", []reply{{200, "", `{"issues": [{"key": "A-1"}], "nextPageToken": "t"}`}}, "repeated a page"},
		"no way on":            {"me", []reply{{200, "", `{"issues": [{"key": "A-1"}], "isLast": false}`}}, "cut off"},
		"empty cloud page":     {"me", []reply{{200, "", `{"issues": [], "nextPageToken": "t"}`}, {200, "", onePage}}, "1 issue"},
		"repeated center page": {"", []reply{{200, "", `{"issues": [{"key": "A-1"}], "total": 2}`}}, "repeated a page"},
		"cut off":              {"", []reply{{200, "", onePage[:20]}}, "cut off"},
		"no issues key":        {"me", []reply{{200, "", `{}`}}, "not a search result"},
		"html":                 {"", []reply{{403, "", "<html>secret</html>"}}, "answered 403 Forbidden."},
		"login page":           {"", []reply{{302, "Location: /login", ""}}, "302"},
	} {
		var calls atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			r := c.replies[min(int(calls.Add(1)), len(c.replies))-1]
			if key, value, ok := strings.Cut(r.header, ": "); ok {
				w.Header().Set(key, value)
			}
			w.WriteHeader(r.code)
			_, _ = fmt.Fprint(w, r.body)
		}))
		site := Site{URL: server.URL, Email: c.email, Token: func() (string, error) { return "secret", nil }}
		result, err := site.Search(t.Context(), "a = b", nil)
		if got := fmt.Sprintf("%d issue, %v.", result.Count, err); !strings.Contains(got, c.want) || strings.Contains(got, "secret") {
			t.Errorf("%s: got %s", name, got)
		}
		server.Close()
	}
}

func TestSingleKey(t *testing.T) {
	for jql, want := range map[string]string{
		"key = PROJ-1 AND status = 'Done'": "PROJ-1", `status = "This or That" and issuekey="a-2"`: "A-2", "key in (A-1)": "A-1",
		"key in (A-1, A-2)": "", "key = A-1 OR key = A-2": "", "key != A-1": "", "parent = A-1": "", "NOT key = A-1": "",
	} {
		if got := SingleKey(jql); got != want {
			t.Errorf("%q: got %q, want %q", jql, got, want)
		}
	}
}

func TestNamedKeys(t *testing.T) {
	for jql, want := range map[string]string{
		"key = PROJ-1 AND status = 'Done'": "PROJ-1", `issuekey in ("a-1", A-2)`: "A-1 A-2", "key=A-1 OR key = B-2": "A-1 B-2", "parent = A-1": "A-1",
		"key != A-1": "", "key not in (A-1)": "", "NOT key = A-1": "", "summary ~ 'key = A-1'": "", "id = 10001": "", "fixVersion = A-1": "",
	} {
		if got := strings.Join(NamedKeys(jql), " "); got != want {
			t.Errorf("%q: got %q, want %q", jql, got, want)
		}
	}
}

func TestIsCloudURL(t *testing.T) {
	for address, want := range map[string]bool{
		"https://Acme.atlassian.net/": true, "https://api.atlassian.com/ex/jira/1": true, "https://jira.example.org/a.atlassian.net": false,
	} {
		if IsCloudURL(address) != want {
			t.Errorf("%s: want %t", address, want)
		}
	}
}
