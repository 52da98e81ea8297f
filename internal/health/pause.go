package health

import (
	"time"

	"keeptime/adapters"
	"keeptime/internal/config"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// Paused reports whether pauses explain why there is no fresh snapshot: every heartbeat is paused, or has not had time
// to run since. The warning is about such a pause that seems forgotten, or "".
func Paused(dir workspace.Dir, now time.Time) (paused bool, warning string) {
	cfg, _ := config.Load(dir) // nil while keeptime.yaml is half edited
	var jobs []config.Job
	if cfg != nil {
		jobs = cfg.Jobs
	}
	keys := state.LastApply(dir).HeartbeatKeys(cfg)
	for _, key := range keys {
		pause, _ := state.PauseOf(dir, key) // one that cannot be read explains nothing
		justEnded := !pause.End().IsZero() && now.Sub(pause.End()).Abs() <= StaleAfter(jobs, pause.End())
		if !pause.Holds(now) && !justEnded {
			return false, ""
		}
		if forgotten := pause.Forgotten(adapters.Job{Key: key}.Name(), now); forgotten != "" {
			warning = forgotten
		}
	}
	return len(keys) > 0, warning
}
