package pulse

import (
	"slices"

	"keeptime/internal/config"
	"keeptime/internal/workspace"
)

// HasJob reports whether an enabled job polls, on this machine or another.
func HasJob(cfg *config.Config) bool {
	return slices.ContainsFunc(slices.Concat(cfg.Jobs, cfg.Elsewhere), func(job config.Job) bool {
		return !job.Disabled && job.Starts(workspace.Pulse)
	})
}

// Unattended returns a problem if Pulse is set up for this workspace, and no job polls it.
func Unattended(cfg *config.Config, settings Settings) []string {
	isOurs := settings.Home != "" || settings.OneDrive != "" || settings.Handle != "" || cfg.Dir.IsMain()
	if !isOurs || HasJob(cfg) {
		return nil
	}
	p := Pulse{Config: cfg, Settings: settings}
	if p.Locate() != nil || p.requireSetup() != nil {
		return nil
	}
	return []string{"Pulse is set up in " + p.home + ", and no job polls it; declare `pulse: {run: pulse-poll, every: 5m}`"}
}
