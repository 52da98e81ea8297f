package openclaw

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestEachAgentIsDeniedTheOthersServers(t *testing.T) {
	var entries map[string]agentEntry
	if err := json.Unmarshal([]byte(`{"main": {}, "ops": {"tools": {"deny": ["exec"]}}, "old": {"tools": {"deny": ["keeptime-main__*", "keeptime-ops__*"]}}}`), &entries); err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(denials(entries, []string{"keeptime-main", "keeptime-ops", "docs"}))
	if want := "[{agents.entries.main.tools.deny [keeptime-ops__*]} {agents.entries.ops.tools.deny [exec keeptime-main__*]}]"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestOnlyOurOwnServerIsReplaced(t *testing.T) {
	own := t.TempDir()
	for args, want := range map[string]bool{"mcp,--workspace," + own: true, "--workspace," + own + "/gone": true, "--workspace," + t.TempDir(): false, "serve": false, "--workspace": false} {
		if got := (configuredServer{strings.Split(args, ",")}).yieldsTo(own); got != want {
			t.Errorf("%s gave %t", args, got)
		}
	}
}
