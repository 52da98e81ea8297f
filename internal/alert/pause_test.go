package alert

import (
	"testing"
	"time"

	"keeptime/internal/delivery"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

func TestOnlyAForgottenPauseOfTheHeartbeatAlerts(t *testing.T) {
	const week = 7 * 24
	for name, c := range map[string]struct {
		hours     time.Duration
		heartbeat string
		mute      state.Mute
		want      int
	}{
		"after a week":  {hours: week, heartbeat: "k:a:sync", want: 1},
		"sooner":        {hours: week - 1, heartbeat: "k:a:sync"},
		"any other job": {hours: week, heartbeat: "k:a:heartbeat"},
		"while muted":   {hours: week, heartbeat: "k:a:sync", mute: state.Mute{Since: nine, Until: nine.AddDate(0, 1, 0)}},
	} {
		job := newJob(t)
		dir := workspace.Dir(job.Workspace)
		must(t, state.InstalledFile(dir).Save(state.Installed{Heartbeats: []string{c.heartbeat}}))
		must(t, state.MuteRecord(dir, "").SaveInWorkspace(c.mute))
		must(t, PausedHeartbeat(t.Context(), queueAt(job, c.hours), job, state.Pause{Since: nine}))
		if waiting, _ := delivery.Waiting(dir); len(waiting) != c.want {
			t.Errorf("%s: these wait: %+v", name, waiting)
		}
	}
}
