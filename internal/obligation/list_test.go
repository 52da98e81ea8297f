package obligation

import (
	"strings"
	"testing"
)

func TestListHintsSuitTheReader(t *testing.T) {
	for atTerminal, want := range map[bool]string{true: "obligations-check show|done|snooze|edit|cancel NUMBER", false: "-> check = Evaluate all obligations now"} {
		got := strings.Join(Watcher{}.listLines([]listed{{Index: 1, ID: "ob-1"}}, nil, false, atTerminal), "\n")
		if !strings.HasSuffix(got, want) || atTerminal && strings.Contains(got, "->") {
			t.Errorf("at a terminal: %v; got %q, want it to end in %q", atTerminal, got, want)
		}
	}
}
