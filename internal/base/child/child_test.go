//go:build unix

package child_test

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"keeptime/internal/base/child"
	"keeptime/internal/testhost"
)

func TestTimeoutKillsTheWholeGroup(t *testing.T) {
	result, err := child.Run(t.Context(), child.Command{Argv: []string{"sh", "-c", `trap "" TERM; sleep 300 & echo $!; wait`}, Timeout: time.Second})
	if !errors.Is(err, child.ErrTimeout) || len(result.Stdout) == 0 {
		t.Fatalf("got %q, %v", result.Stdout, err)
	}
	testhost.Eventually(t, "the grandchild is dead", func() bool {
		stat, err := os.ReadFile("/proc/" + strings.TrimSpace(string(result.Stdout)) + "/stat")
		return err != nil || strings.Contains(string(stat), ") Z ")
	})
}

func TestOutputIsBounded(t *testing.T) {
	flood := child.Command{Argv: []string{"sh", "-c", "head -c 1000000 /dev/zero | tr '\\0' x; echo end"}, Limit: 1024}
	result, err := child.Run(t.Context(), flood)
	if err != nil || len(result.Stdout) != 1024 || !result.Cut || len(result.Tail) != 4096 || !strings.HasSuffix(result.Tail, "xend\n") {
		t.Errorf("kept %d and %d bytes, cut %t, %v", len(result.Stdout), len(result.Tail), result.Cut, err)
	}
	if _, err := child.Output(t.Context(), flood); err == nil {
		t.Error("a cut answer passed for a whole one")
	}
}

func TestFailingDiffersFromNotStarting(t *testing.T) {
	if _, err := child.Output(t.Context(), child.Command{Argv: []string{"sh", "-c", "echo why >&2; exit 3"}}); err == nil || err.Error() != "sh: exit status 3: why" {
		t.Errorf("got %v", err)
	}
	if _, err := child.Run(t.Context(), child.Command{Argv: []string{"sh"}, Env: []string{"PATH=/nowhere"}}); !errors.Is(err, child.ErrNotStarted) {
		t.Errorf("got %v", err)
	}
}
