package setup

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"keeptime/internal/config"
	"keeptime/internal/workspace"
)

func TestBothRunnersAreDeclaredOnceAndHaveToRun(t *testing.T) {
	for source, want := range map[string]string{
		"jobs: {}": "2 jobs: {heartbeat obligations} <nil>",
		"jobs: {beat: {run: heartbeat, every: 1h}, obligations: {command: obligations-check list, every: 1h}}": "3 jobs: {beat obligations-2} <nil>",
		"jobs: {watches: {run: obligations-check, every: 1h, enabled: false}}":                                 "2 jobs: {heartbeat } no job runs obligations-check",
		"defaults: {only_on: another-machine}\njobs: {}":                                                       "2 jobs: { } no job runs heartbeat",
	} {
		dir := workspace.Dir(t.TempDir())
		err := os.WriteFile(dir.ConfigFile(), []byte(source), 0o600)
		var cfg *config.Config
		for round := 0; round < 3 && err == nil; round++ {
			if cfg, err = config.Load(dir); err == nil {
				err = DeclareRunners(cfg)
			}
		}
		if err != nil {
			t.Fatal(err)
		}
		runners, err := FindRunners(cfg, time.Now())
		if got := fmt.Sprintf("%d jobs: %v %v", len(cfg.JobNames()), runners, err); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s", source, got)
		}
	}
}
