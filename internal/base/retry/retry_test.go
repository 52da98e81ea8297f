package retry

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestDo(t *testing.T) {
	failure := errors.New("failure")
	for name, c := range map[string]struct {
		wait, limit time.Duration
		succeedsAt  int
		attempts    int
		took        time.Duration
	}{
		"success":     {time.Second, time.Hour, 1, 2, time.Second},
		"no retry":    {Stop, time.Hour, 9, 1, 0},
		"all retries": {time.Second, time.Hour, 9, 3, 2 * time.Second},
		"interrupted": {time.Hour, time.Minute, 9, 1, time.Minute},
	} {
		synctest.Test(t, func(t *testing.T) { // the clock is simulated
			ctx, cancel := context.WithTimeout(t.Context(), c.limit)
			defer cancel()
			began, attempts := time.Now(), 0
			err := Do(ctx, 2, func(number int) (time.Duration, error) {
				attempts++
				if number == c.succeedsAt {
					return c.wait, nil
				}
				return c.wait, failure
			})
			if attempts != c.attempts || time.Since(began) != c.took || errors.Is(err, failure) != (c.succeedsAt >= attempts) {
				t.Errorf("%s: %d attempts in %s, %v", name, attempts, time.Since(began), err)
			}
		})
	}
}
