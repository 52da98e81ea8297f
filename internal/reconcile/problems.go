package reconcile

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/child"
	"keeptime/internal/base/text"
	"keeptime/internal/health"
	"keeptime/internal/reconcile/lint"
	"keeptime/internal/schedule"
	"keeptime/internal/workspace"
)

// overdueAfter leaves room for the tick that catches up, which comes every 15 minutes.
const overdueAfter = 20 * time.Minute

// Problems are the ways in which a host is failing to run a job that it holds. Each starts with the job's name.
type Problems struct {
	// Failure is the one that the job's own alert reports, or "".
	Failure string
	Others  []string
}

// All lists them.
func (p Problems) All() []string {
	if p.Failure == "" {
		return p.Others
	}
	return append([]string{p.Failure}, p.Others...)
}

// Problems judges one job, and gives times in the zone.
func (r *Reconciler) Problems(job adapters.Installed, state adapters.State, zone *time.Location) Problems {
	name, last, now := r.Name(job.Key), state.Last, r.Clock.Now()
	p := Problems{Others: r.pauseProblems(job)}
	add := func(format string, values ...any) { p.Others = append(p.Others, name+fmt.Sprintf(format, values...)) }
	if state.AutoDisabled {
		p.Failure = name + " was disabled by its host after repeated failures"
	}
	// A host may disable a single run once it has been tried, and that must not hide how it went.
	at, isPast := pastRun(job.Job, now)
	if job.Disabled && (!isPast || !ranSince(last, at)) || r.IsPausedAt(job.Key, now) {
		return p
	}

	failure := health.FailureOf(job.Job, state, now)
	isRunning := last != nil && last.Outcome == adapters.Running
	switch {
	// A job that shares the heartbeat's minutes is running at every look. The job that asks is left out, or one that
	// fails on any problem could never recover.
	case job.Key == os.Getenv(workspace.EnvJob):
	case failure.Kind != "":
		p.Failure = name + " " + failure.Describe(job.Job, state, zone)
	case isRunning && state.Failures > 0:
		p.Failure = name + " is running again after " + text.Count(state.Failures, "failed run")
	}

	var late string
	wasOwed := isPast && r.wasInstalledBy(job.Key, at) && !r.IsPausedAt(job.Key, at)
	switch {
	case wasOwed && !ranSince(last, at) && !mayStillStart(job.Job, at.Add(job.Jitter+overdueAfter), now):
		late = fmt.Sprintf("%s missed its single run at %s; start it with `reconcile run %[1]s`, give it a new `at`, or delete it", name, schedule.Show(at, zone))
	case isPast, state.Due.IsZero(), now.Sub(state.Due) <= overdueAfter:
	case !isRunning || now.Sub(state.Due) > overdueAfter+job.LongestRun():
		late = fmt.Sprintf("%s is overdue since %s; is the scheduler running?", name, schedule.Show(state.Due, zone))
	}
	if late != "" && failure.Kind == health.SlotsLost { // one cause is named once
		p.Failure = late
	} else if late != "" {
		p.Others = append(p.Others, late)
	}

	if !state.Unrecorded.IsZero() {
		add("'s run at %s could not be recorded; is the workspace's disk full or read-only?", schedule.Show(state.Unrecorded, zone))
	}
	if last != nil && last.DeliveryError != "" && !r.wasResent(job.Job, *last) {
		add("'s message was not delivered: %s", last.DeliveryError)
	}
	if last != nil && last.MonitorError != "" {
		add("'s monitor was not told: %s", last.MonitorError)
	}
	return p
}

// Lacks says what an installed job needs that is not on this machine.
func (r *Reconciler) Lacks(job adapters.Installed) []string {
	if job.Disabled || r.IsPausedAt(job.Key, r.Clock.Now()) || job.Container.Image != "" { // an image has programs of its own
		return nil
	}
	env := map[string]string{}
	for _, variable := range job.HostVariables {
		name, value, _ := strings.Cut(variable, "=")
		env[name] = value
	}
	maps.Copy(env, job.Env)
	job.Env = env
	lacks := lint.Check([]adapters.Job{job.Job}).Missing
	if job.Launcher != "" && !child.Exists(job.Launcher, job.Dir, nil) {
		lacks = append(lacks, fmt.Sprintf("%s is started through %s, which is not there; run `reconcile apply`", job.Name(), job.Launcher))
	}
	return lacks
}
