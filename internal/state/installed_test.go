package state

import (
	"slices"
	"testing"
	"time"

	"keeptime/internal/config"
	"keeptime/internal/workspace"
)

func TestAnOldRecordKnowsItsHeartbeatsByTheirDeclarationOrElseByName(t *testing.T) {
	record := Installed{Since: map[string]time.Time{"k:a:heartbeat": {}, "k:a:watch": {}}}
	declared := &config.Config{Jobs: make([]config.Job, 2)}
	declared.Jobs[0].Key, declared.Jobs[1].Key, declared.Jobs[1].Run = "k:a:heartbeat", "k:a:watch", workspace.Heartbeat
	for want, cfg := range map[string]*config.Config{"k:a:watch": declared, "k:a:heartbeat": nil} {
		if got := record.HeartbeatKeys(cfg); !slices.Equal(got, []string{want}) {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}
