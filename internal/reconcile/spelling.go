package reconcile

import (
	"path/filepath"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/config"
	"keeptime/internal/workspace"
)

// spellAsInstalled returns the declared jobs with the paths by which the host already knows the workspace and
// Keeptime's programs. Links give them several paths, and the one that a command was called with must not be drift.
func (r *Reconciler) spellAsInstalled(jobs []adapters.Job, installed []adapters.Installed, scope Scope) []adapters.Job {
	if len(jobs) == 0 || scope.TakeOver {
		return jobs
	}
	if dir := r.installedDir(installed); dir != r.Config.Dir {
		// Every relative path in keeptime.yaml depends on the workspace's, so the file is read again.
		if cfg, err := config.Load(dir); err == nil {
			alias := *r
			alias.Config = cfg
			jobs = alias.Declare().Jobs
		}
	}
	runners := map[string]bool{r.ReminderKey(): true, r.Place.Prefix + CourierName: true}
	for _, declared := range r.Config.Jobs {
		if declared.Run != "" {
			runners[r.Place.Prefix+declared.Name] = true
		}
	}
	programs := map[string]string{}
	for _, old := range installed {
		if runners[old.Key] && len(old.Command) > 0 {
			programs[old.Key] = old.Command[0]
		}
	}
	for i, job := range jobs {
		if old, ok := programs[job.Key]; ok && len(job.Command) > 0 {
			jobs[i].Command = append([]string{safefile.PreferLink(old, job.Command[0])}, job.Command[1:]...)
		}
	}
	return jobs
}

// installedDir is the path that the installed jobs have for this workspace, or if they have none, the one in use.
func (r *Reconciler) installedDir(installed []adapters.Installed) workspace.Dir {
	for _, job := range installed {
		if filepath.IsAbs(job.Workspace) && safefile.Same(job.Workspace, string(r.Config.Dir)) {
			return workspace.Dir(job.Workspace)
		}
	}
	return r.Config.Dir
}
