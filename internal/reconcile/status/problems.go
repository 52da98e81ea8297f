package status

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"sync"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/child"
	"keeptime/internal/base/text"
	"keeptime/internal/health"
	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/lint"
	"keeptime/internal/reconcile/single"
	"keeptime/internal/schedule"
	"keeptime/internal/state"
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

// Judge finds the problems of one installed job, and gives times in the zone.
func Judge(r *reconcile.Reconciler, job adapters.Installed, current adapters.State, zone *time.Location) Problems {
	return newJudge(r).problems(job, current, zone)
}

// judge looks at the jobs of one workspace.
type judge struct {
	*reconcile.Reconciler
	lastApply func() state.Installed
}

func newJudge(r *reconcile.Reconciler) judge {
	return judge{r, sync.OnceValue(func() state.Installed { return state.LastApply(r.Config.Dir) })}
}

func (j judge) problems(job adapters.Installed, current adapters.State, zone *time.Location) Problems {
	now := j.Clock.Now()
	declared, _ := j.Config.Job(job.Key)
	s := situation{
		job: job.Job, state: current, name: j.Name(job.Key), now: now, zone: zone, pause: j.PauseOf(job.Key),
		isDeclaredOff: declared.Disabled, isAsking: job.Key == os.Getenv(workspace.EnvJob),
	}
	if at, isPast := single.Past(job.Job, now); isPast {
		s.singleAt, s.wasOwed = at, j.lastApply().WasInstalledBy(job.Key, at) && !s.pause.Holds(at)
	}
	if last := current.Last; last != nil && last.DeliveryError != "" {
		s.wasResent = j.Records().WasResent(job.Job, *last)
	}
	return s.problems()
}

// situation is all that decides whether a job has problems.
type situation struct {
	job   adapters.Job
	state adapters.State
	pause state.Pause
	name  string
	now   time.Time
	zone  *time.Location

	isDeclaredOff bool
	isAsking      bool // it is the job that has started this process
	wasResent     bool // the output that its host failed to deliver has since left through the queue
	// singleAt is the time of a single run that is past, and wasOwed whether the job should have run then.
	singleAt time.Time
	wasOwed  bool
}

func (s situation) problems() Problems {
	name, last := s.name, s.state.Last
	p := Problems{Others: s.pauseProblems()}
	add := func(format string, values ...any) { p.Others = append(p.Others, name+fmt.Sprintf(format, values...)) }
	if s.state.AutoDisabled {
		p.Failure = name + " was disabled by its host after repeated failures"
	}
	// A host may disable a single run once it has been tried, and that must not hide how it went.
	hasRunOnce := !s.singleAt.IsZero() && single.RanSince(last, s.singleAt)
	if s.job.Disabled && !hasRunOnce || s.pause.Holds(s.now) {
		return p
	}
	failure := health.FailureOf(s.job, s.state, s.now)
	switch {
	// A job that shares the heartbeat's minutes is running at every look. The job that asks is left out, or one that
	// fails on any problem could never recover.
	case s.isAsking:
	case failure.Kind != "":
		p.Failure = name + " " + failure.Describe(s.job, s.state, s.zone)
	case s.state.IsRunning() && s.state.Failures > 0:
		p.Failure = name + " is running again after " + text.Count(s.state.Failures, "failed run")
	}
	if late := s.lateness(); late != "" && failure.Kind == health.SlotsLost { // one cause is named once
		p.Failure = late
	} else if late != "" {
		p.Others = append(p.Others, late)
	}
	if !s.state.Unrecorded.IsZero() {
		add("'s run at %s could not be recorded in the workspace; is its disk full or read-only?", schedule.Show(s.state.Unrecorded, s.zone))
	}
	if last != nil && last.DeliveryError != "" && !s.wasResent {
		add("'s message was not delivered: %s", last.DeliveryError)
	}
	if last != nil && last.MonitorError != "" {
		add("'s monitor was not told: %s", last.MonitorError)
	}
	return p
}

// lateness says that the job should have started by now, or is "".
func (s situation) lateness() string {
	at, due := s.singleAt, s.state.Due
	switch {
	case s.wasOwed && !single.RanSince(s.state.Last, at) && !mayStillStart(s.job, at.Add(s.job.Jitter+overdueAfter), s.now):
		return fmt.Sprintf("%s missed its single run at %s; start it with `reconcile run %[1]s`, give it a new `at`, or delete it", s.name, schedule.Show(at, s.zone))
	case !at.IsZero(), due.IsZero(), s.now.Sub(due) <= overdueAfter:
	case !s.state.IsRunning() || s.now.Sub(due) > overdueAfter+s.job.LongestRun():
		return fmt.Sprintf("%s is overdue since %s; is the scheduler running?", s.name, schedule.Show(due, s.zone))
	}
	return ""
}

// pauseProblems reports a pause that seems forgotten, and one whose end the host has not followed.
func (s situation) pauseProblems() []string {
	if warning := s.pause.Forgotten(s.name, s.now); warning != "" {
		return []string{warning}
	}
	if s.job.Disabled && !s.isDeclaredOff && s.pause.NeedsRelease() && !s.pause.Holds(s.now) && s.now.Sub(s.pause.End()) > overdueAfter {
		return []string{fmt.Sprintf("%s is still disabled, though its pause ended at %s; run `reconcile apply`", s.name, schedule.ShowIn(s.pause.End(), s.job.Zone))}
	}
	return nil
}

// Lacks says what an installed job needs that is not on this machine.
func Lacks(r *reconcile.Reconciler, job adapters.Installed) []string {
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
