package pulse

import (
	"slices"

	"keeptime/internal/workspace"
)

// HasJob reports whether an enabled job polls, on this machine or another.
func HasJob(config *workspace.Config) bool {
	return slices.ContainsFunc(slices.Concat(config.Jobs, config.Elsewhere), func(job workspace.Job) bool {
		return !job.Disabled && job.Starts(workspace.Pulse)
	})
}

// Unattended returns a problem if Pulse is set up for this workspace, and no job polls it.
func Unattended(config *workspace.Config, settings Settings) []string {
	isOurs := settings.Home != "" || settings.OneDrive != "" || settings.Handle != "" || config.Dir.IsMain()
	if !isOurs || HasJob(config) {
		return nil
	}
	p := Pulse{Config: config, Settings: settings}
	if p.Locate() != nil || p.requireSetup() != nil {
		return nil
	}
	return []string{"Pulse is set up in " + p.home + ", and no job polls it; declare `pulse: {run: pulse-poll, every: 5m}`"}
}
