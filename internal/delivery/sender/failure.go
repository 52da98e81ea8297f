package sender

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/base/web"
)

// RateLimitError is a refusal that says when to try again. The wait is at most web.LongestWait.
type RateLimitError struct{ Wait time.Duration }

func (e RateLimitError) Error() string { return "rate-limited for " + text.Duration(e.Wait) }

// RefusedError means that the other side turned down this one message. It may still take the next. Any other error
// means that the destination is down.
type RefusedError struct {
	Cause error
	// MaybeTooLong is true if a shorter message might be accepted.
	MaybeTooLong bool
}

func (e RefusedError) Error() string { return e.Cause.Error() }

// Refusal marks an error as being about one message, where the answer alone did not show that.
func Refusal(err error) error { return RefusedError{Cause: err} }

// httpFailure sorts an answer by its likely cause. A wrong token or address fails every message, so most 4xx answers
// are no refusal.
func httpFailure(reply web.Reply, message string) error {
	if reply.RetryAfter > 0 {
		return fmt.Errorf("%w: %s", RateLimitError{reply.RetryAfter}, message)
	}
	switch reply.Code {
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusRequestURITooLong, http.StatusUnprocessableEntity:
		return RefusedError{errors.New(message), true}
	}
	return errors.New(message)
}

// aboutDestination is for the failure of a step before the message is sent, such as a login. That is never a refusal.
func aboutDestination(err error) error {
	if refusal, ok := errors.AsType[RefusedError](err); ok {
		return refusal.Cause
	}
	return err
}
