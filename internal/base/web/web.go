// Package web makes HTTP requests with a time limit and a bounded reply. Its errors never hold the URL, which is
// often a secret.
package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"keeptime/internal/base/text"
)

const (
	timeout   = 30 * time.Second
	bodyLimit = 16 << 20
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

// Get fetches an address.
func Get(ctx context.Context, address string, header http.Header) (Reply, error) {
	return do(ctx, http.MethodGet, address, header, "", nil)
}

// PostJSON posts a value as JSON.
func PostJSON[T any](ctx context.Context, address string, header http.Header, value T) (Reply, error) {
	body, err := json.Marshal(value)
	if err != nil {
		return Reply{}, err
	}
	return do(ctx, http.MethodPost, address, header, "application/json", body)
}

// PostText posts plain text.
func PostText(ctx context.Context, address, body string) (Reply, error) {
	return do(ctx, http.MethodPost, address, nil, "text/plain; charset=utf-8", []byte(body))
}

func do(ctx context.Context, method, address string, header http.Header, contentType string, body []byte) (Reply, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("no answer in %s", timeout))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return Reply{}, errors.New("the address is not a URL")
	}
	if header != nil {
		request.Header = header.Clone()
	}
	if contentType != "" {
		request.Header.Set("Content-Type", contentType)
	}
	response, err := Client(http.DefaultTransport).Do(request)
	if err != nil {
		return Reply{}, WithoutURL(err)
	}
	defer response.Body.Close()
	reply := Reply{Code: response.StatusCode, Status: response.Status, Header: response.Header}
	reply.Body, err = io.ReadAll(io.LimitReader(response.Body, bodyLimit+1))
	if err != nil {
		return Reply{}, fmt.Errorf("the answer was cut off: %w", err)
	}
	if len(reply.Body) > bodyLimit {
		return Reply{}, fmt.Errorf("the answer is larger than the limit of %s", text.Size(bodyLimit))
	}
	if !reply.OK() {
		reply.RetryAfter = retryAfter(response.Header.Get("Retry-After"))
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

func retryAfter(value string) time.Duration {
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(at))
	}
	return 0
}
