package health

import (
	"errors"
	"strings"
	"testing"
	"time"

	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

func TestAForgottenPauseIsNotHiddenByThatOfAnotherHeartbeat(t *testing.T) {
	dir, now := workspace.Dir(t.TempDir()), time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC)
	err := errors.Join(
		state.InstalledFile(dir).Save(state.Installed{Heartbeats: []string{"k:a:old", "k:a:new"}}),
		state.SetPauses(dir, "k:a:old", state.Pauses{Own: state.Pause{Since: now.AddDate(0, -1, 0)}}),
		state.SetPauses(dir, "k:a:new", state.Pauses{Own: state.Pause{Since: now}}),
	)
	if paused, warning := Paused(dir, now); !paused || !strings.HasPrefix(warning, "old has been paused") || err != nil {
		t.Errorf("got %t, %q, %v", paused, warning, err)
	}
}
