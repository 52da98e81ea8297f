// Package retry repeats work whose failure may pass.
package retry

import (
	"context"
	"fmt"
	"time"
)

// Stop is the wait that an attempt returns when another attempt would not help.
const Stop time.Duration = -1

// Do calls attempt until it succeeds, returns Stop, or has been repeated retries times. Attempts are numbered from 0.
// One that fails says how long to wait before the next. Do returns the error of the last attempt.
func Do(ctx context.Context, retries int, attempt func(number int) (wait time.Duration, err error)) error {
	for number := 0; ; number++ {
		wait, err := attempt(number)
		if err == nil || wait == Stop || number >= retries {
			return err
		}
		if cause := Sleep(ctx, wait); cause != nil {
			return fmt.Errorf("%w; stopped while waiting to try again: %w", err, cause)
		}
	}
}

// Sleep waits, unless the context ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
