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

// sharedError is a failure of the connection or the account, and not of one recipient.
type sharedError struct{ error }

func (e sharedError) Unwrap() error { return e.error }

// forAll marks an error as one that every recipient would meet. It leaves nil as it is.
func forAll(err error) error {
	if err == nil {
		return nil
	}
	return sharedError{err}
}

// FailsAll reports whether the other recipients of the channel would fail in the same way.
func FailsAll(err error) bool {
	return errors.As(err, new(sharedError)) || errors.As(err, new(RateLimitError))
}

// httpFailure sorts an answer by its likely cause. A wrong token or address fails every message, so most 4xx answers
// are no refusal.
func httpFailure(reply web.Reply, message string) error {
	if reply.RetryAfter > 0 {
		return fmt.Errorf("%w: %s", RateLimitError{reply.RetryAfter}, message)
	}
	switch reply.Code {
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusRequestURITooLong, http.StatusUnprocessableEntity:
		return RefusedError{errors.New(message), true}
	case http.StatusUnauthorized, http.StatusTooManyRequests:
		return forAll(errors.New(message))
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
