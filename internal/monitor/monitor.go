// Package monitor tells an outside service, such as healthchecks.io, Cronitor or Uptime Kuma, how a run went. The service
// raises the alarm when it hears of a failure, or hears nothing.
package monitor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"keeptime/internal/base/retry"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/secret"
	"keeptime/internal/base/text"
	"keeptime/internal/base/web"
)

const (
	timeout     = 10 * time.Second // of one attempt
	pingLimit   = 20 * time.Second // of all attempts, so that a run's two pings end before the next minute's slot
	retries     = 2
	longestWait = 10 * time.Second // however long the monitor asks for
	noteLimit   = 250              // of a note that travels in the URL
)

// firstWait is the pause before the first retry. It doubles with each one after.
var firstWait = time.Second

// Monitor is a ping URL, or a file that holds one. The zero value does nothing. Errors never hold the URL.
type Monitor struct{ URL, URLFile string }

// Start says that a run has begun. Uptime Kuma has no such ping, and is sent nothing.
func (m Monitor) Start(ctx context.Context) error {
	address, err := m.address()
	switch {
	case address == nil || isKuma(address):
		return err
	case isCronitor(address):
		return ping(ctx, withCronitorState(address, "run", ""), "", notIgnored)
	}
	return ping(ctx, address.JoinPath("start"), "", notIgnored)
}

// Finish says how a run ended. The monitor shows the note beside the result. Uptime Kuma and Cronitor get it in the
// URL, and other monitors as the body of a POST. Without a note, the ping is a GET.
func (m Monitor) Finish(ctx context.Context, ok bool, note string) error {
	address, err := m.address()
	switch {
	case address == nil:
		return err
	case isKuma(address):
		return ping(ctx, withKumaStatus(address, ok, note), "", saysOK)
	case isCronitor(address) && ok:
		return ping(ctx, withCronitorState(address, "complete", note), "", notIgnored)
	case isCronitor(address):
		return ping(ctx, withCronitorState(address, "fail", note), "", notIgnored)
	case ok:
		return ping(ctx, address, note, notIgnored)
	}
	return ping(ctx, address.JoinPath("fail"), note, notIgnored)
}

// Check fails if the monitor's address cannot be read. It sends nothing.
func (m Monitor) Check() error {
	_, err := m.address()
	return err
}

// address returns nil if there is no monitor.
func (m Monitor) address() (*url.URL, error) {
	if m == (Monitor{}) {
		return nil, nil
	}
	raw := m.URL
	if raw == "" {
		secret, err := safefile.ReadSecret(m.URLFile)
		if err != nil {
			return nil, err
		}
		raw = secret
	}
	address, err := url.Parse(raw)
	if err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http" {
		return nil, errors.New("the address is not a URL that starts with https:// or http://")
	}
	address.Path = cmp.Or(address.Path, "/")
	return address, nil
}

// isKuma knows a push URL by its path, or, behind a proxy that changes the path, by the query that Kuma suggests.
func isKuma(address *url.URL) bool {
	return strings.Contains(address.Path, "/api/push/") || address.Query().Get("status") == "up"
}

// withKumaStatus replaces the `status=up&msg=OK&ping=` that people paste with the URL.
func withKumaStatus(address *url.URL, ok bool, note string) *url.URL {
	status, plainNote := "up", "OK"
	if !ok {
		status, plainNote = "down", "failed"
	}
	query := address.Query()
	query.Del("ping")
	query.Set("status", status)
	query.Set("msg", cmp.Or(text.Shorten(text.OneLine(note), noteLimit), plainNote))
	changed := *address
	changed.RawQuery = query.Encode()
	return &changed
}

var (
	cronitorHost  = text.Pattern(`(?i)(^|\.)cronitor\.(link|io)$`)
	telemetryPath = text.Pattern(`^/p/[^/]+/[^/]+/?$`)
	cronitorState = text.Pattern(`^(run|complete|fail)$`)
)

func isCronitor(address *url.URL) bool {
	return isTelemetry(address) || cronitorHost().MatchString(address.Hostname())
}

// isTelemetry knows Cronitor's telemetry URL by its path, or, behind a proxy, by a state that was pasted with it.
func isTelemetry(address *url.URL) bool {
	return telemetryPath().MatchString(address.Path) || cronitorState().MatchString(address.Query().Get("state"))
}

// withCronitorState replaces any state that was pasted with the URL. A telemetry URL has it in the query, and
// Cronitor's older ping URL at the end of the path.
func withCronitorState(address *url.URL, state, note string) *url.URL {
	changed, query, noteKey := *address, address.Query(), "message"
	if isTelemetry(address) {
		query.Set("state", state)
	} else {
		if cronitorState().MatchString(path.Base(address.Path)) {
			state = "../" + state
		}
		changed, noteKey = *address.JoinPath(state), "msg"
	}
	if note != "" {
		query.Set(noteKey, text.Shorten(text.OneLine(note), noteLimit))
	}
	changed.RawQuery = query.Encode()
	return &changed
}

// ping tries again after a failure that may pass, since a lost ping makes the monitor raise a false alarm. counted
// reads the body of a 2xx answer.
func ping(ctx context.Context, address *url.URL, note string, counted func(body []byte) bool) error {
	ctx, cancel := context.WithTimeoutCause(ctx, pingLimit, fmt.Errorf("no success in %s", pingLimit))
	defer cancel()
	secrets := secret.InURL(address.String())
	return retry.Do(ctx, retries, func(number int) (time.Duration, error) {
		wait := firstWait << number
		reply, err := request(ctx, address.String(), note)
		switch {
		case err != nil:
			return wait, err
		case reply.OK() && !counted(reply.Body):
			return retry.Stop, errors.New("it did not confirm the ping, and answered " + reply.Explain(secrets))
		case reply.OK():
			return retry.Stop, nil
		case reply.Code < 500 && reply.Code != http.StatusTooManyRequests && reply.Code != http.StatusRequestTimeout:
			wait = retry.Stop
		default:
			wait = min(max(wait, reply.RetryAfter), longestWait)
		}
		return wait, errors.New("it answered " + reply.Explain(secrets))
	})
}

func request(ctx context.Context, address, note string) (web.Reply, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("no answer in %s", timeout))
	defer cancel()
	if note == "" {
		return web.Get(ctx, address, nil)
	}
	return web.PostText(ctx, address, note)
}

// saysOK wants the {"ok":true} with which Uptime Kuma answers every ping that it counts.
func saysOK(body []byte) bool {
	var answer struct{ OK bool }
	return json.Unmarshal(body, &answer) == nil && answer.OK
}

// notIgnored takes any answer but one that says that the ping did not count. healthchecks.io gives the reason in
// brackets, as in "OK (not found)" and "OK (rate limited)".
func notIgnored(body []byte) bool {
	var answer struct{ OK *bool }
	if json.Unmarshal(body, &answer) == nil && answer.OK != nil {
		return *answer.OK
	}
	return !strings.HasPrefix(strings.TrimSpace(string(body)), "OK (")
}
