//go:build bench

// Package bench times whole processes side by side, with hyperfine. `make bench` runs it. It prints two tables, and
// fails only if a command does.
package bench

import (
	"os"
	"strings"
	"testing"
)

func TestBench(t *testing.T) {
	if mounts, _ := os.ReadFile("/proc/self/mounts"); !strings.Contains(string(mounts), "keeptime-bench /var/spool/cron/crontabs") {
		t.Fatal("run this with `make bench`, which keeps it away from the real crontab")
	}
	bin = t.TempDir()
	if err := os.CopyFS(bin, os.DirFS("../bin")); err != nil {
		t.Fatal(err)
	}
	t.Run("speed", func(t *testing.T) {
		printHeader("Work", "Beside", "Measured", "Target", "Result")
		t.Run("crontab", crontab)
		t.Run("run", tickThatRuns)
		t.Run("idle", tickWithNothingDue)
		t.Run("openclaw", openClaw)
	})
	t.Run("growth", func(t *testing.T) {
		printHeader("At ten times the size", "Sizes", "Time", "Memory", "Target", "Result")
		for _, g := range growths {
			t.Run(g.name, g.measure)
		}
	})
}
