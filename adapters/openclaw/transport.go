package openclaw

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/jsontree"
	"keeptime/internal/base/retry"
	"keeptime/internal/base/text"
)

// The gateway allows 30 writes of one kind a minute, and says how long to wait. These bounds only keep Keeptime from
// waiting for ever.
const (
	maxRetries = 10
	maxWait    = 5 * time.Minute
)

// replyTimeout is how long to wait for an answer. OpenClaw's default of ten seconds is too short: a busy gateway
// takes longer, and still carries out the write.
const replyTimeout = time.Minute

// needsCLIError says why the direct transport cannot be used. It is returned only before a request is sent, so the
// request can safely be repeated through the CLI.
type needsCLIError string

func (n needsCLIError) Error() string { return string(n) }

// refusal is the error that the gateway sends when it turns a request down.
type refusal struct {
	Code, Message string
	Retryable     bool
	RetryAfterMS  float64
	Details       struct {
		Code      string
		RequestID string // identifies a device's request for approval
	}
}

func (r *refusal) Error() string { return cmp.Or(r.Message, "the gateway refused and gave no reason") }

// Is maps the gateway's error codes to adapters.ErrStale and adapters.ErrRejected.
func (r *refusal) Is(target error) bool {
	if r.Details.Code == "CRON_JOB_CHANGED" || r.Details.Code == "CRON_JOB_NOT_FOUND" {
		return target == adapters.ErrStale
	}
	return target == adapters.ErrRejected && r.Code == "INVALID_REQUEST"
}

// call makes a request and decodes its reply. It repeats the request while the gateway answers with a time to wait,
// which means that the gateway did nothing. After any other failure, the request may have been carried out.
func call[Reply any](ctx context.Context, h *Host, method string, params jsontree.Object) (reply Reply, err error) {
	request, err := json.Marshal(params)
	if err != nil {
		return reply, err
	}
	err = retry.Do(ctx, maxRetries, func(attempt int) (time.Duration, error) {
		answer, err := h.request(ctx, method, request)
		refused, ok := errors.AsType[*refusal](err)
		switch {
		case err == nil:
			if err := json.Unmarshal(answer, &reply); err != nil {
				return retry.Stop, fmt.Errorf("cannot read the reply to %s: %w", method, err)
			}
			return retry.Stop, nil
		case !ok || !refused.Retryable || refused.RetryAfterMS <= 0:
			return retry.Stop, explainOldGateway(err)
		}
		wait := milliseconds(refused.RetryAfterMS)
		if attempt == maxRetries || wait > maxWait {
			return retry.Stop, fmt.Errorf("%w; try again later", err)
		}
		h.options.Progress("OpenClaw is limiting requests; waiting " + text.Duration(wholeSeconds(wait)))
		return wait, err
	})
	return reply, err
}

// request sends one request. If the direct transport cannot be used, it switches to the CLI for this one and all later
// ones. A request that the gateway turns down fails with a *refusal.
func (h *Host) request(ctx context.Context, method string, params json.RawMessage) (json.RawMessage, error) {
	answer, err := h.requestDirectly(ctx, method, params)
	reason, ok := errors.AsType[needsCLIError](err)
	if !ok {
		return answer, err
	}
	answer, err = h.options.requestByCLI(ctx, method, params)
	if err != nil && reason != "" {
		err = fmt.Errorf("%w (the CLI was used because %s)", err, string(reason))
	}
	return answer, err
}

func (h *Host) requestDirectly(ctx context.Context, method string, params json.RawMessage) (json.RawMessage, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.useCLI {
		return nil, needsCLIError(h.fallback)
	}
	if needed := h.options.scopeFor(method); !h.socket.serves(needed) {
		h.socket.drop(net.ErrClosed)
		opened, err := h.options.connectOrGiveWay(ctx, needed)
		if reason, ok := errors.AsType[needsCLIError](err); ok {
			h.useCLI, h.fallback = true, string(reason)
		}
		if err != nil {
			return nil, err
		}
		h.socket = opened
	}
	ctx, cancel := withReplyLimit(ctx, replyTimeout)
	defer cancel()
	return h.socket.request(ctx, method, params)
}

func withReplyLimit(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, errors.New("no answer from the gateway in "+text.Duration(limit)))
}

func milliseconds(ms float64) time.Duration { return time.Duration(ms * float64(time.Millisecond)) }

// wholeSeconds rounds a duration up to whole seconds.
func wholeSeconds(d time.Duration) time.Duration { return (d + time.Second - 1).Truncate(time.Second) }
