// Package web makes HTTP requests with a time limit and a bounded reply. Its errors never hold the URL, which is
// often a secret.
package web

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"keeptime/internal/base/text"
)

const (
	// Timeout is how long a server has to answer.
	Timeout = 30 * time.Second
	// PlainText is the content type of text.
	PlainText = "text/plain; charset=utf-8"

	bodyLimit = 16 << 20

	// LongestWait caps what a server may ask for, so that one wrong answer does not hold messages for years.
	LongestWait = time.Hour
	// A number of seconds from firstTimestamp on is a Unix time, and one that is a thousand times larger counts milliseconds.
	firstTimestamp = 1e9
)

// Reply is an HTTP response with its body fully read.
type Reply struct {
	Code       int
	Status     string
	Header     http.Header
	Body       []byte
	RetryAfter time.Duration // set only if the status is not 2xx
}

// OK reports whether the status is 2xx.
func (r Reply) OK() bool { return r.Code/100 == 2 }

// Request is one HTTP request.
type Request struct {
	Method, URL string
	Header      http.Header // may be nil
	ContentType string      // "" leaves it to Header
	Body        []byte
	// TrustAnyCertificate is for a private server whose owner has asked for that.
	TrustAnyCertificate bool
}

// Get fetches an address.
func Get(ctx context.Context, address string, header http.Header) (Reply, error) {
	return Do(ctx, Request{Method: http.MethodGet, URL: address, Header: header})
}

// PostJSON posts a value as JSON.
func PostJSON[T any](ctx context.Context, address string, header http.Header, value T) (Reply, error) {
	body, err := json.Marshal(value)
	if err != nil {
		return Reply{}, err
	}
	return Do(ctx, Request{Method: http.MethodPost, URL: address, Header: header, ContentType: "application/json", Body: body})
}

// PostText posts plain text.
func PostText(ctx context.Context, address, body string) (Reply, error) {
	return Do(ctx, Request{Method: http.MethodPost, URL: address, ContentType: PlainText, Body: []byte(body)})
}

// Do makes a request, and reads the whole answer.
func Do(ctx context.Context, r Request) (Reply, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, Timeout, fmt.Errorf("no answer in %s", Timeout))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, r.Method, r.URL, bytes.NewReader(r.Body))
	if err != nil {
		return Reply{}, errors.New("the address is not a URL")
	}
	maps.Copy(request.Header, r.Header)
	if r.ContentType != "" {
		request.Header.Set("Content-Type", r.ContentType)
	}
	transport := http.DefaultTransport
	if r.TrustAnyCertificate {
		transport = &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	}
	response, err := Client(transport).Do(request)
	if err != nil {
		return Reply{}, WithoutURL(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, bodyLimit+1))
	if err != nil {
		return Reply{}, fmt.Errorf("the answer was cut off: %w", err)
	}
	if len(body) > bodyLimit {
		return Reply{}, fmt.Errorf("the answer is larger than the limit of %s", text.Size(bodyLimit))
	}
	reply := Reply{Code: response.StatusCode, Status: response.Status, Header: response.Header, Body: body}
	if !reply.OK() {
		reply.RetryAfter = RetryAfter(response.Header.Get("Retry-After"))
	}
	return reply, nil
}

// Client returns an HTTP client that does not follow redirects. A redirect could turn a POST into a GET, whose 200
// would look like a delivery. It could also lead to a login page, or send a token to another host.
func Client(transport http.RoundTripper) *http.Client {
	return &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// WithoutURL is the cause of a failed request, without the address that net/http puts before it.
func WithoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}

// RetryAfter reads a wait given as seconds, an HTTP date or a Unix time. It returns whole seconds up to LongestWait, and
// 0 for anything else.
func RetryAfter(value string) time.Duration {
	seconds, err := strconv.ParseFloat(value, 64)
	now := float64(time.Now().Unix())
	switch {
	case err != nil || math.IsNaN(seconds):
		at, err := http.ParseTime(value)
		if err != nil {
			return 0
		}
		seconds = float64(at.Unix()) - now
	case seconds >= 1000*firstTimestamp:
		seconds = seconds/1000 - now
	case seconds >= firstTimestamp:
		seconds -= now
	}
	return time.Duration(math.Ceil(min(max(0, seconds), LongestWait.Seconds()))) * time.Second
}
