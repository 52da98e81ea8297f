package state

import (
	"os"
	"slices"
	"testing"
)

func TestASpareFolderThatCannotBeMadeIsPassedOver(t *testing.T) {
	dir, _ := blockedWorkspace(t)
	spares := slices.Collect(Spares(dir, true))
	must(t, os.Remove(spares[0]))
	must(t, os.WriteFile(spares[0], nil, 0o600))
	if got := slices.Collect(Spares(dir, true)); !slices.Equal(got, spares[1:]) {
		t.Errorf("got %q, want %q", got, spares[1:])
	}
}

func TestASpareFolderThatWasNeverMadeIsNotLookedIn(t *testing.T) {
	dir, _ := blockedWorkspace(t)
	if got := slices.Collect(Spares(dir, false)); len(got) > 0 {
		t.Errorf("got %q", got)
	}
}
