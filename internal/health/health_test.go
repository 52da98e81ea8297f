package health

import (
	"errors"
	"os"
	"slices"
	"testing"
	"time"

	"keeptime/internal/base/safefile"
	"keeptime/internal/config"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

func TestStale(t *testing.T) {
	now := time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)
	for age, want := range map[time.Duration]bool{6 * time.Hour: true, time.Hour: false, -3 * time.Minute: false, -time.Hour: true} {
		snapshot := Snapshot{CheckedAt: now.Add(-age)}
		if snapshot.Stale(now) != want {
			t.Errorf("a snapshot aged %s: want stale to be %t", age, want)
		}
	}
}

func TestOneProblemDegradesASnapshot(t *testing.T) {
	snapshot := Snapshot{Overall: OK}
	if snapshot.Add(Check{Name: "a", Status: OK}); snapshot.Overall != OK {
		t.Error("a good check has degraded it")
	}
	snapshot.Add(Check{Name: "b", Status: Degraded, Reason: "why"}, Check{Name: "c", Status: OK})
	if snapshot.Overall != Degraded || !slices.Equal(snapshot.Problems(), []string{"b: why"}) {
		t.Errorf("got %+v", snapshot)
	}
}

func TestSaveReplacesOnlyWhatIsOurs(t *testing.T) {
	for content, replaced := range map[string]bool{`{"version": 1, "checked_at": "2`: true, `{"version": 2}`: false, `{"agent_id": "main"}`: false} {
		dir := workspace.Dir(t.TempDir())
		if err := safefile.Write(dir.State("system-health.json"), []byte(content)); err != nil {
			t.Fatal(err)
		}
		_ = (&Snapshot{Version: 1}).Save(dir) // it refuses a newer format
		if got, _ := os.ReadFile(dir.State("system-health.json")); (string(got) != content) != replaced {
			t.Errorf("%s became %s", content, got)
		}
	}
}

func TestWhenAMissingSnapshotIsExplained(t *testing.T) {
	dir, key, began := workspace.Dir(t.TempDir()), "k:a:heartbeat", time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC)
	err := errors.Join(
		state.InstalledFile(dir).Save(state.Installed{Since: map[string]time.Time{key: began}, Heartbeats: []string{key}}),
		state.SetPauses(dir, key, state.Pauses{Own: state.Pause{Since: began, Until: began.Add(10 * time.Hour)}}),
	)
	if err != nil {
		t.Fatal(err)
	}
	for hours, want := range map[time.Duration]struct{ paused, overdue bool }{4: {true, false}, 14: {true, true}, 16: {false, true}} {
		now := began.Add(hours * time.Hour)
		if paused, _ := Paused(dir, now); paused != want.paused || FirstIsOverdue(dir, now) != want.overdue {
			t.Errorf("after %d hours, want %+v", hours, want)
		}
	}
}

// declare makes a workspace with these jobs in its keeptime.yaml.
func declare(t *testing.T, jobs string) *config.Config {
	t.Helper()
	dir := workspace.Dir(t.TempDir())
	if err := os.WriteFile(dir.ConfigFile(), []byte("timezone: UTC\njobs: {"+jobs+"}"), 0o600); err != nil {
		t.Fatal(err)
	}
	cfg, err := config.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

func TestASnapshotStaysFreshWhileTheHeartbeatMissesOneRun(t *testing.T) {
	now := time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC)
	for job, want := range map[string]time.Duration{
		"run: heartbeat, cron: '0 * * * *'":                 defaultStaleAfter,
		"run: heartbeat, cron: '0 0 * * *'":                 49 * time.Hour,
		"run: heartbeat, cron: '0 0 * * *', enabled: false": defaultStaleAfter,
		"run: heartbeat, at: '2027-01-01 09:00'":            defaultStaleAfter,
		"command: backup, cron: '0 0 * * *'":                defaultStaleAfter,
	} {
		if got := StaleAfter(declare(t, "a: {"+job+"}").Jobs, now); got != want {
			t.Errorf("%s: got %s", job, got)
		}
	}
}

func TestADailyHeartbeatIsGivenLongerAfterAnApplyOrAPause(t *testing.T) {
	cfg, began := declare(t, "a: {run: heartbeat, cron: '0 0 * * *'}"), time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC)
	key := cfg.Jobs[0].Key
	err := errors.Join(
		state.InstalledFile(cfg.Dir).Save(state.Installed{Since: map[string]time.Time{key: began}}),
		state.SetPauses(cfg.Dir, key, state.Pauses{Own: state.Pause{Since: began, Resumed: began}}),
	)
	if err != nil {
		t.Fatal(err)
	}
	for hours, isExcused := range map[time.Duration]bool{48: true, 50: false} {
		now := began.Add(hours * time.Hour)
		if paused, _ := Paused(cfg.Dir, now); paused != isExcused || FirstIsOverdue(cfg.Dir, now) == isExcused {
			t.Errorf("after %d hours: paused is %t, and overdue %t", hours, paused, FirstIsOverdue(cfg.Dir, now))
		}
	}
}
