//go:build bench

package bench

import (
	"os"
	"strings"
	"testing"
)

// TestBench lists the cases. The name of each that waits for a slow peer starts with "slow".
func TestBench(t *testing.T) {
	if mounts, _ := os.ReadFile("/proc/self/mounts"); !strings.Contains(string(mounts), "keeptime-bench /var/spool/cron/crontabs") {
		t.Fatal("run this with `make bench`, which keeps it away from the real crontab")
	}
	t.Run("crontab", crontab)
	t.Run("idle", idle)
	t.Run("tick", tickThatRuns)
	t.Run("status", status)
	t.Run("watches", watches)
	t.Run("scale", scale)
	t.Run("limits", limits)
	t.Run("openclaw", openClaw)
	t.Run("kubernetes", kubernetes)
}

const jobLine = `  job%[1]d: {cron: "30 2 * * *", command: [/bin/true, "%[1]d"]}`
