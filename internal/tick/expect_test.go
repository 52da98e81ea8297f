package tick

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
)

func TestUnmet(t *testing.T) {
	expect := adapters.Expect{MinDuration: time.Minute, MaxDuration: time.Hour, Output: `^sent \d+$`}
	for _, c := range []struct {
		took                 time.Duration
		stdout, stderr, want string
	}{
		{time.Minute, "start\nsent 3\nend", "", ""},
		{time.Hour, "", "sent 3", ""},
		{time.Second, "sent 3", "", "min_duration"},
		{2 * time.Hour, "sent 3", "", "max_duration"},
		{time.Minute, "not sent 3", "", "expect.output"},
	} {
		if got := unmet(expect, c.took, c.stdout, c.stderr); (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestBashStandsInForNoShellButSh(t *testing.T) {
	if argv, err := withPipefail(t.Context(), []string{filepath.Join(t.TempDir(), "fish"), "-c", "a | b"}, t.TempDir(), nil); err == nil {
		t.Errorf("it would run %q", argv)
	}
}
