// Package testhost gives tests real hosts that are theirs alone, a private cron and a scratch OpenClaw gateway,
// and loopback stand-ins for the services that are out of reach.
package testhost

import (
	"fmt"
	"os"
	"testing"
)

// NotShort keeps a test out of `go test -short`, which starts no real host and takes under a minute.
func NotShort(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("not part of -short")
	}
}

// Missing ends a test that lacks a real program: as a failure in CI, else as a skip that `make test` repeats.
func Missing(t testing.TB, what, remedy string) {
	t.Helper()
	NotShort(t)
	message := fmt.Sprintf("%s needs %s: %s", t.Name(), what, remedy)
	if os.Getenv("CI") != "" {
		t.Fatal(message)
	}
	if path := os.Getenv("KEEPTIME_TEST_SKIPS"); path != "" {
		if log, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
			_, _ = fmt.Fprintln(log, message)
			_ = log.Close()
		}
	}
	t.Skip(message)
}
