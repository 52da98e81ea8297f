package openclaw

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/retry"
	"keeptime/internal/base/text"
)

// The gateway's rate limit spans a minute. These bounds only end a wait that could go on for ever.
const (
	mostWaits   = 10
	longestWait = 5 * time.Minute
)

// replyTimeout is well above OpenClaw's own ten seconds, which a busy gateway overruns while the write goes through.
const replyTimeout = time.Minute

// transport carries requests to a gateway. A request that the gateway turns down fails with a *refusal.
type transport interface {
	name() string
	// listJobs returns every job, disabled ones included, or an error.
	listJobs(ctx context.Context) ([]json.RawMessage, error)
	call(ctx context.Context, method string, params json.RawMessage) (json.RawMessage, error)
	close() error
}

// refusal is the gateway's own account of a failed request.
type refusal struct {
	Code         string  `json:"code"`
	Message      string  `json:"message"`
	Retryable    bool    `json:"retryable"`
	RetryAfterMS float64 `json:"retryAfterMs"`
	Details      struct {
		Code      string `json:"code"`
		RequestID string `json:"requestId"` // of a pairing
	} `json:"details"`
}

func (r *refusal) Error() string { return cmp.Or(r.Message, "the gateway refused and gave no reason") }

func (r *refusal) Is(target error) bool {
	if r.Details.Code == "CRON_JOB_CHANGED" || r.Details.Code == "CRON_JOB_NOT_FOUND" {
		return target == adapters.ErrStale
	}
	return target == adapters.ErrRejected && r.Code == "INVALID_REQUEST"
}

// call makes one request and decodes its reply.
func call[Reply, Params any](ctx context.Context, h *Host, method string, params Params) (Reply, error) {
	var reply Reply
	request, err := json.Marshal(params)
	if err != nil {
		return reply, err
	}
	err = h.patiently(ctx, func(t transport) error {
		raw, err := t.call(ctx, method, request)
		if err != nil {
			return err
		}
		if err := json.Unmarshal(raw, &reply); err != nil {
			return fmt.Errorf("cannot read the reply to %s: %w", method, err)
		}
		return nil
	})
	return reply, err
}

// patiently repeats a request only when the gateway asked for that, which means that it did nothing.
func (h *Host) patiently(ctx context.Context, request func(transport) error) error {
	for waits := 0; ; waits++ {
		err := h.attempt(request)
		refused, ok := errors.AsType[*refusal](err)
		if !ok || !refused.Retryable || refused.RetryAfterMS <= 0 {
			return err
		}
		wait := milliseconds(refused.RetryAfterMS)
		if waits == mostWaits || wait > longestWait {
			return fmt.Errorf("%w; try again later", err)
		}
		h.progress("OpenClaw is limiting requests; waiting " + text.Duration(wholeSeconds(wait)))
		if err := retry.Sleep(ctx, wait); err != nil {
			return fmt.Errorf("while waiting out OpenClaw's rate limit: %w", err)
		}
	}
}

// attempt turns to the CLI, for the rest of the run, if the direct transport cannot serve.
func (h *Host) attempt(request func(transport) error) error {
	h.mu.Lock()
	chosen := h.transport
	h.mu.Unlock()
	err := request(chosen)
	why, ok := errors.AsType[needsCLI](err)
	if !ok {
		return err
	}
	h.mu.Lock()
	h.transport, h.fallback = h.cli, string(why)
	h.mu.Unlock()
	if err := request(h.cli); err != nil {
		return fmt.Errorf("%w (the CLI was used because %s)", err, string(why))
	}
	return nil
}

func milliseconds(ms float64) time.Duration { return time.Duration(ms * float64(time.Millisecond)) }

// wholeSeconds rounds up.
func wholeSeconds(d time.Duration) time.Duration { return (d + time.Second - 1).Truncate(time.Second) }
