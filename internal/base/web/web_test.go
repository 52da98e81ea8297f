package web

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"keeptime/internal/base/secret"
)

func TestRetryAfter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // the clock stands still
		time.Sleep(25 * 365 * 24 * time.Hour) // it starts in 2000, when Unix times were shorter
		soon := time.Now().Add(time.Minute)
		for value, want := range map[string]time.Duration{
			"": 0, "soon": 0, "-5": 0, "NaN": 0, "30": 30 * time.Second, "0.2": time.Second,
			"31536000": LongestWait, "99999999999999999999": LongestWait, "Fri, 31 Dec 2084 23:59:59 GMT": LongestWait,
			fmt.Sprint(soon.Unix()): time.Minute, fmt.Sprint(soon.UnixMilli()): time.Minute, fmt.Sprint(soon.Unix() - 120): 0,
			soon.UTC().Format(http.TimeFormat): time.Minute,
		} {
			if got := RetryAfter(value); got != want {
				t.Errorf("%q: got %s, want %s", value, got, want)
			}
		}
	})
}

func TestAReplyIsReadAsItCame(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Retry-After", "7")
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/", http.StatusFound)
		case "/huge":
			_, _ = w.Write(make([]byte, bodyLimit+1))
		default:
			body, _ := io.ReadAll(r.Body)
			_, _ = fmt.Fprint(w, r.Header.Get("Content-Type"), " ", r.Header.Get("Key"), " ", string(body))
		}
	}))
	reply, err := PostJSON(t.Context(), server.URL, http.Header{"Key": {"k"}}, []int{1})
	if err != nil || !reply.OK() || reply.RetryAfter != 0 || string(reply.Body) != "application/json k [1]" {
		t.Errorf("got %+v, %v", reply, err)
	}
	if reply, err := PostText(t.Context(), server.URL+"/moved", "a"); err != nil || reply.OK() || reply.RetryAfter != 7*time.Second {
		t.Errorf("a redirect gave %+v, %v", reply, err)
	}
	if _, err := Get(t.Context(), server.URL+"/huge", nil); err == nil {
		t.Error("a reply past the limit was read")
	}
	server.Close()
	for _, address := range []string{server.URL + "/s3cr3t", "://s3cr3t"} {
		if _, err := Get(t.Context(), address, nil); err == nil || strings.Contains(err.Error(), "s3cr3t") {
			t.Errorf("got %v", err)
		}
	}
}

func TestExplain(t *testing.T) {
	for body, want := range map[string]string{
		`{"description": "no chat s3cr3t", "error": "x"}`: "400: no chat [hidden]", " <html>": "400", "": "400", "bad\nrequest": "400: bad request",
		strings.Repeat("x", 190) + "s3cr3t": "400: " + strings.Repeat("x", 190) + "[hid…",
	} {
		if got := (Reply{Status: "400", Body: []byte(body)}).Explain(secret.List{"s3cr3t"}); got != want {
			t.Errorf("%q: got %q", body, got)
		}
	}
}
