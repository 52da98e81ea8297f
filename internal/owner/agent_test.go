package owner

import (
	"testing"

	"keeptime/internal/workspace"
)

func TestAnAgentIsKnownOnceItIsNoted(t *testing.T) {
	dir := workspace.Dir(t.TempDir())
	before := HasAgent(dir)
	must(t, NoteAgent(dir))
	if before || !HasAgent(dir) {
		t.Errorf("got %t, then %t", before, HasAgent(dir))
	}
}
