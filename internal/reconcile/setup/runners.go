package setup

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"keeptime/internal/config"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// Runners names the two jobs that every new keeptime.yaml has.
type Runners struct{ Heartbeat, Obligations string }

// DeclareRunners adds those two to a keeptime.yaml that lacks them. One that is switched off, or is for other machines,
// is not lacking.
func DeclareRunners(cfg *config.Config) (err error) {
	jobs := slices.Concat(cfg.Jobs, cfg.Elsewhere)
	if !slices.ContainsFunc(jobs, cfg.RunsHeartbeat) {
		_, err = cfg.DeclareRunner("heartbeat", workspace.Heartbeat, "2h")
	}
	if err == nil && !slices.ContainsFunc(jobs, checksAllObligations) {
		_, err = cfg.DeclareRunner("obligations", workspace.Obligations, "15m")
	}
	return err
}

// checksAllObligations counts only `run`. A job that calls the program in its `command` may check just one project.
func checksAllObligations(job config.Job) bool { return job.Run == workspace.Obligations }

// FindRunners fails unless both would run on this machine.
func FindRunners(cfg *config.Config, now time.Time) (Runners, error) {
	heartbeat, heartbeatErr := findRunner(cfg, now, workspace.Heartbeat, cfg.RunsHeartbeat)
	obligations, obligationsErr := findRunner(cfg, now, workspace.Obligations, checksAllObligations)
	return Runners{heartbeat, obligations}, cmp.Or(heartbeatErr, obligationsErr)
}

func findRunner(cfg *config.Config, now time.Time, program workspace.Program, runsIt func(config.Job) bool) (name string, err error) {
	i := slices.IndexFunc(cfg.Jobs, func(job config.Job) bool { return runsIt(job) && !job.Disabled })
	if i < 0 {
		return "", fmt.Errorf("no job runs %s on this machine; look at its `enabled` and `only_on` in %s", program, cfg.Dir.ConfigFile())
	}
	job := cfg.Jobs[i]
	pause, err := state.PauseOf(cfg.Dir, job.Key)
	if err == nil && pause.Holds(now) {
		err = fmt.Errorf("the job %s is paused; run `reconcile resume %[1]s`", job.Name())
	}
	return job.Name(), err
}
