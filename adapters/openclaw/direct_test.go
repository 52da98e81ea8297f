package openclaw_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"keeptime/adapters"
	"keeptime/adapters/openclaw"
	"keeptime/internal/testhost"
)

const (
	hello  = `"ok": true, "payload": {"protocol": 4}`
	hangUp = "hang up"
)

type request struct {
	ID, Method string
	Params     struct {
		Offset, Limit int
		Scopes        []string
	}
}

// fakeGateway plays faults that a real gateway cannot be made to have. answer gives the fields of each reply.
func fakeGateway(t *testing.T, answer func(request) string) (host *openclaw.Host, connections *atomic.Int32) {
	connections = new(atomic.Int32)
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer func() { _ = conn.CloseNow() }()
		connections.Add(1)
		send := func(frame string) { _ = conn.Write(r.Context(), websocket.MessageText, []byte(frame)) }
		send(`{"type": "event", "event": "connect.challenge", "payload": {"nonce": "n", "ts": 1}}`)
		for {
			var asked request
			if wsjson.Read(r.Context(), conn, &asked) != nil {
				return
			}
			fields := answer(asked)
			if fields == hangUp {
				return
			}
			send(`{"type": "event", "event": "tick"}`)
			send(fmt.Sprintf(`{"type": "res", "id": %q, %s}`, asked.ID, fields))
		}
	}), connections
}

func serve(t *testing.T, handler http.HandlerFunc) *openclaw.Host {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	dir := t.TempDir()
	return open(t, openclaw.Options{
		URL: "ws" + strings.TrimPrefix(server.URL, "http"), Token: token,
		DeviceFile: filepath.Join(dir, "device.json"), Command: filepath.Join(dir, "absent"),
	})
}

func afterHello(answer func(request) string) func(request) string {
	return func(r request) string {
		if r.Method == "connect" {
			return hello
		}
		if r.Method == "cron.status" {
			return `"ok": true, "payload": {"enabled": true}`
		}
		return answer(r)
	}
}

// page is a part of 450 jobs, whose ids tell the revision.
func page(r request, revision string) string {
	const total = 450
	jobs, end := []map[string]string{}, min(r.Params.Offset+r.Params.Limit, total)
	for i := r.Params.Offset; i < end; i++ {
		jobs = append(jobs, map[string]string{"id": fmt.Sprint(revision, i), "declarationKey": fmt.Sprint("k:main:", i)})
	}
	encoded, _ := json.Marshal(jobs)
	return fmt.Sprintf(`"ok": true, "payload": {"jobs": %s, "total": %d, "hasMore": %t, "snapshotRevision": %q}`, encoded, total, end < total, revision)
}

func TestAListingIsOneSnapshotOverOneConnection(t *testing.T) {
	var pages atomic.Int32
	host, connections := fakeGateway(t, afterHello(func(r request) string {
		if pages.Add(1) < 3 {
			return page(r, "old")
		}
		return page(r, "new")
	}))
	listing, err := host.List(t.Context(), "k:")
	if err != nil || len(listing.Jobs) != 450 || pages.Load() != 6 || connections.Load() != 1 {
		t.Fatalf("%d jobs in %d pages over %d connections: %v", len(listing.Jobs), pages.Load(), connections.Load(), err)
	}
	for i, job := range listing.Jobs {
		if job.ID != fmt.Sprint("new", i) {
			t.Fatalf("job %d is %s", i, job.ID)
		}
	}
}

func TestAListingIsNeverPartial(t *testing.T) {
	for want, later := range map[string]func(request) string{
		"changed during each": func(r request) string { return page(r, "another") },
		"was lost":            func(request) string { return hangUp },
		"store locked":        func(request) string { return `"ok": false, "error": {"message": "store locked"}` },
		"unreadable":          func(request) string { return `"ok": tru` },
		`no "jobs"`:           func(request) string { return `"ok": true, "payload": {}` },
		"cut off": func(request) string {
			return `"ok": true, "payload": {"jobs": [], "hasMore": true, "snapshotRevision": "first"}`
		},
		"200 of 450": func(request) string {
			return `"ok": true, "payload": {"jobs": [], "total": 450, "snapshotRevision": "first"}`
		},
	} {
		host, _ := fakeGateway(t, afterHello(func(r request) string {
			if r.Params.Offset == 0 {
				return page(r, "first")
			}
			return later(r)
		}))
		_, err := host.List(t.Context(), "k:")
		expectError(t, err, want)
	}
}

func TestAnOversizedReplyIsAnError(t *testing.T) {
	testhost.NotShort(t)
	host, _ := fakeGateway(t, afterHello(func(request) string { return `"ok": true` + strings.Repeat(" ", 64<<20) }))
	_, err := host.List(t.Context(), "k:")
	expectError(t, err, "more than 64 MiB")
}

func TestALostWriteIsNotRepeated(t *testing.T) {
	var adds atomic.Int32
	host, connections := fakeGateway(t, afterHello(func(request) string {
		if adds.Add(1) == 2 {
			return hangUp
		}
		return `"ok": true, "payload": ` + created
	}))
	done, err := host.Apply(t.Context(), creations("a", "b", "c"))
	expectError(t, err, "cannot create k:main:b: the connection to the gateway was lost")
	if done != 1 || adds.Load() != 2 {
		t.Errorf("made %d changes in %d requests", done, adds.Load())
	}
	if _, err := host.Apply(t.Context(), creations("c")); err != nil || connections.Load() != 2 {
		t.Errorf("the next request gave %v over %d connections", err, connections.Load())
	}
}

func TestAStartingGatewayAndARateLimitAreWaitedOut(t *testing.T) {
	const later = `"ok": false, "error": {"code": "UNAVAILABLE", "retryable": true, "retryAfterMs": 5}`
	replies := []string{later, hello, later, `"ok": true, "payload": ` + created}
	var asked atomic.Int32
	host, _ := fakeGateway(t, func(request) string { return replies[asked.Add(1)-1] })
	if _, err := host.Apply(t.Context(), creations("a")); err != nil {
		t.Error(err)
	}
}

func TestASilentGatewayIsGivenUpOn(t *testing.T) {
	host, _ := fakeGateway(t, afterHello(func(request) string { <-t.Context().Done(); return hangUp }))
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := host.List(ctx, "k:"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestAFailedFallbackTellsBothCauses(t *testing.T) {
	host, _ := fakeGateway(t, func(request) string { return `"ok": true, "payload": {"protocol": 5}` })
	_, err := host.List(t.Context(), "k:")
	expectError(t, err, "npm install")
	expectError(t, err, "does not speak protocol 4")
	if info := host.Info(); info.Transport != "cli" || info.Fallback == "" {
		t.Errorf("got %+v", info)
	}
}

func TestAConnectionAsksForNoWiderScopeThanItNeeds(t *testing.T) {
	asked := make(chan string, 9)
	host, _ := fakeGateway(t, func(r request) string {
		for _, scope := range r.Params.Scopes {
			asked <- scope
		}
		return `"ok": true, "payload": {"protocol": 4, "jobs": []}`
	})
	send := func() error { return host.Send(t.Context(), adapters.Delivery{}, "") }
	first := send()
	_, err := host.List(t.Context(), "k:")
	if err := errors.Join(first, err, send()); err != nil || len(asked) != 2 || <-asked != "operator.write" || <-asked != "operator.admin" {
		t.Errorf("got %v, with %d more connections", err, len(asked))
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	host := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			t.Error("it was followed")
		}
		http.Redirect(w, r, "/elsewhere", http.StatusFound)
	})
	_, err := host.List(t.Context(), "k:")
	expectError(t, err, "302")
}
