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

// The gateway's rate limit resets within a minute. These bounds only keep Keeptime from waiting for ever.
const (
	maxRetries = 10
	maxWait    = 5 * time.Minute
)

// replyTimeout is how long to wait for an answer. OpenClaw's default of ten seconds is too short: a busy gateway
// takes longer, and still carries out the write.
const replyTimeout = time.Minute

// transport carries requests to a gateway. A request that the gateway turns down fails with a *refusal.
type transport interface {
	name() string
	// listJobs returns every job, disabled ones included, or an error.
	listJobs(ctx context.Context) ([]json.RawMessage, error)
	call(ctx context.Context, method string, params json.RawMessage) (json.RawMessage, error)
	close() error
}

// refusal is the error that the gateway sends when it turns a request down.
type refusal struct {
	Code         string  `json:"code"`
	Message      string  `json:"message"`
	Retryable    bool    `json:"retryable"`
	RetryAfterMS float64 `json:"retryAfterMs"`
	Details      struct {
		Code      string `json:"code"`
		RequestID string `json:"requestId"` // identifies a device's request for approval
	} `json:"details"`
}

func (r *refusal) Error() string { return cmp.Or(r.Message, "the gateway refused and gave no reason") }

// Is maps the gateway's error codes to adapters.ErrStale and adapters.ErrRejected.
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
	err = h.withRetries(ctx, func(t transport) error {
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

// withRetries makes a request, and repeats it while the gateway answers with a time to wait. That answer means that
// the gateway did nothing, so repeating is safe. No other failure is retried.
func (h *Host) withRetries(ctx context.Context, request func(transport) error) error {
	return retry.Do(ctx, maxRetries, func(attempt int) (time.Duration, error) {
		err := h.withFallback(request)
		refused, ok := errors.AsType[*refusal](err)
		if !ok || !refused.Retryable || refused.RetryAfterMS <= 0 {
			return retry.Stop, explainOldGateway(err)
		}
		wait := milliseconds(refused.RetryAfterMS)
		if attempt == maxRetries || wait > maxWait {
			return retry.Stop, fmt.Errorf("%w; try again later", err)
		}
		h.progress("OpenClaw is limiting requests; waiting " + text.Duration(wholeSeconds(wait)))
		return wait, err
	})
}

// withFallback makes a request. If the direct transport cannot be used, it switches to the CLI for this request and
// all later ones.
func (h *Host) withFallback(request func(transport) error) error {
	h.mu.Lock()
	current := h.transport
	h.mu.Unlock()
	err := request(current)
	reason, ok := errors.AsType[needsCLIError](err)
	if !ok {
		return err
	}
	h.mu.Lock()
	h.transport = h.cli
	h.fallback = string(reason)
	h.mu.Unlock()
	if err := request(h.cli); err != nil {
		return fmt.Errorf("%w (the CLI was used because %s)", err, string(reason))
	}
	return nil
}

func milliseconds(ms float64) time.Duration { return time.Duration(ms * float64(time.Millisecond)) }

// wholeSeconds rounds a duration up to whole seconds.
func wholeSeconds(d time.Duration) time.Duration { return (d + time.Second - 1).Truncate(time.Second) }
